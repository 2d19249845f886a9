package providers

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"clawx/config"
	"clawx/host/api"
)

// defaultModel returns the account and the model that agents use unless they name their own.
func defaultModel(doc config.Doc) (accountID, model string) {
	reference := cmp.Or(doc.String("agents", "defaults", "model"), doc.String("agents", "defaults", "model", "primary"))
	// A name without an account is an alias.
	aliased := doc.Object("agents", "defaults", "models")
	for _, full := range aliased.Keys() {
		if reference != "" && aliased.String(full, "alias") == reference {
			reference = full
		}
	}
	if accountID, model, ok := strings.Cut(reference, "/"); ok {
		return accountID, model
	}
	return "", ""
}

func setDefaultModel(doc config.Doc, accountID, model string) {
	if nowID, nowModel := defaultModel(doc); nowID != accountID || nowModel != model {
		doc.Set(accountID+"/"+model, "agents", "defaults", "model", "primary")
	}
}

// SetDefault implements api.Providers.
func (s *Service) SetDefault(ctx context.Context, accountID string) error {
	return s.write(ctx, func(ctx context.Context) error {
		// The account that loses the default keeps its fallbacks for the next time.
		var leaving string
		var was facts
		err := s.update(ctx, func(doc config.Doc, known map[string]facts) error {
			account := s.account(doc, accountID, known[accountID])
			if entry(doc, accountID) == nil && !account.Default && !account.SignedIn {
				return missing(accountID)
			}
			model := cmp.Or(account.Model, presetFor(accountID, account.PresetID).Model)
			if model == "" {
				return &api.Error{Kind: api.Validation, Code: api.CodeRequired, Field: api.FieldModel}
			}
			leaving, _ = defaultModel(doc)
			was = known[leaving]
			_, was.Fallbacks = doc.Model("agents", "defaults", "model")
			setDefaultModel(doc, accountID, model)
			setFallbacks(doc, account.Fallbacks)
			return nil
		})
		if err != nil || leaving == "" {
			return err
		}
		return s.remember(ctx, leaving, &was)
	})
}

func (s *Service) update(ctx context.Context, change func(config.Doc, map[string]facts) error) error {
	known, err := factsKey.Get(ctx, s.store)
	if err != nil {
		return err
	}
	return s.runtime.Config().Update(ctx, causeProvider, func(doc config.Doc) error { return change(doc, known) })
}

// Delete implements api.Providers.
func (s *Service) Delete(ctx context.Context, accountID string) error {
	return s.write(ctx, func(ctx context.Context) error {
		attached := s.attached()
		doc, known, err := s.read(ctx)
		// The Gateway no longer knows the provider once its entry has gone.
		if err == nil && (attached || known[accountID].SignedIn) {
			err = s.runtime.CallWriting(ctx, causeProvider, "models.authLogout", credential{Provider: accountID, AgentID: doc.AgentIDs()[0]}, nil)
		}
		if err != nil {
			return err
		}
		// The reference goes before the key: a Gateway that misses a key goes on using the old one.
		err = s.update(ctx, func(doc config.Doc, known map[string]facts) error {
			if defaultID, _ := defaultModel(doc); defaultID == accountID {
				s.promote(doc, known, accountID)
			}
			doc.Delete("models", "providers", accountID)
			dropReferences(doc.Object("agents"), accountID+"/", false)
			return nil
		})
		if attached || err != nil && !errors.Is(err, config.ErrNotApplied) {
			return err // the managed Gateway may have an account with the same id
		}
		return cmp.Or(s.runtime.Vault().Delete(ctx, keyID(accountID)), s.remember(ctx, accountID, nil), err)
	})
}

// promote gives the default to the best other account: one that can be used, then the latest saved.
func (s *Service) promote(doc config.Doc, known map[string]facts, leaving string) {
	others := slices.DeleteFunc(s.accounts(doc, known), func(a api.Account) bool { return a.ID == leaving || a.Model == "" })
	if len(others) == 0 {
		doc.Delete("agents", "defaults", "model", "primary")
		return
	}
	best := slices.MinFunc(others, func(a, b api.Account) int {
		return cmp.Or(trueFirst(a.HasKey, b.HasKey), known[b.ID].Updated.Compare(known[a.ID].Updated))
	})
	setDefaultModel(doc, best.ID, best.Model)
	if len(best.Fallbacks) > 0 {
		setFallbacks(doc, best.Fallbacks)
	}
}

// dropReferences removes the names of an account's models from everything that is about models:
// defaults, fallbacks, aliases and each agent's own choice.
func dropReferences(object config.Doc, prefix string, aboutModels bool) {
	for key, value := range object {
		about := aboutModels || strings.Contains(strings.ToLower(key), "model")
		refers := func(value any) bool {
			text, _ := value.(string)
			return about && strings.HasPrefix(text, prefix)
		}
		switch list := object.List(key); {
		case refers(key) || refers(value):
			delete(object, key)
		case list != nil:
			object[key] = slices.DeleteFunc(list, refers)
		default:
			dropReferences(object.Object(key), prefix, about)
		}
	}
}
