package chat

import (
	"time"

	"clawx/ui/i18n"
	"clawx/ui/loop"
	"clawx/ui/theme"
	w "clawx/ui/widgets"
)

// pulse is slow because each step repaints the whole window.
const pulse = 400 * time.Millisecond

// thinking is the sign above the composer that a reply is under way. It keeps its room when idle,
// so that the conversation does not jump.
type thinking struct {
	*w.Box
	sign *w.Box
	dots [3]*w.Box
	stop func()
}

func newThinking() *thinking {
	t := &thinking{sign: w.Row(3)}
	for i := range t.dots {
		t.dots[i] = w.Dot(6, theme.Colors().Primary)
		t.sign.Add(t.dots[i])
	}
	t.sign.Add(w.Gap(3), w.Text(i18n.T("composer.thinking"), w.Sans(12, theme.Colors().Muted))).Hide()
	t.Box = w.Row(0, t.sign).Pad(16, 0).Fix(0, 26)
	return t
}

func (t *thinking) setActive(active bool) {
	w.SetVisible(t.sign, active)
	if t.stop == nil {
		t.step()
	}
}

func (t *thinking) step() {
	t.stop = nil
	if !w.Showing(t.sign) {
		return
	}
	lit := int(time.Now().UnixNano() / int64(pulse) % 3)
	for i, dot := range t.dots {
		dot.Fill(theme.Alpha(theme.Colors().Primary, []float32{1, .3, .55}[(i-lit+3)%3]), 3)
	}
	t.stop = loop.After(pulse-time.Duration(time.Now().UnixNano())%pulse, t.step)
}
