package providers

import (
	"cmp"
	"context"
	"crypto/rand"
	"sync"
	"time"

	"clawx/config"
	"clawx/host/api"
	"clawx/host/logging"
	"clawx/host/runtime"
)

// loginTimeout is how long a step may wait for the user to act in the browser.
const loginTimeout = 20 * time.Minute

// SignIn implements api.SignIn.
type SignIn struct {
	Accounts *Service
	// begun has the api.LoginOption of each session.
	begun sync.Map
}

// loginCall holds the parameters of the RPCs of a login.
type loginCall struct {
	SessionID  string      `json:"sessionId,omitempty"`
	AuthChoice string      `json:"authChoice,omitempty"`
	AgentID    string      `json:"agentId,omitempty"`
	Answer     loginAnswer `json:"answer,omitzero"`
}

type loginAnswer struct {
	StepID string `json:"stepId"`
	Value  any    `json:"value,omitempty"`
}

// asAgent makes a call in the name of the default agent, whose logins the others share.
func (l *SignIn) asAgent(ctx context.Context, method string, call loginCall, result any) error {
	doc, err := l.Accounts.runtime.Config().Read(ctx)
	if call.AgentID = doc.AgentIDs()[0]; err == nil {
		err = l.Accounts.runtime.Call(ctx, method, call, result)
	}
	return runtime.Failure(err)
}

// Options implements api.SignIn.
func (l *SignIn) Options(ctx context.Context) (options []api.LoginOption, err error) {
	var status struct {
		ProviderCapabilities []struct {
			Provider     string
			LoginOptions []api.LoginOption
		}
	}
	err = l.asAgent(ctx, "models.authStatus", loginCall{}, &status)
	for _, provider := range status.ProviderCapabilities {
		for _, option := range provider.LoginOptions {
			option.Provider = provider.Provider
			options = append(options, option)
		}
	}
	return options, err
}

// Begin implements api.SignIn.
func (l *SignIn) Begin(ctx context.Context, option api.LoginOption) (string, error) {
	session := rand.Text()
	l.begun.Store(session, option)
	return session, l.asAgent(ctx, "models.authLogin", loginCall{SessionID: session, AuthChoice: option.ID}, nil)
}

// Next implements api.SignIn.
func (l *SignIn) Next(ctx context.Context, session, stepID string, answer any) (api.LoginStep, error) {
	ctx, cancel := context.WithTimeout(ctx, loginTimeout)
	defer cancel()
	var next struct {
		Done          bool
		Status, Error string
		Step          struct {
			api.LoginStep
			Executor, ExternalURL string
			DeviceCode            struct{ Code string }
			Options               []api.LoginChoice
		}
	}
	if err := l.Accounts.runtime.Call(ctx, "wizard.next", loginCall{SessionID: session, Answer: loginAnswer{stepID, answer}}, &next); err != nil {
		return api.LoginStep{}, runtime.Failure(err)
	}
	if next.Done {
		option, begun := l.begun.LoadAndDelete(session)
		if next.Status != "done" || !begun {
			return api.LoginStep{}, &api.Error{Kind: api.Unsupported, Code: "login-failed", Detail: logging.Redact(cmp.Or(next.Error, next.Status))}
		}
		return api.LoginStep{Done: true}, l.adopt(ctx, option.(api.LoginOption))
	}
	step := next.Step.LoginStep
	step.URL, step.Code, step.Choices, step.Waiting = next.Step.ExternalURL, next.Step.DeviceCode.Code, next.Step.Options, next.Step.Executor == "gateway"
	return step, nil
}

// adopt makes an account of a login, which has no entry in the config.
func (l *SignIn) adopt(ctx context.Context, option api.LoginOption) error {
	s := l.Accounts
	known := facts{Name: option.Label, SignedIn: true, Updated: time.Now()}
	if models, _ := s.catalog(ctx, option.Provider); len(models) > 0 {
		known.Model = models[0]
	}
	return s.write(ctx, func(ctx context.Context) error {
		return cmp.Or(s.remember(ctx, option.Provider, &known), s.update(ctx, func(doc config.Doc, _ map[string]facts) error {
			if defaultID, _ := defaultModel(doc); defaultID == "" && known.Model != "" {
				setDefaultModel(doc, option.Provider, known.Model)
			}
			return nil
		}))
	})
}

// catalog lists the models that the Gateway knows for a provider.
func (s *Service) catalog(ctx context.Context, provider string) (ids []string, err error) {
	var list struct {
		Models []struct{ ID, Provider string }
	}
	doc, err := s.runtime.Config().Read(ctx)
	if err == nil {
		err = s.runtime.Call(ctx, "models.list", map[string]string{"view": "all", "agentId": doc.AgentIDs()[0]}, &list)
	}
	for _, model := range list.Models {
		if model.Provider == provider {
			ids = append(ids, model.ID)
		}
	}
	return ids, runtime.Failure(err)
}

// Cancel implements api.SignIn.
func (l *SignIn) Cancel(ctx context.Context, session string) error {
	l.begun.Delete(session)
	return runtime.Failure(l.Accounts.runtime.Call(ctx, "wizard.cancel", loginCall{SessionID: session}, nil))
}
