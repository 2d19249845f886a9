package proc

import (
	"bytes"
	"strings"
	"sync"
)

// maxLine bounds a line of output; a longer one is split.
const maxLine = 64 << 10

// Output takes a child's output, passes it on line by line, and keeps the last lines.
type Output struct {
	keep int
	each func(line string)

	mu      sync.Mutex
	partial []byte
	lines   []string
}

// NewOutput keeps the last keep lines. each may be nil. Blank lines are dropped.
func NewOutput(keep int, each func(line string)) *Output {
	return &Output{keep: keep, each: each}
}

func (o *Output) Write(p []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	for piece := range bytes.Lines(p) {
		o.partial = append(o.partial, piece...)
		if piece[len(piece)-1] == '\n' || len(o.partial) >= maxLine {
			o.endLine()
		}
	}
	return len(p), nil
}

func (o *Output) endLine() {
	line := strings.ToValidUTF8(strings.TrimRight(string(o.partial), " \t\r\n"), "\uFFFD")
	o.partial = o.partial[:0]
	if line == "" {
		return
	}
	o.lines = append(o.lines, line)
	o.lines = o.lines[max(0, len(o.lines)-o.keep):]
	if o.each != nil {
		o.each(line)
	}
}

// Lines ends an unfinished line and returns the lines kept.
func (o *Output) Lines() []string {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.endLine()
	return append([]string(nil), o.lines...)
}
