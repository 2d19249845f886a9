package theme

import (
	"io/fs"
	"path"
	"slices"
	"strings"
	"testing"

	"clawx/assets"
)

func TestArcsAreSeparated(t *testing.T) {
	got := separateArcs(`<path class="a1" d="M1 2a.5.5 0 01-.5 1.25 2 2 0 1 0 3-4L5 6"/>`)
	if want := `<path class="a1" d="M1 2a.5 .5 0 0 1 -.5 1.25a2 2 0 1 0 3 -4L5 6"/>`; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

// A misread path collapses toward a corner, so each icon must have ink in both halves, both ways.
func TestEveryIconFillsItsSquare(t *testing.T) {
	files, _ := fs.Glob(assets.Icons, "icons/*.svg")
	if !slices.Contains(files, "icons/settings.svg") {
		t.Fatal("the icons are not embedded")
	}
	for _, file := range files {
		mask := Icon(strings.TrimSuffix(path.Base(file), ".svg")).Mask(48, 0)
		var right, bottom, total int
		for i, coverage := range mask.Pix {
			total += int(coverage)
			right += int(coverage) * (i % 48 / 24)
			bottom += int(coverage) * (i / 48 / 24)
		}
		if min(right, bottom, total-right, total-bottom) <= total/8 {
			t.Errorf("%s: of %d ink, %d is at the right and %d at the bottom", file, total, right, bottom)
		}
	}
}
