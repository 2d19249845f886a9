#!/bin/sh
# "make install" and "make uninstall": install-build.sh PREFIX [--remove]
[ "${2:-}" != --remove ] || exec packaging/linux/install.sh "$@"
. packaging/linux/portable.sh

portable "$work/clawx"
"$work/clawx/install.sh" "$1"
