package gateway

import (
	"errors"
	"sync"
)

// maxQueuedBytes bounds the events that may wait for their receiver.
const maxQueuedBytes = 256 << 20

var errBacklog = errors.New("too many events went unread")

// eventQueue stands between the read loop, which must never wait, and the receiver of events.
type eventQueue struct {
	out       chan Event
	wake      chan struct{}
	discarded chan struct{}
	discard   func()

	mu      sync.Mutex
	waiting []Event
	bytes   int
}

func newEventQueue() *eventQueue {
	q := &eventQueue{out: make(chan Event), wake: make(chan struct{}, 1), discarded: make(chan struct{})}
	q.discard = sync.OnceFunc(func() { close(q.discarded) })
	return q
}

func (q *eventQueue) push(e Event) error {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.bytes += len(e.Payload); q.bytes > maxQueuedBytes {
		return errBacklog
	}
	q.waiting = append(q.waiting, e)
	select {
	case q.wake <- struct{}{}:
	default:
	}
	return nil
}

// finish says that nothing more will be pushed.
func (q *eventQueue) finish() { close(q.wake) }

func (q *eventQueue) deliver() {
	defer close(q.out)
	for range q.wake {
		q.mu.Lock()
		batch := q.waiting
		q.waiting, q.bytes = nil, 0
		q.mu.Unlock()
		for _, e := range batch {
			select {
			case q.out <- e:
			case <-q.discarded:
				return
			}
		}
	}
}
