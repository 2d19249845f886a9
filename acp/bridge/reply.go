package bridge

import (
	"slices"
	"strings"

	"clawx/acp/wire"
	"clawx/gateway/transcript"
)

// kindCompaction is the kind of a part that has no update of its own in ACP.
const kindCompaction = "compaction"

// part is one piece of a reply. Its kind is that of the update that shows it.
type part struct {
	kind string
	text string
	// entryID is the transcript entry that it was read from.
	entryID string
	// flat marks text whose line breaks the Gateway has taken out. The transcript has them.
	flat bool
	tool *tool
}

// reply is all that the agent has done in a turn.
type reply struct {
	parts []*part
	plan  []planStep
	// stale says that the transcript knows better.
	stale bool

	// The model's current message begins at parts[open]. Events repeat its whole text each time.
	open           int
	item           string
	said, thought  string
	saying, musing *part
}

func (r *reply) last() *part {
	if len(r.parts) == 0 {
		return nil
	}
	return r.parts[len(r.parts)-1]
}

func (r *reply) add(p *part) *part {
	r.parts = append(r.parts, p)
	return p
}

// nextMessage leaves the parts so far as they are for good.
func (r *reply) nextMessage() {
	r.open, r.item, r.said, r.thought, r.saying, r.musing = len(r.parts), "", "", "", nil, nil
}

// retract drops the message of an attempt that failed.
func (r *reply) retract() {
	r.parts = r.parts[:r.open]
	r.nextMessage()
}

// extend adds text to p, or to a new part if something has come after p.
func (r *reply) extend(p *part, kind, text string) *part {
	if text == "" {
		return p
	}
	if p == nil || p != r.last() {
		p = r.add(&part{kind: kind})
	}
	p.text += text
	return p
}

// think takes the whole of the current thought.
func (r *reply) think(text string) {
	more, grew := strings.CutPrefix(text, r.thought)
	if !grew {
		r.musing = nil
	}
	r.thought, r.musing = text, r.extend(r.musing, wire.ThoughtChunk, more)
}

// say takes the whole text of the message that the runtime calls item. Text that was not streamed
// has no item, and the stream that goes on from it is known by its words.
func (r *reply) say(item, text string) {
	more, grew := strings.CutPrefix(text, r.said)
	switch unnamed := r.item == ""; {
	case unnamed && !grew && strings.HasPrefix(r.said, text):
		return
	case item != r.item && (!unnamed || !grew), !grew && text != "" && r.saying != r.last():
		r.saying, more = nil, text
	case !grew:
		r.saying.text, more = text, ""
	}
	r.item, r.said, r.saying = item, text, r.extend(r.saying, wire.AgentChunk, more)
}

// preamble takes the text before a tool call, flattened to one line. It may have been streamed too.
func (r *reply) preamble(text string) {
	streamed := flatten(r.said)
	if streamed == text {
		return
	}
	r.stale = true
	if streamed != "" && (strings.HasPrefix(text, streamed) || strings.Contains(streamed, text)) {
		return
	}
	if last := r.last(); len(r.parts) > r.open && last.flat && strings.HasPrefix(text, last.text) {
		last.text = text
	} else {
		r.add(&part{kind: wire.AgentChunk, text: text, flat: true})
	}
}

// conclude takes the text of a whole run, and adds what was never streamed.
func (r *reply) conclude(all string) {
	switch rest := r.unsaid(all); {
	case rest == "":
	case strings.HasPrefix(rest, r.said) && !r.stale:
		r.say(r.item, rest)
	default:
		r.stale = true
	}
}

// unsaid returns the end of a run's text that the reply does not hold yet. The Gateway joins the
// messages of a run with blank lines, and leaves some out.
func (r *reply) unsaid(all string) string {
	rest := strings.TrimSpace(all)
	if transcript.Silent(rest) {
		return ""
	}
	for _, p := range r.parts {
		text := strings.TrimSpace(p.text)
		if p.kind != wire.AgentChunk || text == "" {
			continue
		}
		if strings.HasPrefix(text, rest) {
			return ""
		}
		if after, found := strings.CutPrefix(rest, text+"\n\n"); found {
			rest = strings.TrimLeft(after, "\n")
		}
	}
	return rest
}

// failOpenTools ends the calls whose run is gone.
func (r *reply) failOpenTools() {
	for _, p := range r.parts {
		if p.tool != nil && p.tool.running() {
			p.tool = p.tool.with(statusFailed, p.tool.result)
		}
	}
}

func (r *reply) hasCall(id string) bool {
	return slices.ContainsFunc(r.parts, func(p *part) bool { return p.tool != nil && p.tool.callID == id })
}

func flatten(text string) string { return strings.Join(strings.Fields(text), " ") }
