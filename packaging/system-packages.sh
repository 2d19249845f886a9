#!/bin/sh
# Installs the system packages that "build", "test", "bench", "dist" or "installers" needs and that are missing.
# Where it may not install, it prints the line that does.
set -eu

[ "$(uname -s)" = Linux ] || exit 0 # Windows and macOS need only a C compiler

if command -v apt-get >/dev/null; then
	installed() { [ "$(dpkg-query -W -f '${db:Status-Status}' "$1" 2>/dev/null)" = installed ]; }
	install='apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends'
	build='gcc libc6-dev pkg-config libgl-dev libgl1-mesa-dri libx11-dev libxcursor-dev libxi-dev libxinerama-dev
		libxrandr-dev libxxf86vm-dev fonts-noto-cjk fonts-noto-color-emoji'
	test='xvfb xdotool xclip x11-utils openbox imagemagick dbus gnome-keyring ibus ibus-libpinyin dconf-gsettings-backend
		fonts-noto-core procps'
	dist='gcc-mingw-w64-x86-64-win32 nsis rpm xz-utils'
	installers='debootstrap git iproute2 wine wine64 desktop-file-utils appstream'
elif command -v dnf >/dev/null; then
	installed() { rpm -q --whatprovides "$1" >/dev/null; }
	install='dnf install -y'
	build='gcc pkgconf-pkg-config mesa-libGL-devel mesa-dri-drivers libX11-devel libXcursor-devel libXi-devel
		libXinerama-devel libXrandr-devel libXxf86vm-devel google-noto-sans-cjk-fonts google-noto-color-emoji-fonts'
	test='xorg-x11-server-Xvfb xdotool xclip xwininfo xprop openbox ImageMagick dbus-daemon gnome-keyring ibus
		ibus-libpinyin google-noto-sans-arabic-fonts google-noto-sans-hebrew-fonts procps-ng'
elif command -v pacman >/dev/null; then
	installed() { pacman -T "$1" >/dev/null; }
	install='pacman -S --needed --noconfirm'
	build='gcc pkgconf mesa libx11 libxcursor libxi libxinerama libxrandr libxxf86vm noto-fonts-cjk noto-fonts-emoji'
	test='xorg-server-xvfb xdotool xclip xorg-xwininfo xorg-xprop openbox imagemagick dbus gnome-keyring ibus
		ibus-libpinyin noto-fonts procps-ng'
else
	echo 'ClawX needs a C compiler and the OpenGL and X11 headers (Xcursor, Xi, Xinerama, Xrandr, Xxf86vm).' >&2
	exit 0
fi

wanted=$build
case ${1:-build} in
test) wanted="$build $test" ;;
bench) wanted="$build $test chromium" ;;
dist) wanted="$build ${dist:?packages are built on Debian or Ubuntu}" ;;
installers) wanted="$build $test ${installers:?installers are tested on Debian or Ubuntu}" ;;
esac
missing=
for package in $wanted; do
	installed "$package" || missing="$missing $package"
done
[ -n "$missing" ] || exit 0

echo "Installing:$missing" >&2
if [ "$(id -u)" = 0 ]; then
	sh -c "$install$missing"
elif command -v sudo >/dev/null && { [ -t 0 ] || sudo -n true 2>/dev/null; }; then
	sudo sh -c "$install$missing"
else
	echo "Run this as root, then try again:" >&2
	echo "  $install$missing" >&2
	exit 1
fi
