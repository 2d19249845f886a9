package providers

import (
	"slices"
	"strings"

	"clawx/config"
	"clawx/host/api"
	"clawx/host/form"
)

// lines reads a list of names that the form may have left alone, which gives nil.
func lines(field api.Field, typed *string) ([]string, error) {
	if typed == nil {
		return nil, nil
	}
	names := append([]string{}, form.List(*typed)...)
	for _, name := range names {
		if _, err := form.Line(field, name); err != nil {
			return nil, err
		}
	}
	return names, nil
}

// qualify gives each fallback its account. One that names none is a model of the account itself.
func qualify(fallbacks []string, accountID string, accounts []api.Account) {
	for i, name := range fallbacks {
		first, _, _ := strings.Cut(name, "/")
		switch at := slices.IndexFunc(accounts, func(a api.Account) bool { return a.ID == first }); {
		case at < 0:
			fallbacks[i] = accountID + "/" + name
		case first == name:
			fallbacks[i] = first + "/" + accounts[at].Model
		}
	}
}

func setFallbacks(doc config.Doc, fallbacks []string) {
	primary, were := doc.Model("agents", "defaults", "model")
	if !slices.Equal(were, fallbacks) {
		doc.Set(primary, "agents", "defaults", "model", "primary")
		doc.Set(append([]string{}, fallbacks...), "agents", "defaults", "model", "fallbacks")
	}
}

// applyModels gives a provider a row for each model that the request names, and keeps the rows that it has.
func (r request) applyModels(provider config.Doc) {
	wanted := append([]string{r.model}, r.moreModels...)
	for _, fallback := range r.fallbacks {
		if model, own := strings.CutPrefix(fallback, r.id+"/"); own {
			wanted = append(wanted, model)
		}
	}
	if r.moreModels != nil && provider.List("models") != nil {
		provider.Set(slices.DeleteFunc(provider.Objects("models"), func(row config.Doc) bool { return !slices.Contains(wanted, row.String("id")) }), "models")
	}
	for _, model := range wanted {
		if !slices.Contains(modelIDs(provider), model) {
			provider.Set(append(provider.List("models"), r.newRow(model)), "models")
		}
	}
}
