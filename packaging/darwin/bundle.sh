# shellcheck shell=sh
. packaging/common.sh

# Without MACOS_IDENTITY the signature is ad hoc, which is enough for the Mac that made it.
identity=${MACOS_IDENTITY:--}

# sign ENTITLEMENTS FILE
sign() { codesign --force --options runtime ${MACOS_IDENTITY:+--timestamp} --sign "$identity" --entitlements "packaging/darwin/$1.entitlements" "$2"; }

# bundle DIR makes DIR/ClawX.app of bin/clawx.
bundle() {
	contents=$1/ClawX.app/Contents
	mkdir -p "$contents/MacOS" "$contents/Resources"
	cp bin/clawx "$contents/MacOS"
	fill packaging/darwin/Info.plist | sed "s/@MINIMUM@/$MACOSX_DEPLOYMENT_TARGET/" >"$contents/Info.plist"
	iconutil --convert icns --output "$contents/Resources/clawx.icns" "$work/icons/clawx.iconset"
	licences darwin "$contents/Resources"
	if [ -n "$CARRY" ]; then
		ditto "$CARRY" "$contents/Resources/runtime"
		# Notarisation wants all code signed. Node compiles as it runs, and loads the modules of plugins.
		find "$contents/Resources/runtime" -type f \( -perm -u+x -o -name '*.node' -o -name '*.dylib' -o -name '*.bare' \) |
			while IFS= read -r code; do
				case $(file -b "$code") in Mach-O*) sign runtime "$code" ;; esac
			done
	fi
	sign app "$1/ClawX.app" # the PDF engine is compiled at run time
}
