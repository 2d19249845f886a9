package pages

import (
	"context"
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"clawx/host/api"
	"clawx/ui/i18n"
	"clawx/ui/kit"
	"clawx/ui/loop"
	"clawx/ui/theme"
	w "clawx/ui/widgets"
)

// providerForm adds or edits an account.
type providerForm struct {
	*kit.Form
	host      api.Host
	values    *api.ProviderForm
	maskedKey string
	found     *w.Box
}

// newProviderForm returns a form that keeps values up to date as the user types.
func newProviderForm(host api.Host, values *api.ProviderForm, maskedKey string) *providerForm {
	f := &providerForm{Form: kit.NewForm(host.Secrets), host: host, values: values, maskedKey: maskedKey, found: w.Column(8)}
	f.found.Hide()
	if values.PresetID == "" {
		*values = blankForm(host.Providers.Presets()[0])
	}
	f.build()
	if values.AccountID == "" {
		loop.Go(func(ctx context.Context) ([]api.Finding, error) { return host.Providers.Discover(ctx), nil },
			func(findings []api.Finding, _ error) { f.offer(findings) })
	}
	return f
}

func blankForm(preset api.Preset) api.ProviderForm {
	return api.ProviderForm{PresetID: preset.ID, BaseURL: preset.BaseURL, Protocol: preset.Protocol, Model: preset.Model}
}

func findPreset(providers api.Providers, id string) api.Preset {
	presets := providers.Presets()
	return presets[max(0, slices.IndexFunc(presets, func(p api.Preset) bool { return p.ID == id }))]
}

func presetName(preset api.Preset) string {
	if preset.TakesProtocol {
		return i18n.T("provider.custom")
	}
	return preset.Name
}

// presetLogo returns a provider's mark, or its initial where we have none.
func presetLogo(preset api.Preset, side float32) fyne.CanvasObject {
	ink := theme.Colors().Text
	switch {
	case preset.TakesProtocol:
		return w.Icon("server", side, ink)
	case preset.ID == "anthropic", preset.ID == "ollama":
		return w.Icon(theme.Icon("logo-"+preset.ID), side, ink)
	}
	initial := w.Text(preset.Name[:1], w.Semibold(side*.62, theme.Colors().Page))
	return w.Centered(initial).Fix(side, side).Fill(ink, side/4)
}

func (f *providerForm) offer(findings []api.Finding) {
	c := theme.Colors()
	var rows []fyne.CanvasObject
	for _, finding := range findings {
		preset := findPreset(f.host.Providers, finding.Form.PresetID)
		sentence := i18n.T("provider.foundServer", finding.Form.Name, finding.Form.BaseURL)
		if finding.Form.KeyVariable != "" {
			sentence = i18n.T("provider.foundKey", finding.Form.KeyVariable, finding.MaskedKey)
		}
		use := w.SmallButton(i18n.T("provider.use"), "", w.Outlined, func() {
			*f.values, f.maskedKey = finding.Form, finding.MaskedKey
			f.build()
			w.Focus(f.Fields[api.FieldModel].Editor)
		})
		rows = append(rows, w.Row(10, presetLogo(preset, 16), w.Grow(w.Text(sentence, w.Sans(13, c.Text))), use).
			Inset(6, 6, 6, 14).Fill(theme.Alpha(c.OK, .08), 14))
	}
	kit.ShowOnly(f.found, rows...)
}

func (f *providerForm) build() {
	v, preset := f.values, findPreset(f.host.Providers, f.values.PresetID)
	f.Fields = map[api.Field]*w.Field{}
	kit.ShowOnly(f.Outcome)
	f.Set(f.found)
	if v.AccountID == "" {
		f.Add(f.presetTiles())
	}
	if preset.TakesURL {
		f.Add(f.urlField())
	}
	if preset.TakesKey {
		f.Add(f.keyField(preset))
	}
	name := f.Field(api.FieldName, i18n.T("provider.name"), presetName(preset), &v.Name)
	f.Add(w.Row(12, w.Grow(f.modelField()), w.Grow(name)).Across(w.Start))
	if preset.TakesProtocol {
		agent := f.Field(api.FieldUserAgent, "User-Agent", i18n.T("common.optional"), &v.UserAgent)
		f.Add(w.Row(12, w.Grow(f.protocolField()), w.Grow(agent)).Across(w.Start))
	}
	f.Add(f.Outcome)
}

// focusFirst puts the caret in the first field.
func (f *providerForm) focusFirst() {
	for _, id := range []api.Field{api.FieldBaseURL, api.FieldKey} {
		if field := f.Fields[id]; field != nil {
			w.Focus(field.Editor)
			return
		}
	}
}

func (f *providerForm) presetTiles() fyne.CanvasObject {
	tiles := w.Row(8)
	for _, preset := range f.host.Providers.Presets() {
		name := presetName(preset)
		face := w.Row(8, presetLogo(preset, 18), w.Shrink(w.Text(name, w.Medium(13, theme.Colors().Text)))).
			Along(w.Center).Pad(8, 0).Fix(0, 44)
		tiles.Add(w.Grow(w.NewPressable(name, kit.CardLook(preset.ID == f.values.PresetID), face, func() {
			if preset.ID != f.values.PresetID { // a key must not follow the user to another provider
				*f.values, f.maskedKey = blankForm(preset), ""
				f.build()
			}
			f.focusFirst()
		})))
	}
	return tiles
}

func (f *providerForm) urlField() *w.Field {
	v := f.values
	field := f.Field(api.FieldBaseURL, i18n.T("provider.baseURL"), "https://api.example.com/v1", &v.BaseURL)
	field.OnBlur = func() {
		if clean, err := f.host.Providers.NormalizeURL(v.BaseURL, v.Protocol); err == nil && clean != v.BaseURL {
			v.BaseURL = clean
			field.Editor.SetText(clean)
		}
	}
	return field
}

func (f *providerForm) keyField(preset api.Preset) *w.Field {
	v, placeholder := f.values, ""
	switch {
	case v.KeyVariable != "":
		placeholder = i18n.T("provider.keyFromVariable", v.KeyVariable, f.maskedKey)
	case f.maskedKey != "":
		placeholder = i18n.T("common.keepSecret", f.maskedKey)
	case !preset.NeedsKey:
		placeholder = i18n.T("provider.keyOptional")
	}
	field := f.Field(api.FieldKey, i18n.T("provider.key"), placeholder, &v.Key)
	field.MakeSecret()
	if preset.KeyURL != "" {
		field.AddLink(i18n.T("provider.getKey"), func() {
			w.Try(func(ctx context.Context) error { return f.host.Desktop.OpenURL(ctx, preset.KeyURL) })
		})
	}
	return field
}

func (f *providerForm) modelField() *w.Field {
	field := f.Field(api.FieldModel, i18n.T("provider.model"), i18n.T("provider.modelHint"), &f.values.Model)
	var browse *w.Pressable
	browse = w.IconButton("chevron-down", i18n.T("provider.listModels"), 32, func() {
		browse.Disable()
		values := f.typed()
		loop.Go(func(ctx context.Context) ([]string, error) { return f.host.Providers.Models(ctx, values) }, func(models []string, err error) {
			browse.Enable()
			switch {
			case !w.Showing(field):
			case err != nil:
				field.SetNote(i18n.T("provider.noModelList") + "\n" + i18n.Error(err))
			case len(models) == 0:
				field.SetNote(i18n.T("provider.noModelList"))
			default:
				f.pickModel(field, models)
			}
		})
	})
	field.AddButton(browse)
	return field
}

func (f *providerForm) pickModel(field *w.Field, models []string) {
	field.SetNote("")
	var items []w.Item
	for _, id := range models {
		items = append(items, w.Item{Label: id, Checked: id == f.values.Model, Do: func() {
			f.values.Model = id
			field.Editor.SetText(id)
		}})
	}
	w.ShowSearchMenu(i18n.T("provider.searchModels"), items, w.Below(field))
}

func (f *providerForm) protocolField() fyne.CanvasObject {
	return w.Select(i18n.T("provider.protocol"), []w.Option[api.Protocol]{
		{Value: api.OpenAICompletions, Label: "OpenAI Chat Completions"},
		{Value: api.OpenAIResponses, Label: "OpenAI Responses"},
		{Value: api.AnthropicMessages, Label: "Anthropic Messages"},
	}, f.values.Protocol, func(protocol api.Protocol) { f.values.Protocol = protocol })
}

// typed returns the form to send. A typed key takes the place of one from the environment.
func (f *providerForm) typed() api.ProviderForm {
	values := *f.values
	if strings.TrimSpace(values.Key) != "" {
		values.KeyVariable = ""
	}
	return values
}

// save checks and stores the account.
func (f *providerForm) save(done func(api.Account)) {
	values := f.typed()
	kit.Submit(f.Form, i18n.T("provider.checking"),
		func(ctx context.Context) (api.Account, error) { return f.host.Providers.Save(ctx, values) },
		func(account api.Account) {
			if account.RateLimited {
				w.Toast(i18n.T("provider.rateLimited"))
			}
			done(account)
		})
}
