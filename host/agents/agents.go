// Package agents manages the agents in OpenClaw's config.
package agents

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"

	"clawx/config"
	"clawx/host/api"
	"clawx/host/form"
	"clawx/host/runtime"
)

const cause config.Cause = "agent"

// Service implements api.Agents.
type Service struct {
	Runtime *runtime.Service
	// adding keeps two new agents from choosing one id.
	adding sync.Mutex
}

// agentCall holds the parameters of the agents.* RPCs.
type agentCall struct {
	AgentID     string `json:"agentId,omitempty"`
	Name        string `json:"name,omitempty"`
	Workspace   string `json:"workspace,omitempty"`
	DeleteFiles *bool  `json:"deleteFiles,omitempty"`
}

// List implements api.Agents.
func (s *Service) List(ctx context.Context) (agents []api.AgentDetails, err error) {
	doc, err := s.Runtime.ReadConfig(ctx)
	if err != nil {
		return nil, err
	}
	for i, id := range doc.AgentIDs() {
		agent := api.AgentDetails{ID: id, Default: i == 0, OwnWorkspace: s.ownWorkspace(doc, id)}
		agent.Name = doc.AgentName(id)
		agent.Model, _ = doc.Model("agents", "entries", id, "model")
		agent.DefaultModel, _ = doc.Model("agents", "defaults", "model")
		agent.Channels = channelsOf(doc, id)
		agents = append(agents, agent)
	}
	return agents, nil
}

// channelsOf names the accounts that an agent answers. An only agent needs no binding for that.
func channelsOf(doc config.Doc, id string) (names []string) {
	add := func(name, account string) {
		if account != "" && account != "*" && account != config.DefaultAccount {
			name += "/" + account
		}
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	for _, binding := range doc.Objects("bindings") {
		if binding.String("agentId") == id {
			add(binding.String("match", "channel"), binding.String("match", "accountId"))
		}
	}
	if len(doc.AgentIDs()) == 1 {
		for _, channel := range doc.ChannelIDs() {
			for _, account := range doc.AccountIDs(channel) {
				add(channel, account)
			}
		}
	}
	return names
}

// workspaceFor returns where the app puts an agent's workspace. An attached Gateway chooses itself.
func (s *Service) workspaceFor(id string) string {
	if s.Runtime.Config().Attached() {
		return ""
	}
	return s.Runtime.DefaultWorkspace() + "-" + id
}

// ownWorkspace returns an agent's workspace if the app made it and no other agent works there.
func (s *Service) ownWorkspace(doc config.Doc, id string) string {
	folder := s.workspaceFor(id)
	if doc.String("agents", "entries", id, "workspace") != folder || doc.String("agents", "defaults", "workspace") == folder {
		return ""
	}
	for other := range doc.Object("agents", "entries") {
		if other != id && doc.String("agents", "entries", other, "workspace") == folder {
			return ""
		}
	}
	return folder
}

func cleanName(typed string) (string, error) {
	name, err := form.Line(api.FieldName, typed)
	return name, cmp.Or(err, form.Require(api.FieldName, name))
}

// Edit implements api.Agents.
func (s *Service) Edit(ctx context.Context, id string, was, now api.AgentForm) error {
	name, nameErr := cleanName(now.Name)
	model, modelErr := form.Line(api.FieldModel, now.Model)
	if err := cmp.Or(nameErr, modelErr); err != nil {
		return err
	}
	if account, bare, _ := strings.Cut(model, "/"); model != was.Model && account != "" {
		bare = strings.TrimSpace(bare)
		if err := form.Require(api.FieldModel, bare); err != nil {
			return err
		}
		model = account + "/" + bare
	}
	if name != was.Name {
		if err := s.Runtime.CallWriting(ctx, cause, "agents.update", agentCall{AgentID: id, Name: name}, nil); err != nil {
			return err
		}
	}
	if model == was.Model {
		return nil
	}
	return s.Runtime.Change(ctx, cause, func(doc config.Doc) error { return setModel(doc, id, model) })
}

// setModel gives an agent its own model. Such an agent inherits no fallbacks, so it gets a copy.
func setModel(doc config.Doc, id, model string) error {
	if !slices.Contains(doc.AgentIDs(), id) {
		return &api.Error{Kind: api.Validation, Code: api.CodeAgentMissing, Detail: id}
	}
	if model == "" {
		doc.Delete("agents", "entries", id, "model")
		return nil
	}
	doc.Set(model, "agents", "entries", id, "model", "primary")
	if _, fallbacks := doc.Model("agents", "defaults", "model"); len(fallbacks) > 0 {
		doc.Fill(fallbacks, "agents", "entries", id, "model", "fallbacks")
	}
	return nil
}

// Delete implements api.Agents.
func (s *Service) Delete(ctx context.Context, id string) error {
	doc, err := s.Runtime.ReadConfig(ctx)
	if err != nil {
		return err
	}
	if len(doc.AgentIDs()) == 1 {
		return &api.Error{Kind: api.Validation, Code: api.CodeLastAgent}
	}
	return s.Runtime.CallWriting(ctx, cause, "agents.delete", agentCall{AgentID: id, DeleteFiles: new(s.ownWorkspace(doc, id) != "")}, nil)
}
