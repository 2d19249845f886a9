package widgets

import (
	"image/color"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/driver/desktop"

	"clawx/ui/text"
	"clawx/ui/theme"
)

// Look is the surface of a Pressable.
type Look struct {
	Rest, Hover, Border color.NRGBA
	Radius              float32
}

// Ghost is the look of a control that shows only under the pointer.
func Ghost(radius float32) Look { return Look{Hover: theme.Colors().Hover, Radius: radius} }

// Washed is the look of a chosen row or pill.
func Washed(radius float32) Look {
	return Look{Rest: theme.Colors().Wash, Hover: theme.Colors().Wash, Radius: radius}
}

// Pressable makes any content a control: it has hover and focus states and a tooltip, and answers
// a click, Enter and Space.
type Pressable struct {
	Base
	// Name says what the control does, in the user's language.
	Name string
	// Tip is the tooltip, if any.
	Tip     string
	OnPress func()
	// OnMenu answers a right click and the menu key.
	OnMenu func(at Anchor)
	// OnActive follows each change of whether the pointer or the focus is on the control.
	OnActive func(active bool)
	// OnKey sees the keys first, and returns true to keep one.
	OnKey func(key fyne.KeyName) bool
	// Within is the control that this one lies on, which stays active while this one is.
	Within *Pressable

	content          fyne.CanvasObject
	look             Look
	surface, ring    canvas.Rectangle
	glow             Tween
	hovered, focused bool
	inner            *Pressable
	disabled         bool
}

// NewPressable returns a control around content.
func NewPressable(name string, look Look, content fyne.CanvasObject, onPress func()) *Pressable {
	p := &Pressable{Name: name, OnPress: onPress, content: content}
	p.Init(p)
	p.ring.StrokeColor, p.ring.StrokeWidth = theme.Colors().Primary, 2
	p.SetLook(look)
	return p
}

// SetLook changes the surface.
func (p *Pressable) SetLook(look Look) {
	p.look = look
	p.paint()
}

// SetContent changes what the control shows.
func (p *Pressable) SetContent(content fyne.CanvasObject) {
	p.content = content
	Relayout()
}

func (p *Pressable) paint() {
	fill, border := mix(p.look.Rest, p.look.Hover, p.glow.Value), p.look.Border
	if p.disabled {
		fill, border = theme.Alpha(p.look.Rest, .5), theme.Alpha(border, .5)
	}
	p.surface.FillColor, p.surface.StrokeColor, p.surface.StrokeWidth = fill, border, min(float32(border.A), 1)
	p.surface.Hidden = fill.A == 0 && border.A == 0
	p.surface.CornerRadius, p.ring.CornerRadius = p.look.Radius, p.look.Radius
	p.ring.Hidden = !p.focused
	p.Arrange(p.Size())
	repaint()
}

// Children implements Parent.
func (p *Pressable) Children() []fyne.CanvasObject {
	return []fyne.CanvasObject{&p.surface, p.content, &p.ring}
}

// Measure implements Measurer.
func (p *Pressable) Measure(maxWidth float32) fyne.Size { return Measure(p.content, maxWidth) }

// Arrange implements Parent.
func (p *Pressable) Arrange(size fyne.Size) {
	if size.IsZero() {
		return
	}
	var reach float32
	if p.look.Rest.A == 0xFF { // the ring would not show on a solid colour
		reach = 3
	}
	p.surface.Resize(size)
	p.ring.CornerRadius = p.look.Radius + reach
	Place(&p.ring, -reach, -reach, size.Width+2*reach, size.Height+2*reach)
	Place(p.content, 0, 0, size.Width, size.Height)
}

func (p *Pressable) active() bool {
	return p.hovered || p.focused || p.inner != nil && p.inner.active()
}

func (p *Pressable) stateChanged() {
	var glow float32
	if p.active() {
		glow = 1
	}
	p.glow.To(glow, p.paint)
	if p.OnActive != nil {
		p.OnActive(p.active())
	}
	if p.Within != nil {
		if p.active() {
			p.Within.inner = p
		}
		p.Within.stateChanged()
	}
}

// Tapped implements fyne.Tappable.
func (p *Pressable) Tapped(*fyne.PointEvent) {
	hideTip()
	if !p.disabled {
		p.OnPress()
	}
}

// TappedSecondary implements fyne.SecondaryTappable.
func (p *Pressable) TappedSecondary(event *fyne.PointEvent) {
	if p.OnMenu != nil {
		p.OnMenu(At(event.AbsolutePosition))
	}
}

// MouseIn implements desktop.Hoverable.
func (p *Pressable) MouseIn(*desktop.MouseEvent) {
	p.hovered = true
	p.stateChanged()
	scheduleTip(p, p.Tip)
}

// MouseMoved implements desktop.Hoverable.
func (p *Pressable) MouseMoved(*desktop.MouseEvent) {}

// MouseOut implements desktop.Hoverable.
func (p *Pressable) MouseOut() {
	p.hovered = false
	p.stateChanged()
	hideTip()
}

// Cursor implements desktop.Cursorable.
func (p *Pressable) Cursor() desktop.Cursor {
	if p.disabled {
		return desktop.DefaultCursor
	}
	return desktop.PointerCursor
}

// FocusGained implements fyne.Focusable.
func (p *Pressable) FocusGained() {
	p.focused = true
	p.stateChanged()
	p.paint()
	Reveal(p)
	scheduleTip(p, p.Tip)
}

// FocusLost implements fyne.Focusable.
func (p *Pressable) FocusLost() {
	p.focused = false
	p.stateChanged()
	p.paint()
	hideTip()
}

// TypedRune implements fyne.Focusable. Space acts here, not as a key, so that its rune cannot
// land in an editor that the press has just focused.
func (p *Pressable) TypedRune(r rune) {
	if r == ' ' {
		p.Tapped(nil)
	}
}

// TypedKey implements fyne.Focusable.
func (p *Pressable) TypedKey(event *fyne.KeyEvent) {
	switch key := event.Name; {
	case p.OnKey != nil && p.OnKey(key):
	case key == fyne.KeyReturn, key == fyne.KeyEnter:
		p.Tapped(nil)
	case p.OnMenu != nil && (key == desktop.KeyMenu || key == fyne.KeyF10):
		p.OnMenu(Below(p))
	case key == fyne.KeyDown:
		stepFocus(stage.canvas.FocusNext)
	case key == fyne.KeyUp:
		stepFocus(stage.canvas.FocusPrevious)
	default:
		PassKey(event)
	}
}

// stepFocus moves the focus a row at a time, passing over the controls that lie on a row.
func stepFocus(step func()) {
	for step(); ; step() {
		if p, ok := Focused().(*Pressable); !ok || p.Within == nil {
			return
		}
	}
}

// Disabled implements fyne.Disableable.
func (p *Pressable) Disabled() bool { return p.disabled }

// Enable implements fyne.Disableable.
func (p *Pressable) Enable() { p.SetEnabled(true) }

// Disable implements fyne.Disableable.
func (p *Pressable) Disable() { p.SetEnabled(false) }

// SetEnabled switches the control on or off. One that is off is half transparent.
func (p *Pressable) SetEnabled(enabled bool) {
	if p.disabled == enabled {
		p.disabled = !enabled
		p.paint()
		fade(p.content, p.disabled)
	}
}

// fade halves the opacity of the text and icons in object, or restores it.
func fade(object fyne.CanvasObject, faded bool) {
	opacity := uint8(0xFF)
	if faded {
		opacity = 0x80
	}
	switch o := object.(type) {
	case *Label:
		o.Style.Color.A = opacity
		o.Refresh()
	case *text.Icon:
		o.Color.A = opacity
		o.Refresh()
	case Parent:
		for _, child := range o.Children() {
			fade(child, faded)
		}
	}
}
