package widgets

import (
	"image"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/driver/desktop"
	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"clawx/ui/i18n"
	"clawx/ui/loop"
	"clawx/ui/theme"
)

// Item is an entry of a menu or a picker. One with no Do is a heading, or with no Label a rule.
type Item struct {
	Label string
	// Detail is a second line, and Hint a note at the right, in place of Shortcut.
	Detail, Hint string
	Shortcut     fyne.KeyboardShortcut
	Icon         theme.Icon
	// Picture, if set, is shown in place of Icon.
	Picture *image.RGBA
	Checked bool
	Danger  bool
	Do      func()
}

// Picker is a list of items with one highlighted, worked by pointer or by keys.
type Picker struct {
	*Raised
	// BeforePick runs ahead of the chosen item's Do.
	BeforePick  func()
	items       []Item
	list        *List[pickerRow]
	empty       *Box
	shown       []*Item
	highlighted *Item
}

type pickerRow struct {
	item        *Item
	highlighted bool
}

// NewPicker returns a picker of a width, with an optional header.
func NewPicker(items []Item, width float32, header fyne.CanvasObject) *Picker {
	p := &Picker{items: items}
	p.list = NewList(pickerRowHeight, p.buildRow)
	p.list.Margin, p.list.MaxHeight = 6, 440
	p.empty = Centered(Text(i18n.T("common.noMatches"), Sans(13, theme.Colors().Muted))).Pad(12, 12)
	body := Column(6).Pad(0, 6).Cap(width)
	if header != nil {
		body.Add(header, Rule())
		p.list.MaxHeight = 320
	}
	p.Raised = Raise(body.Add(Shrink(p.list), p.empty), 16, 12)
	p.Filter("")
	return p
}

// SetItems replaces the items. One of the same label stays highlighted.
func (p *Picker) SetItems(items []Item) {
	before := p.highlighted
	p.items = items
	p.Filter("")
	for _, item := range p.shown {
		if before != nil && item.Label == before.Label && item.Detail == before.Detail && item.Do != nil {
			p.highlight(item)
			p.list.ShowRow(slices.Index(p.shown, item))
			return
		}
	}
}

// fold makes text comparable whatever its case and width.
func fold(s string) string { return cases.Fold().String(norm.NFKC.String(s)) }

// Filter keeps the items that hold query, those with it in their label first, and counts them.
func (p *Picker) Filter(query string) int {
	query = fold(strings.TrimSpace(query))
	var byLabel, byDetail []*Item
	for i := range p.items {
		switch item := &p.items[i]; {
		case query == "" || item.Do != nil && strings.Contains(fold(item.Label), query):
			byLabel = append(byLabel, item)
		case item.Do != nil && strings.Contains(fold(item.Detail), query):
			byDetail = append(byDetail, item)
		}
	}
	p.shown = append(byLabel, byDetail...)
	SetVisible(p.empty, len(p.shown) == 0)
	p.highlight(nil)
	p.list.ScrollTo(0)
	p.move(1)
	return len(p.shown)
}

func (p *Picker) highlight(item *Item) {
	p.highlighted = item
	rows := make([]pickerRow, len(p.shown))
	for i, shown := range p.shown {
		rows[i] = pickerRow{shown, shown == item}
	}
	p.list.SetRows(rows)
}

// move highlights the next item that can be chosen, going round at the ends.
func (p *Picker) move(step int) {
	at, n := -1, len(p.shown)
	for i, item := range p.shown {
		if item == p.highlighted {
			at = i
		}
	}
	for range n {
		if at = (at + step + n) % n; p.shown[at].Do != nil {
			p.highlight(p.shown[at])
			p.list.ShowRow(at)
			return
		}
	}
}

// Press acts on a key, and reports whether it was one of the picker's.
func (p *Picker) Press(key fyne.KeyName) bool {
	switch key {
	case fyne.KeyDown:
		p.move(1)
	case fyne.KeyUp:
		p.move(-1)
	case fyne.KeyReturn, fyne.KeyEnter:
		if p.highlighted != nil {
			p.pick(p.highlighted)
		}
	default:
		return false
	}
	return true
}

func (p *Picker) pick(item *Item) {
	p.BeforePick()
	item.Do()
}

func pickerRowHeight(row pickerRow) float32 {
	switch item := row.item; {
	case item.Label == "":
		return 9
	case item.Do == nil:
		return 26
	case item.Detail != "":
		return 46
	}
	return 32
}

func (p *Picker) buildRow(row pickerRow) fyne.CanvasObject {
	item, c := row.item, theme.Colors()
	if item.Label == "" {
		return Column(0, Rule()).Pad(4, 4)
	}
	if item.Do == nil {
		return Row(0, Shrink(Text(item.Label, Medium(11, c.Muted)))).Pad(10, 0)
	}
	ink := c.Text
	if item.Danger {
		ink = c.Error
	}
	words := Column(0, Text(item.Label, Sans(13, ink)))
	if item.Detail != "" {
		words.Add(Text(item.Detail, Sans(11, c.Muted)))
	}
	line := Row(10).Pad(10, 0)
	if item.Picture != nil {
		line.Add(Column(0, Grow(canvas.NewImageFromImage(item.Picture))).Fix(16, 16))
	} else if item.Icon != "" {
		line.Add(Icon(item.Icon, 16, theme.Alpha(ink, .8)))
	}
	line.Add(Grow(words))
	if item.Shortcut != nil {
		line.Add(Text(ShortcutHint(item.Shortcut.Key()), Sans(12, c.Muted)))
	} else if item.Hint != "" {
		line.Add(Text(item.Hint, Sans(12, c.Muted)))
	}
	if item.Checked {
		line.Add(Icon("check", 16, c.Primary))
	}
	if row.highlighted {
		line.Fill(c.Wash, 10)
	}
	entry := &pickerEntry{picker: p, item: item, line: line}
	entry.Init(entry)
	return entry
}

// pickerEntry takes the pointer for one item. It is no stop for the Tab key.
type pickerEntry struct {
	Base
	picker *Picker
	item   *Item
	line   *Box
}

func (e *pickerEntry) Children() []fyne.CanvasObject  { return []fyne.CanvasObject{e.line} }
func (e *pickerEntry) Arrange(size fyne.Size)         { Place(e.line, 0, 0, size.Width, size.Height) }
func (e *pickerEntry) Cursor() desktop.Cursor         { return desktop.PointerCursor }
func (e *pickerEntry) MouseIn(*desktop.MouseEvent)    { e.picker.highlight(e.item) }
func (e *pickerEntry) MouseMoved(*desktop.MouseEvent) {}
func (e *pickerEntry) MouseOut()                      {}

// Highlighted reports whether Enter would pick the item.
func (e *pickerEntry) Highlighted() bool { return e.picker.highlighted == e.item }

func (e *pickerEntry) MouseUp(*desktop.MouseEvent) {}

// MouseDown picks: on a press, Fyne takes the focus from the editor that a picker may depend on.
func (e *pickerEntry) MouseDown(event *desktop.MouseEvent) {
	if event.Button == desktop.MouseButtonPrimary {
		loop.Post(func() { e.picker.pick(e.item) })
	}
}

// ShowMenu shows items at an anchor.
func ShowMenu(items []Item, width float32, anchor Anchor) *Picker {
	picker := NewPicker(items, width, nil)
	overlay := ShowOverlay(picker.Raised, anchor)
	overlay.onKey, picker.BeforePick = picker.Press, overlay.Close
	return picker
}

// ShowSearchMenu is ShowMenu with a field that filters the items.
func ShowSearchMenu(placeholder string, items []Item, anchor Anchor) {
	c := theme.Colors()
	query := NewEditor(Sans(13, c.Text))
	query.Placeholder = placeholder
	picker := NewPicker(items, 320, Row(8, Icon("search", 14, c.Muted), Grow(query)).Pad(16, 6))
	query.OnChanged = func() { picker.Filter(query.Text()) }
	query.OnKey = func(key fyne.KeyName, _ fyne.KeyModifier) bool { return picker.Press(key) }
	overlay := ShowOverlay(picker.Raised, anchor)
	overlay.onKey, picker.BeforePick = picker.Press, overlay.Close
	Focus(query)
}
