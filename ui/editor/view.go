package editor

import (
	"image"
	"strings"
	"time"
	"unicode/utf8"

	"fyne.io/fyne/v2"

	"clawx/ui/ime"
	"clawx/ui/loop"
	"clawx/ui/text"
	"clawx/ui/theme"
)

const (
	dot        = "•"
	caretWidth = 1.5
	// gutter keeps wrapped text clear of the scroll thumb.
	gutter     = 8
	blinkEvery = 530 * time.Millisecond
	// maxBlinks ends the blinking, each step of which repaints the window, soon after the last key.
	maxBlinks = 10
)

// view is how the text is laid out and scrolled.
type view struct {
	paragraph    *text.Paragraph
	tokens       []Range
	wantedHeight func(content float32) float32
	scroll       fyne.Position
	// reveal asks the next drawing to scroll to the caret.
	reveal    bool
	blinks    int
	stopBlink func()
}

func (e *Editor) textChanged() {
	before := e.Size().Height
	e.paragraph, e.tokens = nil, nil
	if e.Tokens != nil {
		e.tokens = e.Tokens(e.text)
	}
	if e.multiline && e.Measure(e.Size().Width).Height != before {
		call(e.OnResized)
	}
	e.trailing, e.column = false, -1
	e.caretMoved()
}

func (e *Editor) caretMoved() {
	e.reveal = true
	e.restartBlink()
	e.Refresh()
}

func (e *Editor) restartBlink() {
	call(e.stopBlink)
	e.blinks = 0
	if e.focused {
		e.stopBlink = loop.After(blinkEvery, e.blink)
	}
}

func (e *Editor) blink() {
	if e.blinks++; e.blinks < maxBlinks {
		e.stopBlink = loop.After(blinkEvery, e.blink)
	}
	e.Refresh()
}

func (e *Editor) layoutAt(width float32) *text.Paragraph {
	var wrap float32
	if e.multiline && width > 0 {
		wrap = max(width-gutter, 1)
	}
	if e.paragraph == nil {
		e.paragraph = text.Layout(e.spans(), text.Options{Width: wrap, LeftToRight: !e.multiline})
	}
	e.paragraph.SetWidth(wrap)
	return e.paragraph
}

func (e *Editor) layout() *text.Paragraph { return e.layoutAt(e.Size().Width) }

func (e *Editor) spans() []text.Span {
	if e.secret {
		return []text.Span{{Text: strings.Repeat(dot, utf8.RuneCountInString(e.text)), Style: e.Style}}
	}
	token, composing := e.Style, e.Style
	token.Color, token.Background = theme.Colors().Primary, theme.Alpha(theme.Colors().Primary, .14)
	composing.Underline = true

	var spans []text.Span
	at, pending := 0, e.preedit != ""
	extend := func(to int, style text.Style) {
		if pending && e.caret <= to {
			spans = append(spans, text.Span{Text: e.text[at:e.caret], Style: style}, text.Span{Text: e.preedit, Style: composing})
			at, pending = e.caret, false
		}
		spans = append(spans, text.Span{Text: e.text[at:to], Style: style})
		at = to
	}
	for _, t := range e.tokens {
		extend(t.Start, e.Style)
		extend(t.Start+len(strings.TrimRight(e.text[t.Start:t.End], " ")), token)
	}
	extend(len(e.text), e.Style)
	return spans
}

// shown maps an offset in the text to one in the paragraph, and fromShown maps it back.
// Neither is used across a composition.
func (e *Editor) shown(offset int) int {
	if e.secret {
		return utf8.RuneCountInString(e.text[:offset]) * len(dot)
	}
	return offset
}

func (e *Editor) fromShown(offset int) int {
	if e.secret {
		return len(string([]rune(e.text)[:offset/len(dot)]))
	}
	return offset
}

func (e *Editor) caretLine() int {
	p, offset := e.layout(), e.shown(e.caret)+e.preeditCaret
	line := p.LineOf(offset)
	if e.trailing && line > 0 && p.Lines[line-1].End == offset {
		line--
	}
	return line
}

func (e *Editor) caretRect() text.Rect {
	return e.layout().CaretIn(e.caretLine(), e.shown(e.caret)+e.preeditCaret)
}

// origin is where the paragraph's corner lies in the widget.
func (e *Editor) origin() fyne.Position {
	if e.multiline {
		return fyne.NewPos(0, -e.scroll.Y)
	}
	return fyne.NewPos(-e.scroll.X, (e.Size().Height-e.layout().Size().Height)/2)
}

// Measure returns the size that the editor wants at a width, all of which it takes.
func (e *Editor) Measure(width float32) fyne.Size {
	if !e.multiline {
		return fyne.NewSize(width, e.Style.Height())
	}
	return fyne.NewSize(width, e.wantedHeight(e.layoutAt(width).Size().Height))
}

// MinSize implements fyne.Widget.
func (e *Editor) MinSize() fyne.Size { return fyne.Size{} }

// CreateRenderer implements fyne.Widget.
func (e *Editor) CreateRenderer() fyne.WidgetRenderer { return text.NewRenderer(e.self) }

// Draw implements text.Drawer.
func (e *Editor) Draw(s *text.Surface) {
	size, colors := s.Size(), theme.Colors()
	if size.Width <= 0 {
		return
	}
	p, caret := e.layout(), e.caretRect()
	caret.W, caret.X = caretWidth, max(caret.X, 0)
	if e.multiline {
		caret.X = min(caret.X, size.Width-caretWidth) // spaces hang past the end of a line
	}
	e.settleScroll(caret, size)
	origin := e.origin()
	s.Clip(text.Rect{W: size.Width, H: size.Height}, func() {
		if e.text == "" && e.preedit == "" {
			hint := e.Style
			hint.Color = theme.Alpha(colors.Muted, .8)
			s.Text(text.Plain(e.Placeholder, hint, text.Options{Width: size.Width, MaxLines: 1}), origin.AddXY(caretWidth, 0))
		}
		if e.focused {
			e.drawSelection(s, origin)
		}
		s.Text(p, origin)
		if e.focused && e.blinks%2 == 0 && e.anchor == e.caret {
			s.Box(caret.Inset(0, (caret.H-e.Style.Size*1.25)/2).Add(origin), text.Box{Fill: colors.Text})
		}
	})
	if total := p.Size().Height; e.multiline && total > size.Height {
		thumb := max(size.Height*size.Height/total, 16)
		top := (size.Height - thumb) * e.scroll.Y / (total - size.Height)
		s.Box(text.Rect{X: size.Width - 4, Y: top, W: 4, H: thumb}, text.Box{Fill: theme.Alpha(colors.Muted, .4), Radius: 2})
	}
	if e.focused {
		e.placeCandidates(caret.Add(origin))
	}
}

func (e *Editor) drawSelection(s *text.Surface, origin fyne.Position) {
	p := e.layout()
	start, end := e.bounds()
	start = max(e.shown(start), p.Lines[p.LineAt(-origin.Y)].Start)
	end = min(e.shown(end), p.Lines[p.LineAt(s.Size().Height-origin.Y)].End)
	if start < end {
		for _, r := range p.Rects(start, end) {
			s.Box(r.Add(origin), text.Box{Fill: theme.Colors().Selection})
		}
	}
}

func (e *Editor) settleScroll(caret text.Rect, size fyne.Size) {
	if e.reveal {
		e.reveal = false
		e.scroll.X = min(max(e.scroll.X, caret.X+caret.W-size.Width), caret.X)
		e.scroll.Y = min(max(e.scroll.Y, caret.Y+caret.H-size.Height), caret.Y)
	}
	content := e.layout().Size()
	e.scroll.X = max(0, min(e.scroll.X, max(content.Width, caret.X)+caret.W-size.Width))
	e.scroll.Y = max(0, min(e.scroll.Y, content.Height-size.Height))
	if !e.focused {
		e.scroll.X = 0
	}
}

// placeCandidates is put off because finding the widget's place walks the tree that is being drawn.
func (e *Editor) placeCandidates(caret text.Rect) {
	loop.Post(func() {
		c := e.canvas()
		if c == nil || !e.focused {
			return
		}
		caret = caret.Add(fyne.CurrentApp().Driver().AbsolutePositionForObject(e.self))
		left, top := c.PixelCoordinateForPosition(fyne.NewPos(caret.X, caret.Y))
		right, bottom := c.PixelCoordinateForPosition(fyne.NewPos(caret.X+caret.W, caret.Y+caret.H))
		ime.MoveCaret(image.Rect(left, top, right, bottom))
	})
}
