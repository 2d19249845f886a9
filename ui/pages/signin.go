package pages

import (
	"context"
	"strings"

	"clawx/host/api"
	"clawx/ui/i18n"
	"clawx/ui/kit"
	"clawx/ui/loop"
	"clawx/ui/theme"
	w "clawx/ui/widgets"
)

func chooseLogin(signIn api.SignIn, desktop api.Desktop, at w.Anchor) {
	kit.Then(signIn.Options, func(options []api.LoginOption) {
		var items []w.Item
		for _, option := range options {
			items = append(items, w.Item{Label: option.Label, Detail: option.Hint, Do: func() { showLogin(signIn, desktop, option) }})
		}
		w.ShowSearchMenu(i18n.T("page.search"), items, at)
	})
}

// login draws whatever steps the Gateway asks for.
type login struct {
	signIn  api.SignIn
	desktop api.Desktop
	dialog  *w.Dialog
	// link keeps the login page and its code in view while later steps wait for them.
	link, body *w.Box
	button     *w.Pressable
	// session is "" while there is none to cancel.
	session string
	closed  bool
}

func showLogin(signIn api.SignIn, desktop api.Desktop, option api.LoginOption) {
	l := &login{signIn: signIn, desktop: desktop, link: w.Column(12), body: w.Column(12)}
	l.dialog = w.ShowDialog(option.Label, 560, w.Column(14, l.link, l.body))
	l.dialog.AddCancel()
	l.button = l.dialog.AddButton(i18n.T("common.continue"), w.Primary, nil)
	l.dialog.OnClosed = func() {
		l.closed = true
		l.cancel()
	}
	l.begin(option)
}

func (l *login) cancel() {
	if session := l.session; session != "" {
		l.session = ""
		loop.Try(func(ctx context.Context) error { return l.signIn.Cancel(ctx, session) }, func(error) {}) // it may have ended by itself
	}
}

func (l *login) wait(message string) {
	l.button.Disable()
	l.body.Set(kit.Busy(i18n.T("page.working")), kit.Note(message))
}

func (l *login) begin(option api.LoginOption) {
	kit.ShowOnly(l.link)
	l.wait("")
	loop.Go(func(ctx context.Context) (string, error) { return l.signIn.Begin(ctx, option) }, func(session string, err error) {
		if l.session = session; err != nil || l.closed {
			l.fail(option, err)
		} else {
			l.next(option, "", nil)
		}
	})
}

func (l *login) fail(option api.LoginOption, err error) {
	if l.cancel(); !l.closed {
		kit.ShowOnly(l.link)
		l.body.Set(w.Problem(i18n.Error(err), w.SmallButton(i18n.T("common.retry"), "", w.Outlined, func() { l.begin(option) })))
	}
}

func (l *login) next(option api.LoginOption, stepID string, answer any) {
	session := l.session
	loop.Go(func(ctx context.Context) (api.LoginStep, error) { return l.signIn.Next(ctx, session, stepID, answer) }, func(step api.LoginStep, err error) {
		switch {
		case err != nil || l.closed:
			l.fail(option, err)
		case step.Done:
			l.session = ""
			l.dialog.Close()
			w.Toast(i18n.T("login.signedIn"))
		case step.Waiting:
			l.showLink(step)
			l.wait(step.Message)
			l.next(option, "", nil)
		default:
			l.showLink(step)
			read := l.ask(step)
			l.button.OnPress = func() {
				l.wait("")
				l.next(option, step.ID, read())
			}
		}
	})
}

func (l *login) showLink(step api.LoginStep) {
	var parts kit.Objects
	if c := theme.Colors(); step.Code != "" {
		parts = append(parts, w.Row(12, w.Grow(w.Text(step.Code, w.Mono(24, c.Text))),
			w.SmallButton(i18n.T("edit.copy"), "copy", w.Outlined, func() { w.Copy(step.Code) })).Pad(16, 12).Fill(c.Recessed, 12))
	}
	if step.URL != "" {
		parts = append(parts, w.Row(8, w.ButtonWithIcon(i18n.T("login.open"), "external-link", w.Outlined, func() {
			w.Try(func(ctx context.Context) error { return l.desktop.OpenURL(ctx, step.URL) })
		}), w.Button(i18n.T("login.copyLink"), w.Quiet, func() { w.Copy(step.URL) })))
	}
	if len(parts) > 0 {
		kit.ShowOnly(l.link, parts...)
	}
}

// ask shows a step, and returns what reads the user's answer to it.
func (l *login) ask(step api.LoginStep) (read func() any) {
	l.button.Enable()
	l.body.Set(w.Wrapped(strings.TrimSpace(step.Title+"\n"+step.Message), w.Body(theme.Colors().Text)))
	w.Focus(l.button)
	switch step.Type {
	case "text":
		field := w.NewField(i18n.T("login.answer"), "", step.Placeholder)
		field.OnSubmit = func() { l.button.Tapped(nil) }
		if l.body.Add(field); step.Sensitive {
			field.MakeSecret()
		}
		field.Focus()
		return func() any { return strings.TrimSpace(field.Text()) }
	case "multiselect":
		chosen := make([]bool, len(step.Choices))
		for i, choice := range step.Choices {
			l.body.Add(kit.Toggle(choice.Label, "", false, func(on bool) { chosen[i] = on }))
		}
		return func() any {
			values := []any{}
			for i, choice := range step.Choices {
				if chosen[i] {
					values = append(values, choice.Value)
				}
			}
			return values
		}
	case "confirm":
		step.Choices = []api.LoginChoice{{Label: i18n.T("field.choice.false"), Value: false}, {Label: i18n.T("field.choice.true"), Value: true}}
	}
	if len(step.Choices) == 0 {
		return func() any { return nil }
	}
	chosen, options := 0, make([]w.Option[int], len(step.Choices))
	for i, choice := range step.Choices {
		options[i] = w.Option[int]{Value: i, Label: choice.Label}
	}
	l.body.Add(w.Select(i18n.T("login.answer"), options, 0, func(i int) { chosen = i }))
	return func() any { return step.Choices[chosen].Value }
}
