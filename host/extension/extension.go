// Package extension lets optional parts of the app add actions to the host.
package extension

import (
	"context"
	"fmt"
	"maps"
	"regexp"
	"sync"

	"github.com/hashicorp/go-hclog"

	"clawx/host/api"
)

// Extension is one such part.
type Extension struct {
	ID string
	// Setup adds the actions, with Handle.
	Setup func(Scope) error
	// Teardown may be nil.
	Teardown func()
}

// Registry implements api.Extensions.
type Registry struct {
	log hclog.Logger

	mu         sync.Mutex
	extensions map[string]Extension
	actions    map[string]action
}

type action struct {
	owner string
	run   func(context.Context, any) (any, error)
}

// Scope is one extension's way into a Registry.
type Scope struct {
	registry *Registry
	owner    string
}

// NewRegistry returns an empty registry.
func NewRegistry(log hclog.Logger) *Registry {
	return &Registry{log: log, extensions: map[string]Extension{}, actions: map[string]action{}}
}

// Add sets extensions up. It skips one whose id is taken, and leaves nothing of one that fails.
func (r *Registry) Add(extensions ...Extension) {
	for _, e := range extensions {
		r.mu.Lock()
		_, repeated := r.extensions[e.ID]
		if !repeated {
			r.extensions[e.ID] = e
		}
		r.mu.Unlock()
		if repeated {
			r.log.Warn("an extension was added twice", "id", e.ID)
		} else if err := e.Setup(Scope{r, e.ID}); err != nil {
			r.log.Error("an extension could not be set up", "id", e.ID, "cause", err)
			r.Remove(e.ID)
		}
	}
}

// Remove takes an extension's actions away, and tears it down.
func (r *Registry) Remove(id string) {
	r.mu.Lock()
	teardown := r.extensions[id].Teardown
	delete(r.extensions, id)
	maps.DeleteFunc(r.actions, func(_ string, a action) bool { return a.owner == id })
	r.mu.Unlock()
	if teardown != nil {
		teardown()
	}
}

// Close removes every extension.
func (r *Registry) Close() {
	r.mu.Lock()
	all := maps.Clone(r.extensions)
	r.mu.Unlock()
	for id := range all {
		r.Remove(id)
	}
}

var actionName = regexp.MustCompile(`^[A-Za-z][\w-]*\.[A-Za-z][\w-]*$`)

// Handle adds an action. It fails if the name is malformed or taken.
func Handle[In, Out any](scope Scope, name api.Action[In, Out], run func(context.Context, In) (Out, error)) error {
	r := scope.registry
	r.mu.Lock()
	defer r.mu.Unlock()
	if !actionName.MatchString(string(name)) {
		return fmt.Errorf("%q is not of the form module.action", name)
	}
	if rival, taken := r.actions[string(name)]; taken {
		return fmt.Errorf("the action %s belongs to %s", name, rival.owner)
	}
	r.actions[string(name)] = action{scope.owner, func(ctx context.Context, input any) (any, error) {
		typed, ok := input.(In)
		if !ok {
			return nil, &api.Error{Kind: api.Validation, Detail: fmt.Sprintf("%s takes a %T, not a %T", name, typed, input)}
		}
		return run(ctx, typed)
	}}
	return nil
}

func (r *Registry) find(name string) action {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.actions[name]
}

// Has implements api.Extensions.
func (r *Registry) Has(name string) bool { return r.find(name).run != nil }

// Call implements api.Extensions.
func (r *Registry) Call(ctx context.Context, name string, input any) (any, error) {
	if run := r.find(name).run; run != nil {
		return run(ctx, input)
	}
	return nil, &api.Error{Kind: api.Unsupported, Code: api.CodeNoAction, Detail: name}
}
