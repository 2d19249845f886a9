package chat

import (
	"strconv"
	"strings"
	"testing"
)

func TestTheNewestDecisionsAreKeptWithoutTheChatsName(t *testing.T) {
	var d decisions
	for i := range 620 {
		d.note("agent:main:secret-"+strconv.Itoa(i), "load.shown", i)
	}
	d.note("agent:main:secret-619", "load.shown", 1000)
	text := d.Decisions()
	lines := strings.Split(strings.TrimSpace(text), "\n")
	if len(lines) != 500 || !strings.HasSuffix(lines[0], " load.shown 120") || !strings.HasSuffix(lines[499], " load.shown 1619") || strings.Contains(text, "secret") {
		t.Errorf("%d lines, from %q to %q", len(lines), lines[0], lines[len(lines)-1])
	}
}
