package text

import (
	"context"
	"io"
	"log"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/edsrzf/mmap-go"
	otfont "github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/fontscan"

	"clawx/ui/loop"
)

// The families to try first for each need, in the index's spelling, for Linux, macOS and Windows.
// PingFang is absent because its outlines are in a private format.
var preferred = map[string]string{
	"emoji":    "notocoloremoji applecoloremoji segoeuiemoji twemoji twemojimozilla notoemoji",
	"zh":       "notosanscjksc notosanssc sourcehansanssc sourcehansanscn hiraginosansgb heitisc microsoftyaheiui microsoftyahei wenquanyimicrohei",
	"ja":       "notosanscjkjp notosansjp sourcehansansjp sourcehansans hiraginosans hiraginokakugothicpron yugothicui yugothic meiryo ipapgothic",
	"ko":       "notosanscjkkr notosanskr sourcehansanskr applesdgothicneo malgungothic nanumgothic",
	"serif zh": "notoserifcjksc notoserifsc sourcehanserifsc songtisc",
	"serif ja": "notoserifcjkjp notoserifjp sourcehanserif hiraginominchopron yumincho",
	"serif ko": "notoserifcjkkr notoserifkr sourcehanserifk",
	"serif":    "georgia notoserif dejavuserif liberationserif timesnewroman",
	"mono":     "dejavusansmono menlo consolas notosansmono",
	"other":    "notosansarabic notosanshebrew notosansthai segoeui geezapro arialhebrew notosans dejavusans segoeuisymbol applesymbols",
}

// system is the fonts installed on this computer.
var system struct {
	scan   chan []fontscan.Footprint // set while FindFonts is at work
	known  bool
	missed bool // some text was laid out without them
	index  []fontscan.Footprint
	faces  map[systemFace]*face
}

type systemFace struct {
	fontscan.Location
	bold bool
}

// FindFonts indexes the system's fonts in the background and keeps the index in cacheDir.
// If some text could not wait for them, relayout is called once they are known.
// Without this call, the first text that needs a system font waits for the index.
func FindFonts(cacheDir string, relayout func()) {
	scan := make(chan []fontscan.Footprint, 1)
	system.scan = scan
	loop.Try(func(context.Context) error {
		scan <- scanFonts(cacheDir)
		return nil
	}, func(error) { fontsFound(relayout) })
}

func fontsFound(relayout func()) {
	if awaitFonts(); system.missed {
		system.missed = false
		clear(fontsByKey)
		relayout()
	}
}

// HasCJK reports whether Chinese and Japanese can be drawn. It waits for the index of fonts.
func HasCJK() bool {
	awaitFonts()
	return slices.ContainsFunc(system.index, func(f fontscan.Footprint) bool {
		return f.Runes.Contains('字') && f.Runes.Contains('あ')
	})
}

// scanFonts returns nothing on a system without readable fonts: the built-in ones still work.
func scanFonts(cacheDir string) []fontscan.Footprint {
	index, _ := fontscan.SystemFonts(log.New(io.Discard, "", 0), cacheDir)
	return index
}

func awaitFonts() {
	switch {
	case system.known:
	case system.scan == nil:
		system.index = scanFonts("")
	default:
		system.index = <-system.scan
	}
	system.known = true
}

// installedFonts waits once, briefly, for a scan under way: a cached index is nearly ready, and
// drawing twice would cost more.
func installedFonts() []fontscan.Footprint {
	if system.scan == nil {
		awaitFonts()
	}
	if !system.known && !system.missed {
		select {
		case system.index = <-system.scan:
			system.known = true
		case <-time.After(40 * time.Millisecond):
			system.missed = true
		}
	}
	return system.index
}

// candidates lists the installed fonts of the families preferred for a need, best first.
func candidates(need string, key fontKey) []*fontscan.Footprint {
	var found []*fontscan.Footprint
	index := installedFonts()
	for family := range strings.FieldsSeq(preferred[need]) {
		var best *fontscan.Footprint
		for i := range index {
			if f := &index[i]; f.Family == family && (best == nil || mismatch(f, key) < mismatch(best, key)) {
				best = f
			}
		}
		if best != nil {
			found = append(found, best)
		}
	}
	return found
}

// anyFontWith is the last resort for a character that no preferred family has.
func anyFontWith(r rune, key fontKey) *face {
	var best *fontscan.Footprint
	index := installedFonts()
	for i := range index {
		f := &index[i]
		if f.Runes.Contains(r) && !strings.Contains(f.Family, "lastresort") && (best == nil || mismatch(f, key) < mismatch(best, key)) {
			best = f
		}
	}
	if best == nil {
		return nil
	}
	return openSystem(best, key)
}

func mismatch(f *fontscan.Footprint, key fontKey) float32 {
	off := float32(f.Aspect.Weight) - key.systemWeight()
	off = max(off, -off)
	if f.Aspect.Style == otfont.StyleItalic {
		off += 1000
	}
	if f.Aspect.Stretch != otfont.StretchNormal {
		off += 150
	}
	if !strings.Contains(f.Family, "sans") {
		off += 50
	}
	return off
}

// openSystem returns nil for a file that cannot be read. The file stays mapped for good.
func openSystem(f *fontscan.Footprint, key fontKey) *face {
	id := systemFace{f.Location, key.weight >= Semibold}
	opened, ok := system.faces[id]
	if ok {
		return opened
	}
	if other := system.faces[systemFace{id.Location, !id.bold}]; other != nil && other.variable {
		opened = other.atWeight(key.systemWeight())
	} else if file, err := os.Open(f.Location.File); err == nil {
		defer file.Close()
		if data, err := mmap.Map(file, mmap.RDONLY, 0); err == nil {
			opened, _ = openFace(data, int(f.Location.Index), key.systemWeight())
		}
	}
	if system.faces == nil {
		system.faces = map[systemFace]*face{}
	}
	system.faces[id] = opened
	return opened
}
