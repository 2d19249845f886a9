package widgets

import (
	"fyne.io/fyne/v2"

	"clawx/ui/theme"
)

// Emphasis is how much a button stands out.
type Emphasis int

// The kinds of button.
const (
	Outlined Emphasis = iota
	Primary
	Destructive
	Quiet
)

// Button returns a pill with a label.
func Button(label string, emphasis Emphasis, onPress func()) *Pressable {
	return pillButton(label, "", emphasis, 36, onPress)
}

// ButtonWithIcon is Button with an icon before the label.
func ButtonWithIcon(label string, icon theme.Icon, emphasis Emphasis, onPress func()) *Pressable {
	return pillButton(label, icon, emphasis, 36, onPress)
}

// SmallButton returns a low pill with a label and an optional icon.
func SmallButton(label string, icon theme.Icon, emphasis Emphasis, onPress func()) *Pressable {
	return pillButton(label, icon, emphasis, 28, onPress)
}

func pillButton(label string, icon theme.Icon, emphasis Emphasis, height float32, onPress func()) *Pressable {
	c := theme.Colors()
	look, ink := Ghost(height/2), c.Text
	switch emphasis {
	case Outlined:
		look.Border = c.Hairline
	case Primary:
		look.Rest, look.Hover, ink = c.Primary, mix(c.Primary, c.Page, .12), c.OnAccent
	case Destructive:
		look.Rest, look.Hover, ink = c.Destructive, mix(c.Destructive, c.Page, .12), c.OnAccent
	case Quiet:
		ink = c.Muted
	}
	content := Row(6).Pad(height/2-2, 0).Fix(0, height).Along(Center)
	if icon != "" {
		content.Add(Icon(icon, 14, ink))
	}
	return NewPressable(label, look, content.Add(Shrink(Text(label, Medium(min(13, height/2-2), ink)))), onPress)
}

// IconButton returns a square ghost button, whose name is its tooltip.
func IconButton(icon theme.Icon, name string, side float32, onPress func()) *Pressable {
	face := Centered(Icon(icon, min(16, side/2+2), theme.Colors().Muted)).Fix(side, side)
	button := NewPressable(name, Ghost(min(8, side/4)), face, onPress)
	button.Tip = name
	return button
}

// Centered puts object in the middle of its room.
func Centered(object fyne.CanvasObject) *Box { return Column(0, object).Across(Center).Along(Center) }

// Option is one of several values that the user picks from.
type Option[T comparable] struct {
	Value T
	Label string
}

// Choice returns a row of pills of which one is chosen.
func Choice[T comparable](options []Option[T], chosen T, onChoose func(T)) *Box {
	row, c := Row(4), theme.Colors()
	pills := make([]*Pressable, len(options))
	labels := make([]*Label, len(options))
	mark := func(value T) {
		for i, option := range options {
			look, ink := Ghost(16), c.Muted
			if option.Value == value {
				look, ink = Washed(16), c.Text
				look.Border = c.Hairline
			}
			pills[i].SetLook(look)
			labels[i].SetColor(ink)
		}
	}
	for i, option := range options {
		labels[i] = Text(option.Label, Medium(13, c.Muted))
		pills[i] = NewPressable(option.Label, Look{}, Row(0, labels[i]).Pad(14, 0).Fix(0, 32), func() {
			mark(option.Value)
			onChoose(option.Value)
		})
		row.Add(pills[i])
	}
	mark(chosen)
	return row
}

// Switch returns an on and off control.
func Switch(name string, on bool, onChange func(on bool)) *Pressable {
	c := theme.Colors()
	track := Row(0, Dot(20, c.OnAccent)).Fix(44, 24)
	var control *Pressable
	slide := &Tween{}
	paint := func() {
		track.Inset(0, 0, 0, 2+20*slide.Value)
		fill := mix(mix(c.Divider, c.Muted, .25), c.Primary, slide.Value)
		control.SetLook(Look{Rest: fill, Hover: fill, Radius: 12})
	}
	position := map[bool]float32{true: 1}
	control = NewPressable(name, Look{}, track, func() {
		on = !on
		slide.To(position[on], paint)
		onChange(on)
	})
	slide.Set(position[on])
	paint()
	return control
}
