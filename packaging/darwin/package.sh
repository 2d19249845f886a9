#!/bin/sh
# Writes the disk image of bin/clawx to dist/. MACOS_IDENTITY signs it, and MACOS_NOTARY_PROFILE,
# a profile from "xcrun notarytool store-credentials", has Apple notarise it.
. packaging/darwin/bundle.sh

image=dist/$product-$VERSION-darwin-$(go env GOARCH).dmg
mkdir -p dist
bundle "$work/image"
ln -s /Applications "$work/image/Applications"
hdiutil create -volname ClawX -srcfolder "$work/image" -fs HFS+ -format ULMO -ov "$image"

[ -z "${MACOS_IDENTITY:-}" ] || codesign --timestamp --sign "$identity" "$image"
if [ -n "${MACOS_NOTARY_PROFILE:-}" ]; then
	xcrun notarytool submit "$image" --keychain-profile "$MACOS_NOTARY_PROFILE" ${MACOS_NOTARY_KEYCHAIN:+--keychain "$MACOS_NOTARY_KEYCHAIN"} --wait
	xcrun stapler staple "$image" # fails unless Apple accepted it
fi
