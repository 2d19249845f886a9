// Package assets holds the files built into the binary. Fonts have their own package, assets/fonts.
package assets

import "embed"

// AppIcon is the icon of the window and the tray, as a PNG.
//
//go:embed app/icon.png
var AppIcon []byte

// Icons holds the icons as icons/<name>.svg.
//
//go:embed icons/*.svg
var Icons embed.FS

// Translations holds the catalogues as translations/<language>/<area>.json.
//
//go:embed translations
var Translations embed.FS

// RuntimePackage is the package.json that pins OpenClaw.
//
//go:embed runtime/package.json
var RuntimePackage []byte

// RuntimeLock is the lockfile for RuntimePackage. It names no registry, so it suits any.
//
//go:embed runtime/package-lock.json
var RuntimeLock []byte
