package editor

import (
	"slices"
	"strings"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"clawx/ui/text"
)

// pointer counts clicks itself: with Fyne's DoubleTappable every single click would be late.
type pointer struct {
	clickedAt time.Time
	clickedOn fyne.Position
	// clicks is 1 to select characters, 2 for words and 3 for lines.
	clicks int
	// first is what the last click selected, and stays selected during a drag.
	first Range
}

// Cursor implements desktop.Cursorable.
func (e *Editor) Cursor() desktop.Cursor { return desktop.TextCursor }

// MouseDown implements desktop.Mouseable.
func (e *Editor) MouseDown(event *desktop.MouseEvent) {
	e.Focus()
	e.abandonPreedit()
	if event.Button != desktop.MouseButtonPrimary {
		return
	}
	moved := event.Position.Subtract(e.clickedOn)
	if time.Since(e.clickedAt) > fyne.CurrentApp().Driver().DoubleTapDelay() || moved.X*moved.X+moved.Y*moved.Y > 16 {
		e.clicks = 0
	}
	e.clicks, e.clickedAt, e.clickedOn = e.clicks%3+1, time.Now(), event.Position
	if event.Modifier&fyne.KeyModifierShift != 0 {
		e.first = Range{e.anchor, e.anchor}
	} else {
		e.first, _ = e.unitAt(event.Position)
	}
	e.selectTo(event.Position)
}

// MouseUp implements desktop.Mouseable.
func (e *Editor) MouseUp(*desktop.MouseEvent) {}

// Tapped implements fyne.Tappable.
func (e *Editor) Tapped(event *fyne.PointEvent) {
	at := event.Position.Subtract(e.origin())
	for _, token := range e.tokens {
		word := len(strings.TrimRight(e.text[token.Start:token.End], " "))
		hit := slices.ContainsFunc(e.layout().Rects(token.Start, token.Start+word), func(r text.Rect) bool { return r.Contains(at) })
		if hit && e.OnToken != nil {
			e.OnToken(token)
		}
	}
}

// Dragged implements fyne.Draggable.
func (e *Editor) Dragged(event *fyne.DragEvent) {
	if e.preedit == "" {
		e.selectTo(event.Position)
	}
}

// DragEnd implements fyne.Draggable.
func (e *Editor) DragEnd() {}

// TappedSecondary implements fyne.SecondaryTappable.
func (e *Editor) TappedSecondary(event *fyne.PointEvent) {
	if e.OnMenu != nil {
		e.OnMenu(event.AbsolutePosition)
	}
}

// Scrolled implements fyne.Scrollable.
func (a *Area) Scrolled(event *fyne.ScrollEvent) {
	a.scroll.Y -= event.Scrolled.DY
	a.Refresh()
}

func (e *Editor) selectTo(at fyne.Position) {
	unit, trailing := e.unitAt(at)
	anchor, caret := e.first.Start, unit.End
	if unit.Start < e.first.Start {
		anchor, caret = e.first.End, unit.Start
	}
	e.anchor = min(anchor, len(e.text)) // the text may have shrunk since the click
	e.moveTo(caret, true, trailing)
}

// unitAt returns the place, word or line under a point, and whether that is the end of its line.
func (e *Editor) unitAt(at fyne.Position) (unit Range, trailing bool) {
	p := e.layout()
	at = at.Subtract(e.origin())
	line := p.LineAt(at.Y)
	shown := p.OffsetIn(line, at.X)
	offset := e.outsideToken(e.fromShown(shown), true)
	switch {
	case e.clicks <= 1:
		return Range{offset, offset}, shown == p.Lines[line].End
	case e.clicks == 2 && !e.secret:
		unit.Start, unit.End = text.WordAt(e.text, e.fromShown(shown))
	default:
		unit.Start, unit.End = e.lineAround(offset)
	}
	return Range{e.outsideToken(unit.Start, false), e.outsideToken(unit.End, true)}, true
}
