package usage

import (
	"image/color"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"

	"clawx/host/api"
	"clawx/ui/i18n"
	"clawx/ui/kit"
	"clawx/ui/theme"
	w "clawx/ui/widgets"
)

// tints returns the colours of input, output and cache.
func tints() [3]color.NRGBA {
	if theme.Colors().Dark {
		return [3]color.NRGBA{theme.RGB(0x5593F7), theme.RGB(0x2EDC6D), theme.RGB(0xFBD437)}
	}
	return [3]color.NRGBA{theme.RGB(0x3C83F6), theme.RGB(0x21C45D), theme.RGB(0xFACC14)}
}

func legend() *w.Box {
	row := w.Row(6)
	for i, label := range []string{i18n.T("usage.input"), i18n.T("usage.output"), i18n.T("usage.cache")} {
		row.Add(w.Gap(4), w.Dot(8, tints()[i]), kit.Facts(label))
	}
	return row
}

func split(t api.Tokens) [3]int { return [3]int{t.Input, t.Output, t.CacheRead + t.CacheWrite} }

// chart returns a stacked bar for each entry, all on one scale.
func chart(page *kit.Page, entries []api.UsageBar) fyne.CanvasObject {
	longest := 1
	for _, entry := range entries {
		parts := split(entry.Tokens)
		longest = max(longest, parts[0]+parts[1]+parts[2])
	}
	return kit.Grid(page, kit.Cells{Height: 34, Gap: 10}, entries, func(entry api.UsageBar) fyne.CanvasObject {
		c, b := theme.Colors(), &bar{}
		b.Init(b)
		for i, count := range split(entry.Tokens) {
			b.shares[i], b.parts[i].FillColor = float32(count)/float32(longest), tints()[i]
		}
		return w.Column(4, w.Row(8, w.Grow(w.Text(entry.Label, w.Medium(13, c.Text))), kit.Facts(i18n.Number(entry.Total))), w.Grow(b))
	})
}

type bar struct {
	w.Base
	shares [3]float32
	parts  [3]canvas.Rectangle
}

func (b *bar) Children() []fyne.CanvasObject {
	return []fyne.CanvasObject{&b.parts[0], &b.parts[1], &b.parts[2]}
}

func (b *bar) Arrange(size fyne.Size) {
	var x float32
	for i, share := range b.shares {
		width := share * (size.Width - 6)
		if b.parts[i].Hidden = share == 0; share > 0 {
			width = max(width, 3) // any use shows
		}
		b.parts[i].CornerRadius = min(3, width/2)
		w.Place(&b.parts[i], x, 0, width-1, size.Height)
		x += width
	}
}
