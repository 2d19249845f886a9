package native

import (
	"runtime/debug"
	"sync"
	"time"

	"fyne.io/fyne/v2"
	"github.com/go-gl/glfw/v3.3/glfw"

	"clawx/ui/loop"
)

const (
	// quiet is how long the loop runs on after input, or after an update.
	quiet = 250 * time.Millisecond
	// nap bounds a wait, and so the delay of Fyne's own calls, such as a change of the system's theme.
	nap       = time.Second
	trimAfter = 5 * time.Second
	// breath is long enough for Fyne to paint a frame.
	breath = 35 * time.Millisecond
)

// parker feeds posted work to the ui goroutine, and between bursts of it holds that goroutine in a
// wait for input. Left alone, Fyne polls sixty times a second.
type parker struct {
	// mu keeps a wake-up from reaching GLFW once it is being shut down.
	mu      sync.Mutex
	stopped bool
	parked  bool
	// posted is true while work waits for the ui goroutine.
	posted bool
	timer  *time.Timer
	active time.Time
	// trimmed is true once the memory that the last activity freed has gone back to the system.
	trimmed bool
}

// start needs the event loop to be running: until then fyne.Do runs its argument at once.
func (p *parker) start() {
	p.timer = time.AfterFunc(quiet, func() { p.do(p.park) })
	loop.OnPost(p.wake)
	p.wake()
}

func (p *parker) do(fn func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if !p.stopped {
		fyne.Do(fn)
	}
}

func (p *parker) wake() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.stopped {
		return
	}
	p.posted = true
	fyne.Do(p.drain)
	if p.parked {
		glfw.PostEmptyEvent()
	}
}

func (p *parker) drain() {
	p.mu.Lock()
	p.posted = false
	p.mu.Unlock()
	loop.Drain()
	p.active, p.trimmed = time.Now(), false
}

func (p *parker) park() {
	p.mu.Lock()
	p.parked = !p.stopped && !p.posted && time.Since(p.active) >= quiet
	parked := p.parked
	p.mu.Unlock()

	next := quiet
	if began := time.Now(); parked {
		glfw.WaitEventsTimeout(nap.Seconds())
		if time.Since(began) >= nap {
			next = breath
			p.trim()
		}
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.parked = false
	p.timer.Reset(next)
}

// trim does not wait for Go's collector, which does not run while nothing allocates.
func (p *parker) trim() {
	if !p.trimmed && time.Since(p.active) >= trimAfter {
		p.trimmed = true
		go debug.FreeOSMemory()
	}
}

// stop reports whether this call was the one that stopped the parker.
func (p *parker) stop() (first bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	first, p.stopped = !p.stopped, true
	return first
}
