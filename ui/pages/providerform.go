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
	// lists is for the fields that only an edit has.
	found, lists *w.Box
}

// newProviderForm returns a form that keeps values up to date as the user types.
func newProviderForm(host api.Host, values *api.ProviderForm, maskedKey string) *providerForm {
	f := &providerForm{Form: kit.NewForm(host.Secrets), host: host, values: values, maskedKey: maskedKey, found: w.Column(8), lists: w.Column(0)}
	f.lists.Hide()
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
	if preset.TakesProtocol {
		return w.Icon("server", side, theme.Colors().Text)
	}
	return kit.Logo(preset.Logo, preset.Name, side)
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
	if preset.PlanURL != "" {
		f.Add(f.planSwitch(preset))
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
	f.Add(f.lists, f.Outcome)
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

// presetTiles returns a tile for each featured preset, and a menu of the others.
func (f *providerForm) presetTiles() fyne.CanvasObject {
	tiles, ink := w.Row(8), theme.Colors().Text
	tile := func(name string, mark fyne.CanvasObject, chosen bool, onPress func()) *w.Pressable {
		return w.NewPressable(name, kit.CardLook(chosen), w.Row(8, mark, w.Shrink(w.Text(name, w.Medium(13, ink)))).Along(w.Center).Pad(8, 0).Fix(0, 44), onPress)
	}
	var others []w.Item
	var more *w.Pressable
	offerOthers := func() { w.ShowSearchMenu(i18n.T("page.search"), others, w.BelowEnd(more)) }
	more = w.NewPressable(i18n.T("provider.more"), kit.CardLook(false), w.Centered(w.Icon("ellipsis", 18, ink)).Fix(44, 44), offerOthers)
	more.Tip = more.Name
	for _, preset := range f.host.Providers.Presets() {
		name, chosen := presetName(preset), preset.ID == f.values.PresetID
		choose := func() {
			if !chosen { // a key must not follow the user to another provider
				*f.values, f.maskedKey = blankForm(preset), ""
				f.build()
			}
			f.focusFirst()
		}
		if preset.Featured {
			tiles.Add(w.Grow(tile(name, presetLogo(preset, 18), chosen, choose)))
		} else if !preset.Retired {
			others = append(others, w.Item{Label: name, Checked: chosen, Do: choose})
		}
		if chosen && !preset.Featured {
			more = tile(name, presetLogo(preset, 18), true, offerOthers)
		}
	}
	if findPreset(f.host.Providers, f.values.PresetID).Featured {
		return tiles.Add(more)
	}
	return w.Column(8, tiles, more)
}

func (f *providerForm) planSwitch(preset api.Preset) fyne.CanvasObject {
	v := f.values
	return kit.Toggle("Code Plan", i18n.T("provider.planHint"), v.BaseURL == preset.PlanURL, func(on bool) {
		if v.BaseURL, v.Model = preset.BaseURL, preset.Model; on {
			v.BaseURL, v.Model = preset.PlanURL, preset.PlanModel
		}
		f.Fields[api.FieldBaseURL].Editor.SetText(v.BaseURL)
		f.Fields[api.FieldModel].Editor.SetText(v.Model)
	})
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
	makeKeyField(field, f.host.Runtime)
	if preset.KeyURL != "" {
		field.AddLink(i18n.T("provider.getKey"), func() {
			w.Try(func(ctx context.Context) error { return f.host.Desktop.OpenURL(ctx, preset.KeyURL) })
		})
	}
	return field
}

func (f *providerForm) modelField() *w.Field {
	field := f.Field(api.FieldModel, i18n.T("provider.model"), i18n.T("provider.modelHint"), &f.values.Model)
	kit.Suggest(field, i18n.T("provider.listModels"), i18n.T("provider.noModelList"), func() func(context.Context) ([]w.Option[string], error) {
		values := f.typed()
		return func(ctx context.Context) ([]w.Option[string], error) {
			models, err := f.host.Providers.Models(ctx, values)
			return kit.Options(models), err
		}
	})
	return field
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

// makeKeyField hides what is typed, and says so beforehand where the key will not be encrypted.
func makeKeyField(field *w.Field, runtime api.Runtime) {
	if field.MakeSecret(); runtime.Status().Gateway.Attached {
		field.SetNote(i18n.T("providers.key-on-gateway"))
	}
}
