package editor

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// MaxBytes is the most text that an editor holds, which is also the most that one prompt may have.
const MaxBytes = 2 << 20

const maxUndo = 500

// buffer is the text, the selection and the history of an editor. Offsets are in bytes.
type buffer struct {
	text string
	selection
	undo, redo []edit
	// open is true while the next keystroke may join the last edit.
	open bool
}

// selection runs from where it was begun to the caret, in either direction.
type selection struct{ anchor, caret int }

func (s selection) bounds() (start, end int) { return min(s.anchor, s.caret), max(s.anchor, s.caret) }

type edit struct {
	at                int
	removed, inserted string
	before            selection
}

func (b *buffer) selected() string {
	start, end := b.bounds()
	return b.text[start:end]
}

func (b *buffer) selectRange(anchor, caret int) {
	b.selection, b.open = selection{anchor, caret}, false
}

// replace puts s in place of a range. Keystrokes join the edit before them, a word at a time.
func (b *buffer) replace(start, end int, s string, keystroke bool) {
	next := edit{start, strings.Clone(b.text[start:end]), s, b.selection}
	if !keystroke || !b.open || !b.undo[len(b.undo)-1].join(next) {
		b.undo = append(b.undo[max(0, len(b.undo)-maxUndo+1):], next)
	}
	b.redo = nil
	b.apply(next)
	b.open = keystroke
}

func (b *buffer) apply(e edit) {
	b.text = b.text[:e.at] + e.inserted + b.text[e.at+len(e.removed):]
	b.selectRange(e.at+len(e.inserted), e.at+len(e.inserted))
}

func (e *edit) join(next edit) bool {
	last, _ := utf8.DecodeLastRuneInString(e.inserted)
	wordEnded := unicode.IsSpace(last) || last > unicode.MaxASCII && unicode.IsPunct(last)
	switch {
	case next.removed == "" && e.inserted != "" && next.at == e.at+len(e.inserted) && !wordEnded:
		e.inserted += next.inserted
	case next.inserted == "" && e.inserted == "" && next.at+len(next.removed) == e.at:
		e.at, e.removed = next.at, next.removed+e.removed
	case next.inserted == "" && e.inserted == "" && next.at == e.at:
		e.removed += next.removed
	default:
		return false
	}
	return true
}

func (b *buffer) stepBack() bool {
	if len(b.undo) == 0 {
		return false
	}
	last := b.undo[len(b.undo)-1]
	b.undo, b.redo = b.undo[:len(b.undo)-1], append(b.redo, last)
	b.apply(edit{at: last.at, removed: last.inserted, inserted: last.removed})
	b.selection = last.before
	return true
}

func (b *buffer) stepForward() bool {
	if len(b.redo) == 0 {
		return false
	}
	next := b.redo[len(b.redo)-1]
	b.redo, b.undo = b.redo[:len(b.redo)-1], append(b.undo, next)
	b.apply(next)
	return true
}

var lineEndings = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\x00", "")

// clean makes pasted text fit for an editor. In one line, inner line feeds become spaces.
func clean(s string, multiline bool) string {
	s = lineEndings.Replace(strings.ToValidUTF8(strings.TrimPrefix(s, "\uFEFF"), "\uFFFD"))
	if !multiline {
		s = strings.ReplaceAll(strings.Trim(s, "\n"), "\n", " ")
	}
	return s
}
