package preview

import (
	"context"

	"fyne.io/fyne/v2"

	"clawx/host/api"
	"clawx/ui/i18n"
	"clawx/ui/loop"
	"clawx/ui/theme"
	w "clawx/ui/widgets"
)

// maxTabs is the number of sheets past which they are chosen from a menu.
const maxTabs = 6

// sheets shows a workbook, one page of one sheet at a time.
type sheets struct {
	preview      *api.Preview
	sheet, page  int
	reads        loop.Latest[api.Rows]
	body, bar    *w.Box
	tabs         *Tabs
	stepper      *stepper
	grid         *grid
	place, value *w.Label
}

func newSheets(preview *api.Preview) fyne.CanvasObject {
	c := theme.Colors()
	s := &sheets{preview: preview, body: w.Column(0, busy()), tabs: NewTabs(), place: w.Text("", w.Mono(11, c.Muted)), value: w.Wrapped("", w.Sans(12, c.Text))}
	s.value.MaxLines = 4
	s.stepper = newStepper(func(by int) { s.load(s.sheet, s.page+by) })
	s.grid = newGrid(func(place, value string) {
		s.place.SetText(place)
		s.value.SetText(value)
	})
	s.load(0, 0)
	cell := w.Row(8, w.Row(0, s.place).Fix(48, 0), w.Grow(s.value)).Pad(12, 6)
	s.bar = newBar(w.Shrink(s.tabs), w.Spacer(), s.stepper.Box)
	s.bar.Hide()
	return w.Column(0, w.Grow(s.body), w.Rule(), cell, s.bar)
}

func (s *sheets) showTabs() {
	var tabs []Tab
	var items []w.Item
	for i, name := range s.preview.Sheets {
		choose := func() { s.load(i, 0) }
		if items = append(items, w.Item{Label: name, Checked: i == s.sheet, Do: choose}); name != "" && i < maxTabs {
			tabs = append(tabs, Tab{Label: name, Chosen: i == s.sheet, OnPress: choose})
		}
	}
	if len(items) > maxTabs {
		tabs = []Tab{{Label: items[s.sheet].Label, Icon: "list", Chosen: true, OnPress: func() { w.ShowMenu(items, 260, w.Above(s.tabs)) }}}
	}
	s.tabs.Set(tabs...)
}

func (s *sheets) load(sheet, page int) {
	s.reads.Go(func(ctx context.Context) (api.Rows, error) { return s.preview.Parts.Rows(ctx, sheet, page) }, func(rows api.Rows, err error) {
		if sheet != s.sheet {
			s.grid.offset.X, s.grid.cursor.X = 0, 0
		}
		s.sheet, s.page = sheet, page
		first, total := page*api.SheetRows, i18n.Number(rows.Total)
		if rows.More {
			total += "+"
		}
		s.showTabs()
		s.grid.show(rows, first)
		s.stepper.show(i18n.T("preview.rows", i18n.Number(first+1), i18n.Number(first+len(rows.Cells)), total), page > 0, first+len(rows.Cells) < rows.Total)
		w.SetVisible(s.stepper.Box, page > 0 || rows.Total > api.SheetRows)
		w.SetVisible(s.bar, s.stepper.Visible() || s.preview.Format == api.FormatSheet)
		switch {
		case err != nil:
			s.body.Set(w.Grow(Notice("file-x", i18n.Error(err))))
		case rows.Total == 0:
			s.body.Set(w.Grow(Notice("file-spreadsheet", i18n.T("preview.emptySheet"))))
		default:
			s.body.Set(w.Grow(s.grid))
		}
	})
}
