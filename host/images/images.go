// Package images manages the endpoint with which agents make pictures.
package images

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/text/width"

	"clawx/acp/sessionkey"
	"clawx/config"
	"clawx/host/api"
	"clawx/host/form"
	"clawx/host/logging"
	"clawx/host/runtime"
)

const (
	cause          config.Cause = "settings"
	keyID                       = "image/key"
	defaultModel                = "gpt-image-2"
	defaultSeconds              = 180
	testTimeout                 = 90 * time.Second
)

var (
	providerPath = []string{"models", "providers", config.ImageProvider}
	modelPath    = []string{"agents", "defaults", "mediaModels", "image"}
)

// Service implements api.Images.
type Service struct {
	Runtime   *runtime.Service
	Providers api.Providers
}

// Get implements api.Images.
func (s Service) Get(ctx context.Context) (api.ImageForm, error) {
	doc, err := s.Runtime.ReadConfig(ctx)
	shown := api.ImageForm{Model: defaultModel, TimeoutSeconds: strconv.Itoa(defaultSeconds)}
	if doc.HasImageEndpoint() {
		provider := doc.Object(providerPath...)
		primary, _ := doc.Model(modelPath...)
		shown.BaseURL, shown.Private = provider.String("baseUrl"), provider.Get("request", "allowPrivateNetwork") == true
		if model, ours := strings.CutPrefix(primary, config.ImageProvider+"/"); ours {
			shown.Model = model
		}
		if ms, ok := doc.Object(modelPath...).Get("timeoutMs").(float64); ok {
			shown.TimeoutSeconds = fmt.Sprint(int(ms) / 1000)
		}
	}
	return shown, err
}

// Save implements api.Images.
func (s Service) Save(ctx context.Context, typed api.ImageForm) error {
	address, urlErr := s.Providers.NormalizeURL(strings.TrimSuffix(strings.TrimSpace(typed.BaseURL), "/images/generations"), api.OpenAICompletions)
	key, keyErr := form.Secret(api.FieldKey, typed.Key)
	model, modelErr := form.Line(api.FieldModel, typed.Model)
	if err := cmp.Or(urlErr, keyErr, modelErr); err != nil {
		return err
	}
	if strings.Contains(model, "/") {
		return &api.Error{Kind: api.Validation, Code: api.CodeBareModel, Field: api.FieldModel}
	}
	seconds, err := strconv.ParseInt(cmp.Or(strings.TrimSpace(width.Fold.String(typed.TimeoutSeconds)), strconv.Itoa(defaultSeconds)), 10, 20)
	if err != nil || seconds <= 0 {
		return &api.Error{Kind: api.Validation, Code: api.CodeBadTimeout, Field: api.FieldTimeout}
	}
	// An attached Gateway cannot ask this computer for a secret.
	var stored any = key
	secrets := map[string]string{}
	if logging.Hide(key); key != "" && !s.Runtime.Config().Attached() {
		stored, secrets[keyID] = config.Ref(keyID), key
	}
	return s.Runtime.ChangeWithSecrets(ctx, cause, secrets, func(doc config.Doc) error {
		if doc.Get(providerPath...) != nil && !doc.HasImageEndpoint() {
			return &api.Error{Kind: api.Unsupported, Code: api.CodeImageTaken}
		}
		doc.Fill(config.Doc{"models": []any{}}, providerPath...)
		provider := doc.Object(providerPath...)
		provider.Set(strings.TrimSuffix(address, "/v1")+"/v1", "baseUrl")
		if key != "" {
			provider.Set(stored, "apiKey")
		} else if provider.Get("apiKey") == nil {
			return form.Require(api.FieldKey, "")
		}
		if provider.Delete("request", "allowPrivateNetwork"); typed.Private {
			provider.Set(true, "request", "allowPrivateNetwork")
		}
		doc.Set(config.ImageProvider+"/"+cmp.Or(model, defaultModel), append(modelPath, "primary")...)
		doc.Set(seconds*1000, append(modelPath, "timeoutMs")...)
		return nil
	})
}

// Clear implements api.Images.
func (s Service) Clear(ctx context.Context) error {
	err := s.Runtime.Change(ctx, cause, func(doc config.Doc) error {
		if primary, _ := doc.Model(modelPath...); doc.HasImageEndpoint() {
			doc.Delete(providerPath...)
			if strings.HasPrefix(primary, config.ImageProvider+"/") {
				doc.Delete(modelPath...)
			}
		}
		return nil
	})
	if err != nil || s.Runtime.Config().Attached() {
		return err
	}
	return runtime.Failure(s.Runtime.Vault().Delete(ctx, keyID))
}

// Test implements api.Images. The tool only starts a task, which is then watched.
func (s Service) Test(ctx context.Context, agentID string) (time.Duration, error) {
	ctx, cancel := context.WithTimeout(ctx, testTimeout)
	defer cancel()
	began := time.Now()
	failure := func(detail string) (time.Duration, error) {
		return 0, &api.Error{Kind: api.Unsupported, Code: api.CodeImageFailed, Detail: logging.Redact(detail)}
	}
	call := struct {
		Name       string            `json:"name"`
		SessionKey string            `json:"sessionKey"`
		Args       map[string]string `json:"args"`
	}{"image_generate", sessionkey.For(agentID, "image-test"), map[string]string{
		"prompt": "A small blue circle, drawn at " + began.Format(time.TimeOnly), "size": "1024x1024", // the tool skips a repeated prompt
	}}
	var started struct {
		OK     bool
		Error  struct{ Message string }
		Output struct {
			Details struct{ TaskID string }
		}
	}
	if err := s.Runtime.Ask(ctx, "tools.invoke", call, &started); err != nil {
		return 0, err
	} else if !started.OK {
		return failure(started.Error.Message)
	}
	for id := started.Output.Details.TaskID; id != ""; time.Sleep(300 * time.Millisecond) {
		var now struct {
			Task struct{ Status, Error string }
		}
		if err := s.Runtime.Ask(ctx, "tasks.get", map[string]string{"taskId": id}, &now); err != nil {
			return failure(err.Error())
		} else if now.Task.Status == "completed" {
			break
		} else if !slices.Contains([]string{"queued", "running"}, now.Task.Status) {
			return failure(cmp.Or(now.Task.Error, now.Task.Status))
		}
	}
	return time.Since(began), nil
}
