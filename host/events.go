package host

import (
	"slices"
	"sync"

	"clawx/host/api"
)

// bus implements api.Events.
type bus struct {
	mu          sync.Mutex
	subscribers []*func(api.Event)
}

func (b *bus) Subscribe(fn func(api.Event)) (cancel func()) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.subscribers = append(slices.Clip(b.subscribers), &fn)
	return func() {
		b.mu.Lock()
		defer b.mu.Unlock()
		b.subscribers = slices.DeleteFunc(slices.Clone(b.subscribers), func(other *func(api.Event)) bool { return other == &fn })
	}
}

func (b *bus) publish(event api.Event) {
	b.mu.Lock()
	subscribers := b.subscribers
	b.mu.Unlock()
	for _, fn := range subscribers {
		(*fn)(event)
	}
}
