#!/bin/sh
# Cross-builds the Windows installer into dist/. WINDOWS_SIGN, if set, is a command that signs in
# place the file given as its last argument.
. packaging/common.sh

if [ -n "$CARRY" ] && [ ! -f "$CARRY/node/node.exe" ]; then
	echo "CARRY is \"$CARRY\", which was not installed on Windows" >&2
	exit 2
fi

tools=x86_64-w64-mingw32
installer=$PWD/dist/$product-$VERSION-windows-amd64-setup.exe
sign=${WINDOWS_SIGN:-true}
mkdir -p dist "$work/app"
licences windows "$work/app"

fill packaging/windows/clawx.rc | sed "s/@NUMBERS@/$(echo "$release" | tr . ,)/" >"$work/clawx.rc"
$tools-windres -I "$work/icons" -I packaging/windows -o "$work/resources.o" "$work/clawx.rc"
CGO_ENABLED=1 GOOS=windows GOARCH=amd64 CC=$tools-gcc go build -tags "$TAGS" \
	-ldflags "$STAMP -H=windowsgui -extldflags \"'$work/resources.o'\"" -o "$work/app/clawx.exe" ./cmd/clawx
CGO_ENABLED=0 GOOS=windows GOARCH=amd64 go build -ldflags '-s -w' -o "$work/app/clawx.com" ./cmd/clawx-console
$sign "$work/app/clawx.exe"
$sign "$work/app/clawx.com"

LC_ALL=C.UTF-8 makensis -V2 -WX -INPUTCHARSET UTF8 "-DVERSION=$VERSION" "-DRELEASE=$release" "-DWORK=$work" "-DOUT=$installer" \
	"-DSIGN=$sign" ${CARRY:+"-DCARRY=$(realpath "$CARRY")"} packaging/windows/installer.nsi
$sign "$installer"
