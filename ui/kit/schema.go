package kit

import (
	"clawx/host/api"
	"clawx/ui/i18n"
	w "clawx/ui/widgets"
)

// Generate returns inputs for fields that a schema describes, with the advanced ones folded away,
// and a function that reads what they hold. A label, a help text or a choice that the catalogue
// has under "field.<key>" is shown in the user's language.
func (f *Form) Generate(fields []api.FormField) (inputs *w.Box, values func() map[string]string) {
	typed, inputs := make([]string, len(fields)), w.Column(14)
	var folded []int
	for i, field := range fields {
		if typed[i] = field.Value; field.Advanced {
			folded = append(folded, i)
		} else {
			inputs.Add(f.input(field, &typed[i]))
		}
	}
	if len(folded) > 0 {
		more := w.Column(14)
		more.Hide()
		inputs.Add(w.Row(0, w.SmallButton(i18n.T("page.advanced"), "chevrons-up-down", w.Quiet, func() {
			for _, i := range folded {
				more.Add(f.input(fields[i], &typed[i]))
			}
			folded = nil
			w.SetVisible(more, !more.Visible())
		})), more)
	}
	return inputs, func() map[string]string {
		all := map[string]string{}
		for i, field := range fields {
			all[field.Key] = typed[i]
		}
		return all
	}
}

// Known returns the catalogue's string for a key that it may lack.
func Known(key, otherwise string) string {
	if i18n.Has(key) {
		return i18n.T(key)
	}
	return otherwise
}

func (f *Form) input(field api.FormField, value *string) *w.Box {
	key := "field." + field.Key
	label, help := Known(key, field.Label), Known(key+".help", field.Help)
	if field.Exposed {
		help = i18n.T("page.exposed") + " " + help
	}
	column := w.Column(6)
	switch field.Kind {
	case api.KindChoice:
		word := func(choice string) string { return Known(key+"."+choice, Known("field.choice."+choice, choice)) }
		options := []w.Option[string]{{Label: i18n.T("models.default")}}
		if field.Default != "" {
			options[0].Label += " (" + word(field.Default) + ")"
		}
		for _, choice := range field.Choices {
			options = append(options, w.Option[string]{Value: choice, Label: word(choice)})
		}
		column.Add(w.Select(label, options, *value, func(choice string) { *value = choice }))
	case api.KindSecret:
		keep := ""
		if field.Stored {
			keep = i18n.T("common.keepSecret", "••••••••")
		}
		input := f.Field(api.Field(field.Key), label, keep, value)
		input.MakeSecret()
		column.Add(input)
	case api.KindJSON:
		column.Add(f.Field(api.Field(field.Key), label, "JSON", value))
	default:
		column.Add(f.Field(api.Field(field.Key), label, field.Default, value))
	}
	if help != "" {
		column.Add(Note(help))
	}
	return column
}
