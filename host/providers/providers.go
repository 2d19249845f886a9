// Package providers manages model provider accounts.
//
// An account is in three places: its entry in OpenClaw's config, which decides that it exists;
// its key in the vault; and its name and preset in the app's database.
package providers

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"clawx/config"
	"clawx/config/secrets"
	"clawx/config/store"
	"clawx/host/api"
	"clawx/host/runtime"
)

const causeProvider config.Cause = "provider"

// Runtime is what the service needs of *runtime.Service.
type Runtime interface {
	Status() api.RuntimeStatus
	Config() *config.Coordinator
	Vault() *secrets.Vault
	ReloadSecrets(ctx context.Context) error
	Call(ctx context.Context, method string, params, result any) error
	CallWriting(ctx context.Context, cause config.Cause, method string, params, result any) error
}

// Service implements api.Providers and api.Secrets.
type Service struct {
	runtime Runtime
	store   *store.Store
	publish func(api.Event)
	// localServers is where Discover looks.
	localServers []api.ProviderForm
	// writing keeps the three places of an account in step.
	writing sync.Mutex
}

var (
	_ api.Providers = (*Service)(nil)
	_ api.Secrets   = (*Service)(nil)
)

// New returns the service. It has nothing to start or to close.
func New(rt Runtime, db *store.Store, publish func(api.Event)) *Service {
	return &Service{runtime: rt, store: db, publish: publish, localServers: usualServers}
}

// facts is what the config has no place for.
type facts struct {
	Preset  string    `json:"preset"`
	Name    string    `json:"name"`
	Model   string    `json:"model"`
	Updated time.Time `json:"updated"`
	// UserAgent is in the config too, but a running Gateway redacts every header.
	UserAgent string `json:"userAgent,omitempty"`
	// Fallbacks are in the config only while the account is the default.
	Fallbacks []string `json:"fallbacks,omitempty"`
	SignedIn  bool     `json:"signedIn,omitempty"`
}

const factsKey store.Setting[map[string]facts] = "accounts"

func keyID(accountID string) string { return "provider/" + accountID }

func entry(doc config.Doc, accountID string) config.Doc {
	return doc.Object("models", "providers", accountID)
}

// Accounts implements api.Providers.
func (s *Service) Accounts(ctx context.Context) ([]api.Account, error) {
	doc, known, err := s.read(ctx)
	return s.accounts(doc, known), runtime.Failure(err)
}

func (s *Service) read(ctx context.Context) (config.Doc, map[string]facts, error) {
	known, err := factsKey.Get(ctx, s.store)
	if err != nil {
		return nil, nil, err
	}
	doc, err := s.runtime.Config().Read(ctx)
	return doc, known, err
}

// accounts lists the default first, and the rest by name.
func (s *Service) accounts(doc config.Doc, known map[string]facts) []api.Account {
	ids := slices.DeleteFunc(doc.Object("models", "providers").Keys(), func(id string) bool { return id == config.ImageProvider && doc.HasImageEndpoint() })
	// A built-in provider that was signed in to elsewhere has no entry.
	if id, _ := defaultModel(doc); id != "" && !slices.Contains(ids, id) {
		ids = append(ids, id)
	}
	for id := range known {
		if known[id].SignedIn && !s.attached() && !slices.Contains(ids, id) {
			ids = append(ids, id)
		}
	}
	var accounts []api.Account
	for _, id := range ids {
		accounts = append(accounts, s.account(doc, id, known[id]))
	}
	slices.SortStableFunc(accounts, func(a, b api.Account) int {
		return cmp.Or(trueFirst(a.Default, b.Default), strings.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name)))
	})
	return accounts
}

func (s *Service) account(doc config.Doc, id string, known facts) api.Account {
	written, preset := entry(doc, id), presetFor(id, known.Preset)
	account := api.Account{
		ID: id, PresetID: preset.ID, Name: cmp.Or(known.Name, id),
		BaseURL:      cmp.Or(written.String("baseUrl"), preset.BaseURL),
		Protocol:     cmp.Or(api.Protocol(written.String("api")), preset.Protocol),
		UserAgent:    written.String("headers", "User-Agent"),
		Model:        known.Model,
		Models:       modelIDs(written),
		Fallbacks:    known.Fallbacks,
		SignedIn:     known.SignedIn && written.Get("apiKey") == nil,
		HasKey:       true, // any key but ours is the Gateway's to find
		KeyOnGateway: s.attached(),
	}
	if account.UserAgent == config.Redacted {
		account.UserAgent = known.UserAgent
	}
	if defaultID, model := defaultModel(doc); defaultID == id {
		account.Default, account.Model = true, model
		_, account.Fallbacks = doc.Model("agents", "defaults", "model")
	} else if rows := modelIDs(written); len(rows) > 0 && !slices.Contains(rows, account.Model) {
		account.Model = rows[0]
	}
	if written.IsRef("apiKey") && !account.KeyOnGateway {
		vault := s.runtime.Vault()
		if key := vault.Get(keyID(id)); key != "" {
			account.MaskedKey = secrets.Mask(key)
		} else {
			account.HasKey = vault.Loading()
		}
	} else if !account.SignedIn && (account.KeyOnGateway || written.Get("apiKey") != nil) {
		account.MaskedKey = secrets.Mask("") // the Gateway does not tell even its ends
	}
	return account
}

func (s *Service) attached() bool { return s.runtime.Config().Attached() }

func trueFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}

// remember stores the facts of an account, or for nil drops them and the fallbacks to it.
func (s *Service) remember(ctx context.Context, id string, changed *facts) error {
	known, err := factsKey.Get(ctx, s.store)
	if err != nil {
		return err
	}
	all := map[string]facts{}
	for other, f := range known {
		f.Fallbacks = slices.DeleteFunc(f.Fallbacks, func(model string) bool { return changed == nil && strings.HasPrefix(model, id+"/") })
		all[other] = f
	}
	if delete(all, id); changed != nil {
		all[id] = *changed
	}
	return factsKey.Set(ctx, s.store, all)
}

func missing(accountID string) error {
	return &api.Error{Kind: api.Validation, Code: api.CodeAccountMissing, Detail: accountID}
}

// Store implements api.Secrets.
func (s *Service) Store() api.SecretStore { return api.SecretStore(s.runtime.Vault().Kind()) }

// Choose implements api.Secrets.
func (s *Service) Choose(ctx context.Context, store api.SecretStore) error {
	return runtime.Failure(s.runtime.Vault().Choose(ctx, secrets.Kind(store)))
}
