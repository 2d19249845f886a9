#!/bin/sh
# Installs this copy of ClawX for you alone, with an entry in the menu. Chats and settings are never touched.
#   ./install.sh [PREFIX]            PREFIX is ~/.local unless given
#   ./install.sh [PREFIX] --remove
set -eu

prefix=$HOME/.local remove=
for argument; do
	case $argument in
	--remove) remove=yes ;;
	/*) prefix=${argument%/} ;;
	*) echo "usage: $0 [/absolute/prefix] [--remove]" >&2 && exit 2 ;;
	esac
done
here=$(cd "$(dirname "$0")" && pwd)
app=$prefix/lib/clawx
share=$prefix/share
[ "$prefix" != "$HOME/.local" ] || share=${XDG_DATA_HOME:-$share}

# The program's path as a desktop entry's Exec has it, which is unescaped twice.
quoted=\"$(printf '%s\n' "$app/clawx" | sed 's/\\/\\\\\\\\/g; s/["`$]/\\\\&/g; s/%/%%/g')\"

if [ -n "$remove" ]; then
	login=${XDG_CONFIG_HOME:-$HOME/.config}/autostart/clawx.desktop
	! grep -qsF "Exec=$quoted" "$login" || rm "$login"
	rm -rf "$app"
	rm -f "$prefix/bin/clawx" "$share/applications/clawx.desktop" "$share/metainfo/app.clawx.ClawX.metainfo.xml" \
		"$share"/icons/hicolor/*/apps/clawx.png "$share/icons/hicolor/scalable/apps/clawx.svg"
	echo "Removed ClawX from $prefix. Your chats and settings are kept."
	exit
fi

# The old copy gives way only to a whole new one, and may be running meanwhile.
mkdir -p "$prefix/bin" "$prefix/lib" "$share"
rm -rf "$app.new"
cp -RP "$here" "$app.new"
chmod -R go-w "$app.new"
[ -d "$app.new/runtime" ] || [ ! -d "$app/runtime" ] || mv "$app/runtime" "$app.new"
rm -rf "$app"
mv "$app.new" "$app"

ln -sf "$app/clawx" "$prefix/bin/clawx"
cp -R "$app/share/." "$share"
{
	grep -v '^Exec=' "$app/share/applications/clawx.desktop"
	printf 'Exec=%s\n' "$quoted"
} >"$share/applications/clawx.desktop"
touch "$share/icons/hicolor" # desktops reload the icons of a folder that is newer than its cache

echo "Installed ClawX in $app. Start it from the menu, or run $prefix/bin/clawx."
