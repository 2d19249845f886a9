package kit

import (
	"context"
	"reflect"

	"fyne.io/fyne/v2"

	"clawx/host/api"
	"clawx/ui/i18n"
	"clawx/ui/loop"
	"clawx/ui/theme"
	w "clawx/ui/widgets"
)

// Form has fields that an error can name, and a submission that may first need a place for its secret.
type Form struct {
	*w.Box
	Fields map[api.Field]*w.Field
	// Outcome shows the work under way, or a failure that belongs to no field.
	Outcome *w.Box
	// Button submits, and is off while that is under way.
	Button  *w.Pressable
	secrets api.Secrets
	// first gets the keyboard, and blamed has the last submission's error.
	first, blamed *w.Field
}

// NewForm returns an empty form. secrets may be nil if it saves none.
func NewForm(secrets api.Secrets) *Form {
	f := &Form{Box: w.Column(14), Fields: map[api.Field]*w.Field{}, secrets: secrets, Outcome: w.Column(0)}
	f.Outcome.Hide()
	return f
}

// Field returns an input that keeps value up to date, and submits on Enter.
func (f *Form) Field(id api.Field, label, placeholder string, value *string) *w.Field {
	return f.bind(id, w.NewField(label, *value, placeholder), value)
}

// Area is Field for many lines.
func (f *Form) Area(id api.Field, label, placeholder string, value *string) *w.Field {
	return f.bind(id, w.NewAreaField(label, *value, placeholder, w.Body(theme.Colors().Text), 66, 176), value)
}

func (f *Form) bind(id api.Field, field *w.Field, value *string) *w.Field {
	field.OnChanged = func() { *value = field.Text() }
	field.OnSubmit = func() { f.Button.Tapped(nil) }
	if f.Fields[id] = field; f.first == nil {
		f.first = field
	}
	return field
}

// Suggest adds a button to a field that offers values for it. ask is called on the ui goroutine,
// and what it returns in the background.
func Suggest(field *w.Field, name, none string, ask func() func(context.Context) ([]w.Option[string], error)) {
	var button *w.Pressable
	button = w.IconButton("chevron-down", name, 32, func() {
		button.Disable()
		loop.Go(ask(), func(options []w.Option[string], err error) {
			button.Enable()
			switch {
			case !w.Showing(field):
			case err != nil:
				field.SetNote(none + "\n" + i18n.Error(err))
			case len(options) == 0:
				field.SetNote(none)
			default:
				field.SetNote("")
				w.ShowSearchMenu(i18n.T("page.search"), suggestions(field, options), w.Below(field))
			}
		})
	})
	field.AddButton(button)
}

func suggestions(field *w.Field, options []w.Option[string]) (items []w.Item) {
	for _, option := range options {
		items = append(items, w.Item{Label: option.Label, Checked: option.Value == field.Text(), Do: func() {
			field.Editor.SetText(option.Value)
			field.OnChanged()
		}})
	}
	return items
}

// Options returns values as their own labels.
func Options(values []string) (options []w.Option[string]) {
	for _, value := range values {
		options = append(options, w.Option[string]{Value: value, Label: value})
	}
	return options
}

// Edit describes the dialog around a form.
type Edit[T any] struct {
	Title string
	// Action labels the main button, and Done is the toast after it. Both default to saving.
	Action, Done string
	// Values returns a copy of what the form holds now.
	Values func() T
	Save   func(context.Context, T) error
	// After, if set, follows a success, unless the user has left the dialog by then.
	After func()
}

// Show opens f in a dialog, which asks before it lets unsaved edits go.
func (e Edit[T]) Show(f *Form) *w.Dialog {
	if e.Action == "" {
		e.Action = i18n.T("common.save")
	}
	if e.Done == "" {
		e.Done = i18n.T("common.saved")
	}
	opened := e.Values()
	dialog := f.Open(e.Title, func() bool { return !reflect.DeepEqual(opened, e.Values()) })
	f.Button = dialog.AddButton(e.Action, w.Primary, func() {
		values := e.Values()
		Submit(f, i18n.T("page.working"), func(ctx context.Context) (T, error) { return values, e.Save(ctx, values) }, func(T) {
			stayed := w.Showing(f.Box)
			dialog.Close()
			if w.Toast(e.Done); stayed && e.After != nil {
				e.After()
			}
		})
	})
	if f.first != nil {
		f.first.Focus()
	}
	return dialog
}

// Open shows f in a dialog with a Cancel button. The caller adds Button.
func (f *Form) Open(title string, edited func() bool) *w.Dialog {
	dialog := w.ShowDialog(title, 600, w.Column(14, f.Box, f.Outcome))
	dialog.OnEscape = func() {
		if f.Button.Disabled() || !edited() {
			dialog.Close()
		} else {
			w.Ask(i18n.T("page.discardTitle"), i18n.T("page.discardMessage"), i18n.T("page.discard"), dialog.Close)
		}
	}
	dialog.AddButton(i18n.T("common.cancel"), w.Outlined, dialog.OnEscape)
	return dialog
}

// Submit runs save, showing progress meanwhile, and calls done if it succeeds.
func Submit[T any](f *Form, progress string, save func(context.Context) (T, error), done func(T)) {
	if f.Button.Disable(); f.blamed != nil {
		f.blamed.SetNote("")
	}
	f.report(Busy(progress))
	loop.Go(save, func(saved T, err error) {
		f.Button.Enable()
		ShowOnly(f.Outcome)
		switch failure := api.AsError(err); {
		case failure == nil:
			done(saved)
		case !w.Showing(f.Box):
			w.ToastError(err)
		case failure.Code == api.CodeSecretStoreNeeded:
			chooseSecretStore(f.secrets, func() { Submit(f, progress, save, done) })
		case f.Fields[failure.Field] != nil && w.Showing(f.Fields[failure.Field]):
			f.blamed = f.Fields[failure.Field]
			f.blamed.SetError(i18n.Error(err))
		default:
			f.report(w.Problem(i18n.Error(err)))
		}
	})
}

// Busy returns a spinner with a few words.
func Busy(what string) *w.Box {
	return w.Row(8, w.Spinner(14, theme.Colors().Muted), w.Shrink(Facts(what)))
}

func (f *Form) report(what fyne.CanvasObject) {
	ShowOnly(f.Outcome, what)
	w.Reveal(f.Outcome)
}

// chooseSecretStore asks where keys go on a computer with no keychain.
func chooseSecretStore(secrets api.Secrets, then func()) {
	c := theme.Colors()
	body := w.Column(10, w.Wrapped(i18n.T("store.explanation"), w.Body(c.Muted)))
	dialog := w.ShowDialog(i18n.T("store.title"), 512, body)
	offer := func(store api.SecretStore, icon theme.Icon, title, detail string) {
		var card *w.Pressable
		card = OptionCard(w.Icon(icon, 18, c.Text), title, detail, false, func() {
			dialog.Run(card, func(ctx context.Context) error { return secrets.Choose(ctx, store) }, then)
		})
		body.Add(card)
	}
	offer(api.StoreFile, "file-text", i18n.T("store.file"), i18n.T("store.fileDetail"))
	offer(api.StoreMemory, "clock", i18n.T("store.memory"), i18n.T("store.memoryDetail"))
	offer(api.StoreKeychain, "key-round", i18n.T("store.keychain"), i18n.T("store.keychainDetail"))
	w.Focus(dialog.AddCancel())
}
