#!/bin/sh
echo 'On Windows, use the installer, which "make package" builds on Linux. See docs/install.md.' >&2
exit 1
