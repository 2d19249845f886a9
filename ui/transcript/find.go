package transcript

import (
	"slices"
	"strings"
	"time"

	"clawx/acp/model"
	"clawx/host/api"
	"clawx/ui/doc/markdown"
	"clawx/ui/loop"
	"clawx/ui/text"
)

const (
	userItem = "\x00user"
	// searchSlice is how long a search keeps the ui goroutine at a time.
	searchSlice = 8 * time.Millisecond
)

// search is a look for a text in the whole chat, whether or not it is on screen or folded.
type search struct {
	sought string
	// word is a part of sought that the source of any match holds, once bare of markup.
	word string
	// start is the entry of the turn to begin at. It counts until the reader has been taken to a match.
	start string
	begun bool

	matches []match
	current int
	report  func(current, total int)
	cancel  func()
}

// match is the nth occurrence in an item.
type match struct {
	v    *turnView
	item string
	nth  int
}

// passage is the folded text of a user's message or of an item.
type passage struct {
	id string
	// source is Markdown that has yet to be parsed. Until it is, text is only bare of markup.
	source, text string
}

// Find marks a text, whatever its case, and goes to its first match: from the turn with the entry
// start on, if that is not "". report follows each change of the count; current is from 1.
// An empty query ends the search.
func (t *Transcript) Find(query, start string, report func(current, total int)) {
	if t.search.cancel != nil {
		t.search.cancel()
	}
	s := &t.search
	*s = search{sought: api.Fold(query), start: start, report: report}
	for word := range strings.FieldsSeq(api.Bare(s.sought)) {
		if len(word) > len(s.word) {
			s.word = word
		}
	}
	if t.Highlight(s.sought); query == "" {
		for _, v := range t.turns {
			v.passages, v.indexed = nil, nil
		}
	}
	t.searchAgain()
}

// searchAgain counts the matches anew. The current one stays current.
func (t *Transcript) searchAgain() {
	if t.search.cancel != nil {
		t.search.cancel()
	}
	if t.search.sought != "" {
		t.searchOn(t.turns, nil)
	}
}

func (t *Transcript) searchOn(turns []*turnView, found []match) {
	s, began := &t.search, time.Now()
	for i, v := range turns {
		if time.Since(began) > searchSlice {
			s.cancel = loop.After(time.Millisecond, func() { t.searchOn(turns[i:], found) })
			return
		}
		found = v.appendMatches(found, s)
	}
	before := s.current
	if s.current = 0; before < len(s.matches) {
		if s.current = slices.Index(found, s.matches[before]); s.current < 0 {
			s.current = max(0, min(before, len(found)-1))
		}
	}
	if s.matches = found; len(found) > 0 && !s.begun {
		s.begun = true
		s.current = max(0, slices.IndexFunc(found, func(m match) bool {
			return s.start != "" && m.v.turn.User != nil && m.v.turn.User.EntryID == s.start
		}))
		t.FindNext(0)
		return
	}
	s.report(min(s.current+1, len(found)), len(found))
}

// FindNext goes a number of matches on, or back for a negative one, and round at the ends.
func (t *Transcript) FindNext(step int) {
	s := &t.search
	if len(s.matches) == 0 {
		return
	}
	s.current = (s.current + step + len(s.matches)) % len(s.matches)
	m := s.matches[s.current]
	m.v.unfold(m.item)
	t.ShowOccurrence(m.v.Key, m.item, m.nth)
	s.report(s.current+1, len(s.matches))
}

// unfold opens an item, and the group that it is in.
func (v *turnView) unfold(id string) {
	items := v.turn.Items
	at := slices.IndexFunc(items, func(item *model.Item) bool { return item.ID == id })
	if at < 0 || items[at].Kind != model.ItemTool && items[at].Kind != model.ItemThought {
		return
	}
	if v.t.folds[foldKey{v.Key, id}] = true; items[at].Kind == model.ItemTool {
		for at > 0 && items[at-1].Kind == model.ItemTool {
			at--
		}
		v.t.folds[foldKey{v.Key, groupID(items[at])}] = true
	}
	v.Changed()
}

func (v *turnView) appendMatches(found []match, s *search) []match {
	if v.indexed != v.turn {
		v.indexed, v.passages = v.turn, passagesOf(v.turn)
	}
	for i := range v.passages {
		p := &v.passages[i]
		if p.source != "" {
			if !strings.Contains(p.text, s.word) {
				continue
			}
			p.source, p.text = "", api.Fold(shownText(p.source))
		}
		for nth := range strings.Count(p.text, s.sought) {
			found = append(found, match{v, p.id, nth})
		}
	}
	return found
}

func passagesOf(turn *model.Turn) (passages []passage) {
	if turn.User != nil {
		passages = append(passages, passage{id: userItem, text: api.Fold(turn.User.Text)})
	}
	for _, item := range turn.Items {
		var shown strings.Builder
		switch item.Kind {
		case model.ItemText, model.ItemThought:
			passages = append(passages, passage{item.ID, item.Text, api.Fold(api.Bare(item.Text))})
			continue
		case model.ItemTool:
			input, output := inputSpans(item.Tool.Input, text.Style{}, textLimit(item)), outputSpans(item.Tool.Output, text.Style{}, textLimit(item))
			for _, span := range slices.Concat(input, []text.Span{{Text: "\n"}}, output) {
				shown.WriteString(span.Text)
			}
		case model.ItemPlan:
			for _, step := range item.Plan {
				shown.WriteString(step.Text + "\n")
			}
		default:
			continue
		}
		passages = append(passages, passage{id: item.ID, text: api.Fold(shown.String())})
	}
	return passages
}

// shownText returns Markdown as it reads on screen.
func shownText(source string) string {
	var shown strings.Builder
	for _, block := range new(markdown.Stream).Read(source, false) {
		switch block.Kind {
		case markdown.Code, markdown.Math:
			shown.WriteString(block.Text + "\n")
		case markdown.Table:
			for _, cell := range slices.Concat(block.Rows...) {
				shown.WriteString((&markdown.Block{Runs: cell}).Plain() + "\n")
			}
		default:
			shown.WriteString(block.Plain() + "\n")
		}
	}
	return shown.String()
}
