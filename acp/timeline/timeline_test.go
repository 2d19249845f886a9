package timeline_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"clawx/acp/model"
	"clawx/acp/timeline"
	"clawx/acp/wire"
)

var now = time.Unix(1000, 0)

// decode reads updates as an agent writes them, one on each line.
func decode(t testing.TB, lines string) []wire.Update {
	var updates []wire.Update
	for line := range strings.Lines(strings.TrimSpace(lines)) {
		var u wire.Update
		if err := json.Unmarshal([]byte(line), &u); err != nil {
			t.Fatalf("%s: %v", line, err)
		}
		updates = append(updates, u)
	}
	return updates
}

func outline(t *model.Timeline) string {
	var turns []string
	for _, turn := range t.Turns {
		var parts []string
		if turn.User != nil {
			parts = append(parts, fmt.Sprintf("user %s+%d", turn.User.Text, len(turn.User.Attachments)))
		}
		for _, item := range turn.Items {
			switch {
			case item.Tool != nil:
				parts = append(parts, fmt.Sprint(*item.Tool))
			case item.Plan != nil:
				parts = append(parts, fmt.Sprint(item.Plan))
			case item.Attachment != nil:
				parts = append(parts, "file "+item.Attachment.Name)
			default:
				parts = append(parts, map[model.ItemKind]string{model.ItemThought: "thought ", model.ItemUnsupported: "unsupported "}[item.Kind]+item.Text)
			}
		}
		turns = append(turns, strings.Join(parts, " | "))
	}
	return strings.Join(turns, "\n")
}

func TestPlainUpdatesMakeSegmentsInOrderOfArrival(t *testing.T) {
	got := timeline.Apply(&model.Timeline{}, now, decode(t, `
		{"sessionUpdate":"agent_message_chunk","content":{"type":"text","text":"Welcome"}}
		{"sessionUpdate":"user_message_chunk","content":{"type":"text","text":"Fix "}}
		{"sessionUpdate":"user_message_chunk","content":{"type":"text","text":"it"}}
		{"sessionUpdate":"user_message_chunk","content":{"type":"image","mimeType":"image/png","data":"AAAA"}}
		{"sessionUpdate":"agent_thought_chunk","content":{"type":"text","text":"hm"}}
		{"sessionUpdate":"agent_message_chunk","content":{"type":"text","text":"Look"}}
		{"sessionUpdate":"from_the_future","anything":[1]}
		{"sessionUpdate":"agent_message_chunk","content":{"type":"text","text":"ing"}}
		{"sessionUpdate":"plan","entries":[{"content":"a","status":"pending","priority":"low"}]}
		{"sessionUpdate":"tool_call","toolCallId":"c","title":"read: f","rawInput":{"path":"f"}}
		{"sessionUpdate":"agent_message_chunk","content":{"type":"text","text":"\n\nFound"}}
		{"sessionUpdate":"tool_call_update","toolCallId":"c","content":[{"type":"diff","path":"f"},{"type":"content","content":{"type":"text","text":"out"}}]}
		{"sessionUpdate":"tool_call_update","toolCallId":"c","status":"completed","title":null,"rawInput":null,"content":null}
		{"sessionUpdate":"tool_call_update","toolCallId":"unknown","status":"failed"}
		{"sessionUpdate":"plan","entries":[{"content":"a","status":"completed","priority":"low"}]}
		{"sessionUpdate":"agent_message_chunk","content":{"type":"text","text":" it"}}
		{"sessionUpdate":"agent_message_chunk","content":{"type":"audio","data":"AAAA"}}
		{"sessionUpdate":"agent_message_chunk","content":{"type":"resource_link","uri":"file:///a/b.pdf"}}
		{"sessionUpdate":"user_message_chunk","content":{"type":"text","text":"Thanks"}}`)...)
	const want = "Welcome\n" +
		`user Fix it+1 | thought hm | Looking | [{a completed}] | {c read: f completed {"path":"f"} out} | Found it | unsupported audio | file b.pdf` +
		"\nuser Thanks+0"
	if outline(got) != want {
		t.Errorf("got\n%s\nwant\n%s", outline(got), want)
	}
}

func TestASentMessageMergesWithItsEchoAndItsEndLeavesNothingWaiting(t *testing.T) {
	tl := timeline.Begin(&model.Timeline{}, &model.Turn{ID: "m", User: &model.UserMessage{Text: "Hi"}, State: model.TurnRunning, Started: now})
	tl = timeline.Apply(tl, now, decode(t, `
		{"sessionUpdate":"user_message_chunk","content":{"type":"text","text":"Hi"}}
		{"sessionUpdate":"user_message_chunk","messageId":"m","content":{"type":"text","text":"Hi"}}
		{"sessionUpdate":"tool_call","toolCallId":"c","title":"exec","status":"in_progress"}`)...)
	tl = timeline.Ask(timeline.Ask(tl, &model.Permission{ID: "answered"}), &model.Permission{ID: "open"})
	tl = timeline.Resolve(tl, "answered", &model.Answer{OptionID: "yes"})
	tl = timeline.SetState(tl, now.Add(3*time.Second), wire.Turn{State: wire.Stopped})
	tl = timeline.Resolve(tl, "open", &model.Answer{OptionID: "too late"})
	turn := tl.Turns[0]
	if len(tl.Turns) != 1 || turn.User.Text != "Hi" || turn.Took != 3*time.Second || turn.Items[0].Tool.Status != model.StatusFailed ||
		turn.Items[1].Permission.State != model.PermissionAnswered || turn.Items[2].Permission.State != model.PermissionCancelled {
		t.Errorf("got %s: %+v", outline(tl), turn)
	}
}

func randomUpdate(r *rand.Rand) wire.Update {
	id, text := []string{"", "a", "b", "c"}[r.IntN(4)], wire.Text([]string{"", "x", "two words", "日本語\n"}[r.IntN(4)])
	states := []wire.State{wire.Running, wire.Reconnecting, wire.Done, wire.Failed, "unheard of"}
	switch r.IntN(12) {
	case 0:
		return wire.Chunk(wire.UserChunk, id, text)
	case 1:
		return wire.Chunk(wire.ThoughtChunk, id, text)
	case 2:
		return wire.Update{Kind: wire.ToolCall, ToolCallID: id, Title: "t"}
	case 3:
		return wire.Update{Kind: wire.ToolUpdate, ToolCallID: id, Status: "completed"}
	case 4:
		return wire.Update{Kind: []string{wire.Plan, wire.AgentChunk, wire.UserChunk, wire.Usage}[r.IntN(4)]}
	case 5:
		return wire.Mark(wire.UpdateExtras{Turn: &wire.Turn{State: states[r.IntN(len(states))], Attempt: r.IntN(3)}})
	case 6:
		return wire.Mark(wire.UpdateExtras{Compacted: r.IntN(2) == 0, Retell: r.IntN(4) == 0, EntryID: id})
	case 7:
		u := wire.Chunk(wire.AgentChunk, id, text)
		u.Meta.Extras.Replace = true
		return u
	}
	return wire.Chunk(wire.AgentChunk, id, text)
}

func TestAnyUpdatesGiveTheSameTimelineLiveAndReplayedAndChangeNoEarlierOne(t *testing.T) {
	for seed := range uint64(300) {
		r := rand.New(rand.NewPCG(seed, 0))
		var updates []wire.Update
		live, published := &model.Timeline{}, map[*model.Timeline]string{}
		for range 60 {
			updates = append(updates, randomUpdate(r))
			live = timeline.Apply(live, now, updates[len(updates)-1])
			published[live] = dump(live)
		}
		if replayed := timeline.Apply(&model.Timeline{}, now, updates...); dump(replayed) != dump(live) {
			t.Fatalf("seed %d: live\n%s\nreplayed\n%s", seed, dump(live), dump(replayed))
		}
		for earlier, then := range published {
			if dump(earlier) != then {
				t.Fatalf("seed %d: a published timeline was changed", seed)
			}
			checkShape(t, seed, earlier)
		}
	}
}

func dump(t *model.Timeline) string {
	text, _ := json.Marshal(t)
	return string(text)
}

func checkShape(t *testing.T, seed uint64, tl *model.Timeline) {
	seen := map[[2]string]bool{}
	unique := func(id [2]string) {
		if seen[id] {
			t.Fatalf("seed %d: %q is there twice", seed, id)
		}
		seen[id] = true
	}
	for i, turn := range tl.Turns {
		unique([2]string{turn.ID})
		for _, item := range turn.Items {
			unique([2]string{turn.ID, item.ID})
		}
		if turn.State.Active() && i < len(tl.Turns)-1 {
			t.Fatalf("seed %d: turn %d is active and not the last", seed, i)
		}
	}
}

func TestAnySplitOfATextGivesTheSameItem(t *testing.T) {
	text := []rune("\n\n# Title\n\nSome 日本語 and\n\n\n    code\n")
	whole := timeline.Apply(&model.Timeline{}, now, wire.Chunk(wire.AgentChunk, "", wire.Text(string(text))))
	for size := 1; size < len(text); size++ {
		split := &model.Timeline{}
		for piece := range slices.Chunk(text, size) {
			split = timeline.Apply(split, now, wire.Chunk(wire.AgentChunk, "", wire.Text(string(piece))))
		}
		if !reflect.DeepEqual(split, whole) {
			t.Errorf("in pieces of %d: %q", size, outline(split))
		}
	}
}

func longReplay() (updates []wire.Update) {
	for i := range 1000 {
		id := fmt.Sprint("turn", i)
		updates = append(updates, wire.Chunk(wire.UserChunk, id, wire.Text("Question")), wire.Chunk(wire.AgentChunk, id, wire.Text(strings.Repeat("word ", 200))))
	}
	return updates
}

func TestAChunkSharesWhatItDoesNotChange(t *testing.T) {
	before := timeline.Apply(&model.Timeline{}, now, longReplay()...)
	after := timeline.Apply(before, now, wire.Chunk(wire.AgentChunk, "next", wire.Text("more")))
	if !slices.Equal(before.Turns[:999], after.Turns[:999]) || before.Turns[999] == after.Turns[999] || before.Turns[999].Items[0] != after.Turns[999].Items[0] {
		t.Error("only the last turn should be new, and only its last item")
	}
}

func BenchmarkReplayOf1000Turns(b *testing.B) {
	updates := longReplay()
	for b.Loop() {
		timeline.Apply(&model.Timeline{}, now, updates...)
	}
}
