# shellcheck shell=sh
. packaging/common.sh

# portable DIR lays out the portable archive, from which every other Linux package is made.
portable() {
	mkdir -p "$1/share/applications" "$1/share/metainfo"
	install -m 755 bin/clawx packaging/linux/install.sh "$1"
	licences linux "$1"
	cp packaging/linux/clawx.desktop "$1/share/applications"
	metainfo=app.clawx.ClawX.metainfo.xml
	fill "packaging/linux/$metainfo" | sed "s/@DATE@/$(date -u +%F)/" >"$1/share/metainfo/$metainfo"
	install -D -m 644 assets/app/icon.svg "$1/share/icons/hicolor/scalable/apps/clawx.svg"
	for icon in "$work"/icons/*.png; do
		size=$(basename "$icon" .png)
		install -D -m 644 "$icon" "$1/share/icons/hicolor/${size}x$size/apps/clawx.png"
	done
	[ -z "$CARRY" ] || cp -a "$CARRY" "$1/runtime"
	chmod -R go=u,go-w "$1"
}
