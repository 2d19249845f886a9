package transcript

import (
	"cmp"
	"fmt"
	"image/color"
	"slices"
	"strings"
	"unicode"

	"fyne.io/fyne/v2"

	"clawx/acp/model"
	"clawx/ui/doc"
	"clawx/ui/i18n"
	"clawx/ui/text"
	"clawx/ui/theme"
)

// permission is a request for leave to act, or a question.
type permission struct {
	t       *Transcript
	request *model.Permission
}

func (p permission) Build(b *doc.Builder) {
	colors, request := theme.Colors(), p.request
	pending := request.State == model.PermissionPending
	icon, key, tint, border := theme.Icon("shield"), "transcript.permission", colors.Warning, colors.Hairline
	if request.Question {
		icon, key, tint = "circle-question-mark", "transcript.question", colors.Busy
	}
	if pending {
		border = theme.Alpha(tint, .35)
	}
	enterCard(b, request, colors.Raised, border)
	heading(b, icon, tint, key)
	word, stateTint := p.state(tint)
	_, addPill := pill(b, i18n.T("transcript.request."+word), stateTint)
	addPill(b.Right, b.Y-cardHeading/2)

	b.Y += 6
	title, style := request.Title, bodyStyle()
	if request.Command != "" && (title == "" || strings.HasSuffix(title, request.Command)) {
		title = i18n.T("transcript.runCommand")
	}
	title, details, _ := strings.Cut(title, "\n")
	style.Weight = text.Medium
	b.Paragraph(title, style)
	if details != "" {
		b.Paragraph(details, bodyStyle())
	}
	p.command(b)
	if pending {
		p.choices(b)
	} else if answer := cmp.Or(request.Answer.Text, p.chosenNames()); request.Question && answer != "" {
		b.Y += 4
		style.Weight, style.Color = text.Regular, colors.Muted
		b.Paragraph(i18n.T("transcript.yourAnswer", answer), style)
	}
	b.Y += cardPaddingY + 2
}

func (p permission) chosen() model.PermissionOption {
	for _, option := range p.request.Options {
		if p.request.State == model.PermissionAnswered && option.ID == p.request.Answer.OptionID {
			return option
		}
	}
	return model.PermissionOption{}
}

// chosenNames lists what was ticked, for a question that takes several answers.
func (p permission) chosenNames() string {
	if chosen := p.chosen(); chosen.ID != model.OptionDone {
		return p.label(chosen)
	}
	var names []string
	for _, option := range p.request.Options {
		if name, ticked := strings.CutPrefix(option.Name, model.Tick); ticked {
			names = append(names, name)
		}
	}
	return strings.Join(names, ", ")
}

func (p permission) state(waiting color.NRGBA) (word string, tint color.NRGBA) {
	colors := theme.Colors()
	switch kind := p.chosen().Kind; {
	case p.request.State == model.PermissionPending:
		return "waiting", waiting
	case p.request.State == model.PermissionCancelled:
		return "cancelled", colors.Muted
	case p.request.Question || kind == "":
		return "answered", colors.OK
	case kind == model.AllowOnce:
		return "allowed", colors.OK
	case kind == model.AllowAlways:
		return "allowedAlways", colors.OK
	}
	return "denied", colors.Error
}

// command shows all of the command, with nothing to scroll, and where it would run.
func (p permission) command(b *doc.Builder) {
	const padding = 12
	if p.request.Command != "" {
		options := text.Options{Width: max(1, b.Width()-2*padding), LeftToRight: true}
		body := text.Plain(revealed(p.request.Command), doc.CodeStyle(), options)
		r := text.Rect{X: b.Left, Y: b.Y + 8, W: b.Width(), H: body.Size().Height + 20}
		b.Box(r, doc.CodeBox())
		b.Text(body, fyne.NewPos(r.X+padding, r.Y+10))
		b.Y = r.Y + r.H
	}
	if p.request.Folder != "" {
		style := smallStyle()
		style.Family = text.Mono
		b.Y += 8
		b.Icon("folder", 14, text.Rect{X: b.Left, Y: b.Y, W: 14, H: style.Height()}, style.Color)
		b.Left += toolIndent
		b.Paragraph(revealed(p.request.Folder), style)
		b.Left -= toolIndent
	}
}

// revealed spells out the characters that would not show, or would reorder the others.
func revealed(s string) string {
	var shown strings.Builder
	for _, r := range s {
		if r == '\n' || r == '\t' || unicode.IsPrint(r) && !unicode.In(r, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point) {
			shown.WriteRune(r)
		} else {
			fmt.Fprintf(&shown, "<%U>", r)
		}
	}
	return shown.String()
}

func (p permission) choices(b *doc.Builder) {
	request := p.request
	buttons := make([]doc.Button, len(request.Options))
	for i, option := range request.Options {
		buttons[i] = doc.Button{
			Label:  p.label(option),
			Filled: request.Several && option.ID == model.OptionDone || !request.Question && (option.Kind == model.AllowOnce || option.Kind == model.AllowAlways),
			OnTap:  func() { p.t.callbacks.Answer(request.ID, model.Answer{OptionID: option.ID}) },
		}
	}
	hint := "transcript.typeAnswer"
	if request.Several {
		b.Y += 4
		b.Paragraph(i18n.T("transcript.chooseSeveral"), smallStyle())
	}
	if len(buttons) > 0 {
		b.Y += 12
		b.Buttons(buttons...)
		hint = "transcript.orTypeAnswer"
	}
	if request.FreeText {
		b.Y += 8
		b.Paragraph(i18n.T(hint), smallStyle())
	}
}

// label translates an approval's option by its kind, where the kind says all there is to say.
func (p permission) label(option model.PermissionOption) string {
	known := slices.Contains([]model.OptionKind{model.AllowOnce, model.AllowAlways, model.RejectOnce, model.RejectAlways}, option.Kind)
	shared := slices.ContainsFunc(p.request.Options, func(o model.PermissionOption) bool { return o.Kind == option.Kind && o.ID != option.ID })
	if p.request.Question && (option.ID == model.OptionSkip || option.ID == model.OptionDone) {
		return i18n.T("transcript.option." + option.ID)
	}
	if p.request.Question || !known || shared {
		return option.Name
	}
	return i18n.T("transcript.option." + string(option.Kind))
}
