package providers

import (
	"cmp"
	"context"
	"net/url"
	"os"
	"slices"
	"strings"

	"clawx/config"
	"clawx/host/api"
	"clawx/host/form"
	"clawx/host/logging"
)

// request is a form that has been cleaned and completed.
type request struct {
	id, name, model string
	preset          api.Preset
	editing         bool
	server
	// newKey is false when key is the stored one, or there is none.
	newKey bool
	// hiddenKey is true when the account has a key that only the Gateway can read.
	hiddenKey bool
	// hadUserAgent is true when the form showed one, so that a blank means "remove it".
	hadUserAgent bool
	signedIn     bool
	// moreModels and fallbacks are nil where the form has left them alone.
	moreModels, fallbacks []string
}

// server is all that it takes to talk to a provider.
type server struct {
	baseURL, key, userAgent string
	protocol                api.Protocol
}

var protocols = []api.Protocol{api.OpenAICompletions, api.OpenAIResponses, api.AnthropicMessages, api.Gemini}

// endpoints are the last parts of the addresses that providers print in their examples.
var endpoints = []string{"/chat/completions", "/completions", "/responses", "/messages", "/models"}

// NormalizeURL implements api.Providers.
func (s *Service) NormalizeURL(raw string, _ api.Protocol) (string, error) {
	text, err := form.Address(api.FieldBaseURL, raw)
	if err != nil {
		return "", err
	}
	// The address is stored in the open, so it must not carry a password or a key.
	address, err := url.Parse(text)
	if err != nil || address.Scheme != "http" && address.Scheme != "https" || address.Hostname() == "" || address.User != nil || address.RawQuery != "" {
		return "", &api.Error{Kind: api.Validation, Code: api.CodeBadURL, Field: api.FieldBaseURL}
	}
	path := strings.TrimRight(address.EscapedPath(), "/")
	for _, endpoint := range endpoints {
		if strings.HasSuffix(strings.ToLower(path), endpoint) {
			path = strings.TrimRight(path[:len(path)-len(endpoint)], "/")
			break
		}
	}
	return address.Scheme + "://" + strings.ToLower(address.Host) + path, nil
}

// interpret fills what the form leaves out from the account as it is, then from the preset.
func (s *Service) interpret(ctx context.Context, typed api.ProviderForm) (r request, err error) {
	doc, known, err := s.read(ctx)
	if err != nil {
		return r, err
	}
	if r.id, r.editing = typed.AccountID, typed.AccountID != ""; r.editing {
		if !slices.ContainsFunc(s.accounts(doc, known), func(a api.Account) bool { return a.ID == r.id }) {
			return r, missing(r.id)
		}
		r.preset = presetFor(r.id, known[r.id].Preset)
	} else if preset, ok := findPreset(typed.PresetID); ok {
		r.preset, r.id = preset, newAccountID(preset)
		if other := presetFor(r.id, known[r.id].Preset); entry(doc, r.id) != nil && other.ID != preset.ID {
			return r, &api.Error{Kind: api.Validation, Code: api.CodeOtherRegion, Detail: other.Name}
		}
	} else {
		return r, &api.Error{Kind: api.Validation, Detail: "there is no provider preset " + typed.PresetID}
	}
	now := s.account(doc, r.id, facts{Preset: r.preset.ID, Model: known[r.id].Model, UserAgent: known[r.id].UserAgent, SignedIn: known[r.id].SignedIn})

	var nameErr, modelErr, agentErr, urlErr, moreErr, fallbackErr error
	r.signedIn = r.editing && now.SignedIn
	r.moreModels, moreErr = lines(api.FieldMoreModels, typed.MoreModels)
	r.fallbacks, fallbackErr = lines(api.FieldFallbacks, typed.Fallbacks)
	qualify(r.fallbacks, r.id, s.accounts(doc, known))
	r.server = server{baseURL: now.BaseURL, protocol: now.Protocol, userAgent: now.UserAgent}
	r.hadUserAgent = now.UserAgent != ""
	r.name, nameErr = form.Line(api.FieldName, typed.Name)
	r.model, modelErr = form.Line(api.FieldModel, typed.Model)
	if r.preset.TakesProtocol {
		r.protocol = cmp.Or(typed.Protocol, r.protocol)
		r.userAgent, agentErr = form.Header(api.FieldUserAgent, typed.UserAgent)
	}
	if r.preset.TakesURL && !r.signedIn {
		r.baseURL, urlErr = s.NormalizeURL(cmp.Or(strings.TrimSpace(typed.BaseURL), r.baseURL), r.protocol)
	}
	if err := cmp.Or(nameErr, urlErr, s.findKey(ctx, &r, typed, entry(doc, r.id)), agentErr, modelErr, moreErr, fallbackErr); err != nil {
		return r, err
	}
	if !slices.Contains(protocols, r.protocol) {
		return r, &api.Error{Kind: api.Unsupported, Detail: "ClawX cannot check a provider with the protocol " + string(r.protocol)}
	}
	r.model = cmp.Or(r.model, now.Model, r.preset.Model)
	r.name = cmp.Or(r.name, known[r.id].Name, r.defaultName())
	return r, nil
}

func (r request) defaultName() string {
	if address, err := url.Parse(r.baseURL); err == nil && r.preset.ID == customID {
		return address.Host
	}
	return r.preset.Name
}

func (s *Service) findKey(ctx context.Context, r *request, typed api.ProviderForm, written config.Doc) (err error) {
	if strings.TrimSpace(typed.Key) == "" && typed.KeyVariable != "" && typed.KeyVariable == keyVariables[r.preset.ID] {
		typed.Key = os.Getenv(typed.KeyVariable)
	}
	if r.key, err = form.Secret(api.FieldKey, typed.Key); err != nil {
		return err
	}
	switch r.newKey = r.key != ""; {
	case r.newKey:
	case s.attached():
		r.hiddenKey = r.editing
	case written.IsRef("apiKey"):
		// A key that the store has lost must be typed again.
		r.key = s.runtime.Vault().Get(keyID(r.id))
		return form.Require(api.FieldKey, r.key)
	case r.editing:
		// The file has what a running Gateway redacts.
		doc, _ := s.runtime.Config().ReadManaged(ctx)
		if literal := entry(doc, r.id).String("apiKey"); !strings.Contains(literal, "${") {
			r.key = literal
		}
		r.hiddenKey = r.key == ""
	}
	if r.key != config.NoKey {
		logging.Hide(r.key)
	}
	if r.preset.NeedsKey && !r.hiddenKey {
		return form.Require(api.FieldKey, r.key)
	}
	return nil
}
