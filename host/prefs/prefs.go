// Package prefs keeps the user's choices about the app, in memory and in the database.
package prefs

import (
	"context"
	"sync"
	"time"

	"clawx/config/store"
	"clawx/host/api"
)

const (
	key        store.Setting[api.Prefs] = "prefs"
	retryEvery                          = 10 * time.Second
)

// Service implements api.Preferences.
type Service struct {
	store   *store.Store
	publish func(api.Event)
	changed chan struct{}
	closing chan struct{}
	closed  chan struct{}

	mu    sync.Mutex
	prefs api.Prefs
}

// Open reads the stored preferences.
func Open(db *store.Store, publish func(api.Event)) (*Service, error) {
	prefs, err := key.Get(context.Background(), db)
	if err != nil {
		return nil, err
	}
	s := &Service{
		store: db, publish: publish, prefs: prefs,
		changed: make(chan struct{}, 1), closing: make(chan struct{}), closed: make(chan struct{}),
	}
	go s.write()
	return s, nil
}

// Get implements api.Preferences.
func (s *Service) Get() api.Prefs {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.prefs
}

// Update implements api.Preferences.
func (s *Service) Update(change func(*api.Prefs)) {
	s.mu.Lock()
	change(&s.prefs)
	s.mu.Unlock()
	select {
	case s.changed <- struct{}{}:
	default:
	}
}

// Close stores what is not stored yet.
func (s *Service) Close() {
	close(s.closing)
	<-s.closed
}

// write stores each change. It reports the first failure of a spell, and keeps trying.
func (s *Service) write() {
	defer close(s.closed)
	var retry <-chan time.Time
	for open := true; open; {
		select {
		case <-s.changed:
		case <-retry:
		case <-s.closing:
			open = false
		}
		err := key.Set(context.Background(), s.store, s.Get())
		if err != nil && retry == nil {
			s.publish(api.StoreFailed{Err: &api.Error{Kind: api.Internal, Code: "prefs-not-saved", Detail: err.Error(), Err: err}})
		}
		if retry = nil; err != nil {
			retry = time.After(retryEvery)
		}
	}
}
