// Package theme holds the app's colours and icons. Use it on the ui goroutine only.
package theme

import "image/color"

// Palette is the set of colours of one appearance.
type Palette struct {
	Dark bool

	Page, Sidebar, Raised, Recessed color.NRGBA
	Text, Muted, Divider            color.NRGBA
	Primary, Bubble, Destructive    color.NRGBA
	// OnAccent is text on Primary, Bubble or Destructive.
	OnAccent                 color.NRGBA
	OK, Warning, Error, Busy color.NRGBA
	// These are translucent, to lie on any surface.
	Wash, Hover, Hairline, Selection, Scrim color.NRGBA
}

// Light and Dark are the two appearances.
var (
	Light = &Palette{
		Page: RGB(0xFFFFFF), Sidebar: RGB(0xF5F5F5), Raised: RGB(0xFFFFFF), Recessed: RGB(0xF6F6F6),
		Text: RGB(0x020817), Muted: RGB(0x64748B), Divider: RGB(0xE2E8F0),
		Primary: RGB(0x2563EB), Bubble: RGB(0x0A84FF), Destructive: RGB(0xEF4444), OnAccent: white,
		OK: RGB(0x15803D), Warning: RGB(0xB45309), Error: RGB(0xB91C1C), Busy: RGB(0x1D4ED8),
		Wash: Alpha(black, .05), Hover: Alpha(black, .05), Hairline: Alpha(black, .1),
		Selection: Alpha(RGB(0x2563EB), .22), Scrim: Alpha(black, .4),
	}
	Dark = &Palette{
		Dark: true,
		Page: RGB(0x1B1B1D), Sidebar: RGB(0x1B1B1D), Raised: RGB(0x232325), Recessed: RGB(0x2D2D2F),
		Text: RGB(0xF3F5F7), Muted: RGB(0xB2B6BD), Divider: RGB(0x3B3B3F),
		Primary: RGB(0x3B82F6), Bubble: RGB(0x0A84FF), Destructive: RGB(0xB12525), OnAccent: white,
		OK: RGB(0x4ADE80), Warning: RGB(0xFBBF24), Error: RGB(0xF87171), Busy: RGB(0x60A5FA),
		Wash: Alpha(white, .1), Hover: Alpha(white, .05), Hairline: Alpha(white, .1),
		Selection: Alpha(RGB(0x3B82F6), .38), Scrim: Alpha(black, .6),
	}

	white, black = RGB(0xFFFFFF), RGB(0)
	current      = Light
)

// Colors returns the palette in use. Widgets read it when they are built: a change of palette,
// language or zoom rebuilds the window's content.
func Colors() *Palette { return current }

// Use makes p the palette that Colors returns.
func Use(p *Palette) { current = p }

// RGB returns the opaque colour 0xRRGGBB.
func RGB(hex uint32) color.NRGBA {
	return color.NRGBA{R: uint8(hex >> 16), G: uint8(hex >> 8), B: uint8(hex), A: 0xFF}
}

// Alpha returns c with its opacity multiplied by a.
func Alpha(c color.NRGBA, a float32) color.NRGBA {
	c.A = uint8(float32(c.A)*a + .5)
	return c
}
