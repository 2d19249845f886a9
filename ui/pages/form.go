package pages

import (
	"context"

	"fyne.io/fyne/v2"

	"clawx/host/api"
	"clawx/ui/i18n"
	"clawx/ui/loop"
	"clawx/ui/theme"
	w "clawx/ui/widgets"
)

// form is what the forms share: fields that an error can name, and a submission that may first
// need a place for its secret.
type form struct {
	*w.Box
	secrets api.Secrets
	fields  map[api.Field]*w.Field
	// outcome shows the check under way, or a failure that belongs to no field.
	outcome *w.Box
	// button submits, and is off while that is under way. Its owner sets it.
	button *w.Pressable
}

func newForm(secrets api.Secrets) form {
	f := form{Box: w.Column(14), secrets: secrets, outcome: w.Column(0)}
	f.outcome.Hide()
	return f
}

// field returns an input that keeps value up to date, and submits on Enter.
func (f *form) field(id api.Field, label, placeholder string, value *string) *w.Field {
	field := w.NewField(label, *value, placeholder)
	field.OnChanged = func() { *value = field.Text() }
	field.OnSubmit = func() { f.button.Tapped(nil) }
	f.fields[id] = field
	return field
}

// submit runs save, showing progress meanwhile, and calls done if it succeeds.
func submit[T any](f *form, progress string, save func(context.Context) (T, error), done func(T)) {
	muted := theme.Colors().Muted
	f.button.Disable()
	f.report(w.Row(8, w.Spinner(14, muted), w.Shrink(w.Text(progress, w.Sans(13, muted)))))
	loop.Go(save, func(saved T, err error) {
		f.button.Enable()
		shownWhen(f.outcome)
		switch failure := api.AsError(err); {
		case failure == nil:
			done(saved)
		case !w.Showing(f.Box):
			w.ToastError(err)
		case failure.Code == api.CodeSecretStoreNeeded:
			chooseSecretStore(f.secrets, func() { submit(f, progress, save, done) })
		case f.fields[failure.Field] != nil:
			f.fields[failure.Field].SetError(i18n.Error(err))
		default:
			f.report(w.Problem(i18n.Error(err)))
		}
	})
}

func (f *form) report(what fyne.CanvasObject) {
	shownWhen(f.outcome, what)
	w.Reveal(f.outcome)
}

// chooseSecretStore asks where keys go on a computer with no keychain.
func chooseSecretStore(secrets api.Secrets, then func()) {
	c := theme.Colors()
	body := w.Column(10, w.Wrapped(i18n.T("store.explanation"), w.Body(c.Muted)))
	dialog := w.ShowDialog(i18n.T("store.title"), 512, body)
	offer := func(store api.SecretStore, icon theme.Icon, title, detail string) {
		var card *w.Pressable
		card = optionCard(w.Icon(icon, 18, c.Text), title, detail, false, func() {
			dialog.Run(card, func(ctx context.Context) error { return secrets.Choose(ctx, store) }, then)
		})
		body.Add(card)
	}
	offer(api.StoreFile, "file-text", i18n.T("store.file"), i18n.T("store.fileDetail"))
	offer(api.StoreMemory, "clock", i18n.T("store.memory"), i18n.T("store.memoryDetail"))
	offer(api.StoreKeychain, "key-round", i18n.T("store.keychain"), i18n.T("store.keychainDetail"))
	w.Focus(dialog.AddCancel())
}

// optionCard returns a wide control with a title and a sentence.
func optionCard(icon fyne.CanvasObject, title, detail string, chosen bool, onPress func()) *w.Pressable {
	c := theme.Colors()
	words := w.Column(1, w.Text(title, w.Medium(14, c.Text)), w.Wrapped(detail, w.Sans(12, c.Muted)))
	return w.NewPressable(title, cardLook(chosen), w.Row(12, w.Disc(36, icon), w.Grow(words)).Pad(14, 11), onPress)
}

func cardLook(chosen bool) w.Look {
	c := theme.Colors()
	if chosen {
		return w.Look{Rest: theme.Alpha(c.Primary, .07), Hover: theme.Alpha(c.Primary, .1), Border: c.Primary, Radius: 14}
	}
	return w.Look{Hover: c.Hover, Border: c.Hairline, Radius: 14}
}
