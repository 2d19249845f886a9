# shellcheck shell=sh disable=SC2034
# What the scripts of each system share. The Makefile runs them from the root of the repository.
set -eu
umask 022
: "${VERSION:?run this through make}"

if ! echo "$VERSION" | grep -Eqx '[0-9]+\.[0-9]+\.[0-9]+(-[0-9A-Za-z.]+)?'; then
	echo "VERSION is \"$VERSION\"; it must look like 1.2.0 or 1.2.0-beta.1" >&2
	exit 2
fi
if [ -n "$CARRY" ] && [ ! -f "$CARRY/.complete" ]; then
	echo "CARRY is \"$CARRY\", which \"make carried-runtime\" has not made" >&2
	exit 2
fi

product=clawx${CARRY:+-full}
# release is the version without a prerelease's suffix, for formats that take only numbers.
release=${VERSION%%-*}
mkdir -p .build
work=$(mktemp -d "$PWD/.build/work.XXXXXX")
trap 'rm -rf "$work"' EXIT

pack() { GOFLAGS="$(go env GOFLAGS) -tags=$TAGS" go run ./cmd/clawx-pack "$@"; }

# licences SYSTEM DIR
licences() {
	cp LICENSE "$2/LICENSE.txt"
	pack notices "$1" >"$2/NOTICES.txt"
}

# fill TEMPLATE prints it with the values that every template may use. With no homepage, its lines go.
fill() {
	sed -e "s|@VERSION@|$VERSION|g; s|@RELEASE@|$release|g" \
		-e "$([ -n "$HOMEPAGE" ] && echo "s|@HOMEPAGE@|$HOMEPAGE|g" || echo /@HOMEPAGE@/d)" "$1"
}

pack icons "$work/icons"
