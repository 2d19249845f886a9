package providers

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"clawx/config/secrets"
	"clawx/host/api"
	"clawx/host/form"
	"clawx/host/runtime"
)

const (
	listTimeout     = 15 * time.Second
	discoverTimeout = 2 * time.Second
)

// usualServers are the local model servers, each on the port that it takes by default.
var usualServers = []api.ProviderForm{
	{PresetID: ollamaID, Name: "Ollama", BaseURL: "http://127.0.0.1:11434/v1", Protocol: api.OpenAICompletions},
	{PresetID: customID, Name: "LM Studio", BaseURL: "http://127.0.0.1:1234/v1", Protocol: api.OpenAICompletions},
	{PresetID: customID, Name: "llama.cpp", BaseURL: "http://127.0.0.1:8080/v1", Protocol: api.OpenAICompletions},
}

// keyVariables names where the key of a preset is commonly kept.
var keyVariables = map[string]string{anthropicID: "ANTHROPIC_API_KEY", openAIID: "OPENAI_API_KEY"}

// Discover implements api.Providers.
func (s *Service) Discover(ctx context.Context) []api.Finding {
	ctx, cancel := context.WithTimeout(ctx, discoverTimeout)
	defer cancel()
	// What this computer has on loopback is out of a remote Gateway's reach.
	var candidates []api.ProviderForm
	if !s.runtime.Status().Gateway.Remote {
		candidates = s.localServers
	}
	findings := make([]api.Finding, len(candidates))
	var asking sync.WaitGroup
	for i, candidate := range candidates {
		asking.Go(func() {
			models, _ := server{baseURL: candidate.BaseURL, protocol: candidate.Protocol}.models(ctx)
			if chat := slices.IndexFunc(models, func(id string) bool { return !strings.Contains(id, "embed") }); chat >= 0 {
				candidate.Model = models[chat]
				findings[i] = api.Finding{Form: candidate, Models: models}
			}
		})
	}
	asking.Wait()
	findings = slices.DeleteFunc(findings, func(f api.Finding) bool { return f.Models == nil })

	for _, preset := range presets {
		variable := keyVariables[preset.ID]
		if key, _ := form.Secret(api.FieldKey, os.Getenv(variable)); key != "" {
			findings = append(findings, api.Finding{MaskedKey: secrets.Mask(key), Form: api.ProviderForm{
				PresetID: preset.ID, Name: preset.Name, KeyVariable: variable, BaseURL: preset.BaseURL, Protocol: preset.Protocol, Model: preset.Model,
			}})
		}
	}
	return findings
}

// Models implements api.Providers.
func (s *Service) Models(ctx context.Context, typed api.ProviderForm) (models []string, err error) {
	ctx, cancel := context.WithTimeout(ctx, listTimeout)
	defer cancel()
	r, err := s.interpret(ctx, typed)
	if err == nil && (r.signedIn || r.protocol == api.Gemini) {
		return s.catalog(ctx, r.id)
	} else if err == nil {
		err = r.guessingVersion(func() (err error) {
			models, err = r.models(ctx)
			return err
		})
	}
	return models, runtime.Failure(err)
}

func (s server) models(ctx context.Context) ([]string, error) {
	response, err := s.send(ctx, http.MethodGet, "/models", nil)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	payload, err := io.ReadAll(io.LimitReader(response.Body, maxAnswer))
	if err != nil {
		return nil, unreachable(err)
	}
	var list struct{ Data []struct{ ID string } }
	if json.Unmarshal(payload, &list) != nil || len(list.Data) == 0 {
		return nil, readAnswer(response, payload).verdict()
	}
	var models []string
	for _, row := range list.Data {
		if id, _ := form.Line(api.FieldModel, row.ID); id != "" {
			models = append(models, id)
		}
	}
	slices.Sort(models)
	return slices.Compact(models), nil
}
