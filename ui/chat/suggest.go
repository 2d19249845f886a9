package chat

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"fyne.io/fyne/v2"

	"clawx/host/api"
	"clawx/ui/editor"
	w "clawx/ui/widgets"
)

// suggestions is the list that opens over the composer while it keeps the keyboard.
type suggestions struct {
	picker *w.Picker
	remove func()
}

func (s *suggestions) close() {
	if s.picker != nil {
		s.remove()
		s.picker = nil
	}
}

func (s *suggestions) press(key fyne.KeyName) bool {
	if s.picker != nil && key == fyne.KeyEscape {
		s.close()
		return true
	}
	return s.picker != nil && s.picker.Press(key)
}

// suggest offers commands and skills for a message that is one word after "/", and agents after "@".
// Input methods type these signs in full width.
func (c *composer) suggest() {
	c.suggestions.close()
	text := c.area.Text()
	if strings.ContainsFunc(text, unicode.IsSpace) {
		return
	}
	replace := func(s string) {
		c.focus()
		c.area.Replace(editor.Range{End: len(c.area.Text())}, s)
	}
	sign, size := utf8.DecodeRuneInString(text)
	var items []w.Item
	switch sign {
	case '/', '／':
		for _, command := range c.conversation.Timeline.Commands {
			if !slices.ContainsFunc(c.skills, func(skill api.Skill) bool { return skill.Name == command.Name }) {
				items = append(items, w.Item{Label: "/" + command.Name, Detail: command.Description, Do: func() { replace("/" + command.Name + " ") }})
			}
		}
		items = append(items, c.skills.Items(replace)...)
	case '@', '＠':
		items = c.agentItems(func() { replace("") })
	default:
		return
	}
	// A command that is typed in full needs no help, and Enter should send it.
	if slices.ContainsFunc(items, func(item w.Item) bool { return item.Label == text }) {
		return
	}
	if picker := w.NewPicker(items, 420, nil); picker.Filter(text[size:]) > 0 {
		picker.BeforePick = c.suggestions.close
		c.suggestions = suggestions{picker, w.Float(picker, w.Above(c.card))}
	}
}
