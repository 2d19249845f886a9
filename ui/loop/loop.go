// Package loop is the one way onto the ui goroutine. It counts the work in flight, so that tests
// can wait for idle, and paces everything that repaints by itself.
package loop

import (
	"context"
	"sync"
	"sync/atomic"
	"time"
)

var (
	mu      sync.Mutex
	queue   []func()
	wake    = func() {}
	pending atomic.Int64
	frame   atomic.Int64
)

func init() { SetFrameInterval(time.Second / 30) }

// OnPost sets the function that arranges for Drain to run on the ui goroutine.
// Tests leave it unset and call Drain themselves.
func OnPost(fn func()) {
	mu.Lock()
	defer mu.Unlock()
	wake = fn
}

// Post runs fn on the ui goroutine, after all that was posted before. It never blocks.
func Post(fn func()) {
	pending.Add(1)
	mu.Lock()
	queue = append(queue, fn)
	first, notify := len(queue) == 1, wake
	mu.Unlock()
	if first {
		notify()
	}
}

// Drain runs what has been posted so far. Its caller is the ui goroutine.
func Drain() {
	mu.Lock()
	batch := queue
	queue = nil
	mu.Unlock()
	for _, fn := range batch {
		fn()
		pending.Add(-1)
	}
}

// Idle reports whether nothing is posted and no Go is under way. Timers do not count.
func Idle() bool { return pending.Load() == 0 }

// Go runs work on another goroutine and hands its result to done on the ui goroutine.
func Go[T any](work func(context.Context) (T, error), done func(T, error)) {
	pending.Add(1)
	go func() {
		defer pending.Add(-1)
		value, err := work(context.Background())
		Post(func() { done(value, err) })
	}()
}

// Try is Go for work with no result but its error.
func Try(work func(context.Context) error, done func(error)) {
	Go(func(ctx context.Context) (struct{}, error) { return struct{}{}, work(ctx) },
		func(_ struct{}, err error) { done(err) })
}

// After runs fn on the ui goroutine once d has passed, unless cancel is called there first.
func After(d time.Duration, fn func()) (cancel func()) {
	cancelled := false
	timer := time.AfterFunc(d, func() {
		Post(func() {
			if !cancelled {
				fn()
			}
		})
	})
	return func() {
		cancelled = true
		timer.Stop()
	}
}

// SetFrameInterval sets the pace of streamed text and endless animations.
func SetFrameInterval(d time.Duration) { frame.Store(int64(d)) }

// NextFrame returns the time until the next beat of that pace. All that repaints by itself waits
// for a beat, so that a spinner and a stream share one repaint of the window.
func NextFrame() time.Duration {
	interval := frame.Load()
	return time.Duration(interval - time.Now().UnixNano()%interval)
}

// Latest runs reads of one thing, and delivers only the result of the newest.
type Latest[T any] struct{ started int }

// Go is the function Go, except that done is not called if another read has started since.
func (l *Latest[T]) Go(work func(context.Context) (T, error), done func(T, error)) {
	l.started++
	this := l.started
	Go(work, func(value T, err error) {
		if this == l.started {
			done(value, err)
		}
	})
}

// Paced returns a function, for any goroutine, that runs fn on the ui goroutine: at once after a
// quiet spell, and otherwise once at the next beat, however often it is called.
func Paced(fn func()) func() {
	var waiting atomic.Bool
	var last atomic.Int64
	run := func() {
		last.Store(time.Now().UnixNano())
		waiting.Store(false)
		fn()
	}
	return func() {
		switch {
		case waiting.Swap(true):
		case time.Now().UnixNano()-last.Load() > 3*frame.Load():
			Post(run)
		default:
			After(NextFrame(), run)
		}
	}
}
