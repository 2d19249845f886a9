#!/bin/sh
# Writes the portable archive, the deb and the rpm of bin/clawx to dist/.
. packaging/linux/portable.sh

arch=$(go env GOARCH)
name=$product-$VERSION-linux-$arch
mkdir -p dist
portable "$work/$name"
tar -C "$work" --owner=0 --group=0 --numeric-owner -czf "dist/$name.tar.gz" "$name"

root=$work/root
mkdir -p "$root/usr/bin" "$root/usr/lib"
mv "$work/$name/share" "$root/usr"
mkdir -p "$root/usr/share/doc/$product"
mv "$work/$name/LICENSE.txt" "$root/usr/share/doc/$product/copyright"
mv "$work/$name/NOTICES.txt" "$root/usr/share/doc/$product"
gzip -9n <CHANGELOG.md >"$root/usr/share/doc/$product/NEWS.gz"
rm "$work/$name/install.sh"
mv "$work/$name" "$root/usr/lib/clawx"
ln -s ../lib/clawx/clawx "$root/usr/bin/clawx"

glibc=$(objdump -T bin/clawx | sed -n 's/.*GLIBC_\([0-9.]*\).*/\1/p' | sort -V | tail -n 1)
if [ -n "$CARRY" ]; then
	other=clawx carries='This package carries Node.js and OpenClaw.'
	compressor=zstd level=9 payload=w9T0.zstdio # xz would take a quarter of an hour
else
	other=clawx-full carries='It downloads Node.js and OpenClaw when it first starts.'
	compressor=xz level=6 payload=w6.xzdio
fi
# A tilde sorts a prerelease before its release.
describe() {
	fill "$1" | sed "s/@ORDERED@/$(echo "$VERSION" | tr - '~')/; s/@PRODUCT@/$product/; s/@OTHER@/$other/; s/@CARRIES@/$carries/
		s|@MAINTAINER@|${MAINTAINER:-The ClawX authors <nobody@clawx.invalid>}|; s/@ARCH@/$arch/; s/@GLIBC@/$glibc/; s/@SIZE@/$(du -sk "$root" | cut -f 1)/"
}

mkdir "$root/DEBIAN"
describe packaging/linux/control >"$root/DEBIAN/control"
(cd "$root" && find usr -type f -exec md5sum {} + >DEBIAN/md5sums)
dpkg-deb --root-owner-group -Z "$compressor" -z "$level" --build "$root" "dist/$name.deb"
rm -r "$root/DEBIAN"

describe packaging/linux/clawx.spec >"$work/clawx.spec"
rpmbuild --quiet -bb --buildroot "$root" --define "_topdir $work/rpm" --define "_rpmdir $PWD/dist" \
	--define "_rpmfilename $name.rpm" --define "_binary_payload $payload" "$work/clawx.spec"
