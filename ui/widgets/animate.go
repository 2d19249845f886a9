package widgets

import (
	"image/color"
	"time"

	"clawx/ui/loop"
)

const motion = 160 * time.Millisecond

// Tween eases a value toward a target.
type Tween struct {
	// Value is where the tween is now.
	Value  float32
	target float32
	stop   func()
}

// To moves Value to target, calling step at each frame.
func (t *Tween) To(target float32, step func()) {
	if t.stop != nil && t.target == target || t.stop == nil && t.Value == target {
		return
	}
	t.Set(t.Value)
	t.target = target
	// The first step is taken at once, so that the change answers the input without delay.
	from, began := t.Value, time.Now().Add(-motion/8)
	var frame func()
	frame = func() {
		left := max(0, 1-float32(time.Since(began))/float32(motion))
		t.Value, t.stop = target+(from-target)*left*left*left, nil
		if left > 0 {
			t.stop = loop.After(loop.NextFrame(), frame)
		}
		step()
	}
	frame()
}

// Set jumps to value.
func (t *Tween) Set(value float32) {
	if t.stop != nil {
		t.stop()
	}
	t.Value, t.stop = value, nil
}

// mix returns the colour that lies a fraction of the way from a to b.
func mix(a, b color.NRGBA, fraction float32) color.NRGBA {
	if a.A == 0 { // fade in, rather than through black
		a.R, a.G, a.B = b.R, b.G, b.B
	}
	channel := func(from, to uint8) uint8 { return uint8(float32(from) + (float32(to)-float32(from))*fraction + .5) }
	return color.NRGBA{R: channel(a.R, b.R), G: channel(a.G, b.G), B: channel(a.B, b.B), A: channel(a.A, b.A)}
}
