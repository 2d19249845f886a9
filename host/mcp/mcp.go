// Package mcp manages the MCP servers in OpenClaw's config, and keeps their secrets out of it.
package mcp

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"clawx/config"
	"clawx/config/store"
	"clawx/host/api"
	"clawx/host/mcp/launch"
	"clawx/host/runtime"
)

const (
	cause config.Cause = "mcp"
	// idleLifetime ends a chat's copy of each server, which OpenClaw would keep until it stops.
	idleLifetime = 30 * time.Minute
)

// Options configure a Service.
type Options struct {
	Runtime *runtime.Service
	Store   *store.Store
	Publish func(api.Event)
	// Program is this program, and Home the profile's folder.
	Program, Home, Version string
}

// Service implements api.MCP.
type Service struct {
	Options
	launcher launcher
	checks   *checks
	// saving keeps tidy from deleting a secret that is stored but not yet referred to.
	saving sync.Mutex
}

// New returns the service. It starts nothing.
func New(options Options) *Service {
	s := &Service{Options: options, launcher: launcher{options.Program, options.Home}}
	s.checks = newChecks(options.Store, options.Publish, s.probe)
	return s
}

// Close ends the checks under way.
func (s *Service) Close() { s.checks.close() }

func (s *Service) attached() bool { return s.Runtime.Config().Attached() }

// servers reads the file where it can, since a running Gateway hides every variable's value.
func (s *Service) servers(ctx context.Context) (config.Doc, error) {
	read := s.Runtime.Config().ReadManaged
	if s.attached() {
		read = s.Runtime.Config().Read
	}
	doc, err := read(ctx)
	return doc.Object("mcp", "servers"), runtime.Failure(err)
}

func (s *Service) conceal(d definition) (definition, map[string]string) {
	return d.conceal(s.Runtime.Vault().Fingerprint)
}

// guards reports whether the launcher can stand in front of a server.
func (s *Service) guards(d definition) bool { return d.launchable() && !s.attached() }

// List implements api.MCP.
func (s *Service) List(ctx context.Context) ([]api.MCPServer, error) {
	servers, err := s.servers(ctx)
	if err != nil {
		return nil, err
	}
	var list []api.MCPServer
	for _, name := range servers.Keys() {
		d, plain := s.conceal(read(servers.Object(name)))
		server := d.describe(name)
		server.Text, server.Exposed, server.State = d.text(), len(plain) > 0, api.MCPUncheckable
		if s.guards(d) {
			err = cmp.Or(err, s.checks.fill(ctx, &server, d))
		}
		list = append(list, server)
	}
	return list, err
}

// plan is what a form comes to.
type plan struct {
	// typed has the servers as the user wrote them, and saved as they go into the config.
	typed, saved map[string]definition
	secrets      map[string]string
}

func (s *Service) plan(ctx context.Context, form api.MCPForm) (p plan, err error) {
	if p.typed, err = parse(cmp.Or(strings.TrimSpace(form.Name), form.Editing), form.Text); err != nil {
		return p, err
	}
	servers, err := s.servers(ctx)
	if err != nil {
		return p, err
	}
	// The form has references for these too, though they are still written out in the config.
	_, plain := s.conceal(read(servers.Object(form.Editing)))
	lookUp := func(id string) string { return cmp.Or(plain[id], s.Runtime.Vault().Get(id)) }
	p.saved, p.secrets = map[string]definition{}, map[string]string{}
	for name, d := range p.typed {
		if name != form.Editing && servers[name] != nil || name == "__proto__" {
			return p, &api.Error{Kind: api.Validation, Code: api.CodeMCPNameTaken, Field: api.FieldName, Detail: name}
		}
		if slices.ContainsFunc(d.secretIDs(), func(id string) bool { return lookUp(id) == "" }) {
			return p, refuse(api.CodeMCPSecretLost, name)
		}
		if d = d.reveal(lookUp); s.guards(d) {
			concealed, secrets := s.conceal(d)
			maps.Copy(p.secrets, secrets)
			d = s.launcher.entry(concealed)
		}
		p.saved[name] = d
	}
	return p, nil
}

// Review implements api.MCP.
func (s *Service) Review(ctx context.Context, form api.MCPForm) (servers []api.MCPServer, err error) {
	p, err := s.plan(ctx, form)
	if err != nil {
		return nil, err
	}
	for _, name := range slices.Sorted(maps.Keys(p.typed)) {
		d := p.typed[name]
		server := d.describe(name)
		concealed, _ := s.conceal(d)
		server.Exposed = !s.guards(d) && len(concealed.secretIDs()) > 0
		servers = append(servers, server)
	}
	return servers, nil
}

// Save implements api.MCP.
func (s *Service) Save(ctx context.Context, form api.MCPForm) error {
	s.saving.Lock()
	defer s.saving.Unlock()
	p, err := s.plan(ctx, form)
	if err != nil {
		return err
	}
	err = s.Runtime.ChangeWithSecrets(ctx, cause, p.secrets, func(doc config.Doc) error {
		before := doc.Object("mcp", "servers", form.Editing)
		doc.Delete("mcp", "servers", form.Editing)
		doc.Fill(idleLifetime.Milliseconds(), "mcp", "sessionIdleTtlMs")
		for name, d := range p.saved {
			write(doc, name, before, d)
		}
		return nil
	})
	for name, d := range p.typed {
		if err == nil && d.enabled() {
			err = s.Check(ctx, name)
		}
	}
	if err != nil {
		return err
	}
	return s.tidy(ctx)
}

// SetEnabled implements api.MCP.
func (s *Service) SetEnabled(ctx context.Context, name string, on bool) error {
	return s.Runtime.Change(ctx, cause, func(doc config.Doc) error {
		entry := doc.Object("mcp", "servers", name)
		if entry == nil {
			return gone(name)
		}
		if entry.Delete("enabled"); !on {
			entry.Set(false, "enabled")
		}
		return nil
	})
}

func gone(name string) error {
	return &api.Error{Kind: api.Validation, Code: api.CodeMCPGone, Detail: name}
}

// Remove implements api.MCP.
func (s *Service) Remove(ctx context.Context, name string) error {
	s.saving.Lock()
	defer s.saving.Unlock()
	err := s.Runtime.Change(ctx, cause, func(doc config.Doc) error {
		doc.Delete("mcp", "servers", name)
		return nil
	})
	if err != nil {
		return err
	}
	return s.tidy(ctx)
}

// tidy forgets the secrets and the checks that belong to no server.
func (s *Service) tidy(ctx context.Context) error {
	if s.attached() {
		return nil
	}
	servers, err := s.servers(ctx)
	if err != nil {
		return err
	}
	var used []string
	var current []definition
	for name := range servers {
		d, _ := s.conceal(read(servers.Object(name)))
		used, current = append(used, d.secretIDs()...), append(current, d)
	}
	for _, id := range s.Runtime.Vault().IDs() {
		if strings.HasPrefix(id, launch.SecretPrefix) && !slices.Contains(used, id) {
			err = cmp.Or(err, s.Runtime.Vault().Delete(ctx, id))
		}
	}
	return runtime.Failure(cmp.Or(err, s.checks.keepOnly(ctx, current)))
}

// Check implements api.MCP.
func (s *Service) Check(ctx context.Context, name string) error {
	servers, err := s.servers(ctx)
	if err != nil {
		return err
	} else if servers[name] == nil {
		return gone(name)
	}
	if d := read(servers.Object(name)); s.guards(d) {
		concealed, _ := s.conceal(d)
		s.checks.start(concealed, d)
	}
	return nil
}
