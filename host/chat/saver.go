package chat

import (
	"context"
	"errors"
	"sync"
	"time"

	"clawx/host/api"
)

const (
	// savePause spaces out the writes of someone who is typing.
	savePause  = 200 * time.Millisecond
	retryPause = 5 * time.Second
)

// saver writes to the store in the background. Of several writes of one thing, it makes the last.
type saver struct {
	publish          func(api.Event)
	wake, stop, done chan struct{}

	mu      sync.Mutex
	pending map[string]func(context.Context) error
}

func newSaver(publish func(api.Event)) *saver {
	s := &saver{
		publish: publish, pending: map[string]func(context.Context) error{},
		wake: make(chan struct{}, 1), stop: make(chan struct{}), done: make(chan struct{}),
	}
	go s.run()
	return s
}

func (s *saver) save(what string, write func(context.Context) error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.pending[what] = write
	s.rouse()
}

func (s *saver) rouse() {
	select {
	case s.wake <- struct{}{}:
	default:
	}
}

func (s *saver) run() {
	defer close(s.done)
	for failing, stopping := false, false; !stopping; {
		select {
		case <-s.wake:
		case <-s.stop:
			stopping = true
		}
		err, pause := s.flush(), savePause
		if err != nil && !failing {
			s.publish(api.StoreFailed{Err: err})
		}
		if failing = err != nil; failing {
			pause = retryPause
			s.rouse()
		}
		select {
		case <-time.After(pause):
		case <-s.stop:
		}
	}
}

// flush makes the pending writes, and keeps those that fail unless they have been overtaken.
func (s *saver) flush() (failures error) {
	s.mu.Lock()
	writes := s.pending
	s.pending = map[string]func(context.Context) error{}
	s.mu.Unlock()
	for what, write := range writes {
		if err := write(context.Background()); err != nil {
			failures = errors.Join(failures, err)
			s.mu.Lock()
			if s.pending[what] == nil {
				s.pending[what] = write
			}
			s.mu.Unlock()
		}
	}
	return failures
}

// close tries once more to write what is pending.
func (s *saver) close() {
	close(s.stop)
	<-s.done
}
