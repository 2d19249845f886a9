package providers

import (
	"cmp"
	"context"
	"errors"
	"time"

	"clawx/config"
	"clawx/host/api"
	"clawx/host/form"
	"clawx/host/runtime"
)

// writeTimeout bounds a write, with an unlock prompt of the keychain.
const writeTimeout = 5 * time.Minute

// Save implements api.Providers.
func (s *Service) Save(ctx context.Context, typed api.ProviderForm) (account api.Account, err error) {
	r, err := s.interpret(ctx, typed)
	if err == nil {
		err = form.Require(api.FieldModel, r.model)
	}
	var rateLimited bool
	if err == nil {
		rateLimited, err = r.check(ctx)
	}
	if err != nil {
		return account, runtime.Explain(err)
	}
	known := facts{Preset: r.preset.ID, Name: r.name, Model: r.model, UserAgent: r.userAgent, Updated: time.Now(), SignedIn: r.signedIn}
	err = s.write(ctx, func(ctx context.Context) error {
		before, err := factsKey.Get(ctx, s.store)
		if err != nil {
			return err
		}
		if known.Fallbacks = r.fallbacks; r.fallbacks == nil {
			known.Fallbacks = before[r.id].Fallbacks
		}
		doc, err := s.storeEntry(ctx, r)
		if err != nil && !errors.Is(err, config.ErrNotApplied) {
			return err
		}
		account = s.account(doc, r.id, known)
		account.RateLimited = rateLimited
		return cmp.Or(s.remember(ctx, r.id, &known), err)
	})
	return account, err
}

// write runs one change to the accounts. Once begun it outlasts its caller, so that leaving a page
// cannot leave half an account.
func (s *Service) write(ctx context.Context, change func(context.Context) error) error {
	s.writing.Lock()
	defer s.writing.Unlock()
	if err := ctx.Err(); err != nil {
		return runtime.Failure(err)
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), writeTimeout)
	defer cancel()
	defer s.publish(api.ProvidersChanged{})
	err := change(ctx)
	return runtime.Failure(cmp.Or(err, s.runtime.ReloadSecrets(ctx)))
}

// storeEntry stores the key and the entry, and returns the config that it wrote.
func (s *Service) storeEntry(ctx context.Context, r request) (written config.Doc, err error) {
	attached, vault := s.attached(), s.runtime.Vault()
	previous := vault.Get(keyID(r.id))
	// The key comes first, because the Gateway resolves a reference before it accepts one.
	if r.newKey && !attached {
		if err := vault.Set(ctx, keyID(r.id), r.key); err != nil {
			return nil, err
		}
	}
	err = s.runtime.Config().Update(ctx, causeProvider, func(doc config.Doc) error {
		written = doc
		return r.apply(doc, attached)
	})
	switch failed := err != nil && !errors.Is(err, config.ErrNotApplied); {
	case !r.newKey:
	case attached && !failed:
		err = cmp.Or(s.runtime.Call(ctx, "models.authSetApiKey", credential{r.id, written.AgentIDs()[0], r.key}, nil), err)
	case !attached && failed && previous == "":
		err = cmp.Or(err, vault.Delete(ctx, keyID(r.id)))
	case !attached && failed:
		err = cmp.Or(err, vault.Set(ctx, keyID(r.id), previous))
	}
	return written, err
}

// credential addresses a key that an attached Gateway keeps.
type credential struct {
	Provider string `json:"provider"`
	AgentID  string `json:"agentId"`
	APIKey   string `json:"apiKey,omitempty"`
}

// apply writes the request into the config, and leaves what the form does not show as it is.
func (r request) apply(doc config.Doc, attached bool) error {
	defaultID, _ := defaultModel(doc)
	if entry(doc, r.id) == nil && !r.signedIn {
		if r.editing && defaultID != r.id {
			return missing(r.id)
		}
		doc.Set(config.Doc{}, "models", "providers", r.id)
	}
	provider := entry(doc, r.id)
	switch {
	case r.newKey && attached:
		provider.Delete("apiKey") // it would outrank the key that the Gateway is about to store
	case r.newKey:
		provider.Set(config.Ref(keyID(r.id)), "apiKey")
	case !r.editing:
		provider.Fill(config.NoKey, "apiKey")
	}
	if defaultID == "" || defaultID == r.id {
		setDefaultModel(doc, r.id, r.model)
		if r.fallbacks != nil {
			setFallbacks(doc, r.fallbacks)
		}
	}
	if r.preset.BuiltIn || r.signedIn {
		return nil
	}

	provider.Set(r.baseURL, "baseUrl")
	provider.Set(r.protocol, "api")
	if r.preset.ID == openAIID {
		// Left to choose, OpenClaw may hand the turn to Codex, which has its own rules for approvals.
		provider.Fill("openclaw", "agentRuntime", "id")
	}
	if r.userAgent != "" {
		provider.Set(r.userAgent, "headers", "User-Agent")
	} else if r.hadUserAgent {
		provider.Delete("headers", "User-Agent")
	}
	r.applyModels(provider)
	for _, row := range provider.Objects("models") {
		if r.protocol == api.AnthropicMessages {
			row.Fill(anthropicMaxTokens, "maxTokens")
		}
	}
	return nil
}

type modelRow struct {
	ID            string   `json:"id"`
	Name          string   `json:"name"`
	ContextWindow int      `json:"contextWindow,omitempty"`
	Input         []string `json:"input,omitempty"`
	Reasoning     bool     `json:"reasoning,omitempty"`
}

func (r request) newRow(model string) modelRow {
	row := modelRow{ID: model, Name: model}
	if r.preset.ID == openAIID {
		return row // OpenClaw's catalogue knows better
	}
	context, vision := traits(model)
	row.ContextWindow, row.Input = context, []string{"text"}
	row.Reasoning = mayThink(model, r.protocol)
	if r.preset.ID == ollamaID {
		row.ContextWindow = min(context, ollamaContext)
	}
	if vision {
		row.Input = append(row.Input, "image")
	}
	return row
}

func modelIDs(provider config.Doc) (ids []string) {
	for _, row := range provider.Objects("models") {
		ids = append(ids, row.String("id"))
	}
	return ids
}
