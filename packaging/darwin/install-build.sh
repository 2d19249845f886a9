#!/bin/sh
# "make install" and "make uninstall": install-build.sh PREFIX [--remove]
app=$HOME/Applications/ClawX.app
[ "${2:-}" != --remove ] || exec rm -rf "$app" "$1/bin/clawx" "$HOME/Library/LaunchAgents/app.clawx.login.plist"
. packaging/darwin/bundle.sh

bundle "$work"
mkdir -p "$HOME/Applications" "$1/bin"
rm -rf "$app"
mv "$work/ClawX.app" "$app"
ln -sf "$app/Contents/MacOS/clawx" "$1/bin/clawx"
echo "Installed $app."
