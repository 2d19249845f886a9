// Package timeline reduces ACP updates to a model.Timeline. Replayed and live updates take the
// same path. Every function returns a new timeline and leaves its argument as it was.
package timeline

import (
	"slices"
	"strconv"
	"time"

	"clawx/acp/model"
	"clawx/acp/wire"
)

// Apply returns t after the updates, which arrived at now. Unknown kinds change nothing.
func Apply(t *model.Timeline, now time.Time, updates ...wire.Update) *model.Timeline {
	e := edit(t)
	for i := range updates {
		e.apply(&updates[i], now)
	}
	return &e.Timeline
}

// Begin adds the turn for a message that is sent from here.
func Begin(t *model.Timeline, turn *model.Turn) *model.Timeline {
	e := edit(t)
	e.Turns = append(e.Turns, turn)
	return &e.Timeline
}

// Remove takes out a turn whose message was never accepted.
func Remove(t *model.Timeline, turnID string) *model.Timeline {
	e := edit(t)
	e.Turns = slices.DeleteFunc(e.Turns, func(turn *model.Turn) bool { return turn.ID == turnID })
	return &e.Timeline
}

// SetState says how the last turn stands.
func SetState(t *model.Timeline, now time.Time, state wire.Turn) *model.Timeline {
	return Apply(t, now, wire.Mark(wire.UpdateExtras{Turn: &state}))
}

// Ask adds a request to the last turn, in place of an earlier one with the same ID.
func Ask(t *model.Timeline, request *model.Permission) *model.Timeline {
	e := edit(t)
	e.put(&model.Item{ID: permissionID(request.ID), Kind: model.ItemPermission, Permission: request})
	return &e.Timeline
}

// Resolve ends a pending request: with an answer, or as cancelled if that is nil.
func Resolve(t *model.Timeline, requestID string, answer *model.Answer) *model.Timeline {
	e := edit(t)
	if item := e.find(permissionID(requestID)); item != nil && item.Permission.State == model.PermissionPending {
		e.put(resolved(item, answer))
	}
	return &e.Timeline
}

func permissionID(id string) string { return "permission:" + id }

func resolved(item *model.Item, answer *model.Answer) *model.Item {
	request := *item.Permission
	if request.State = model.PermissionCancelled; answer != nil {
		request.State, request.Answer = model.PermissionAnswered, *answer
	}
	return &model.Item{ID: item.ID, Kind: item.Kind, Permission: &request}
}

// editor changes a copy of a timeline. It copies the last turn once, when that first changes.
type editor struct {
	model.Timeline
	owned *model.Turn
}

func edit(t *model.Timeline) *editor {
	e := &editor{Timeline: *t}
	e.Turns = slices.Clone(t.Turns)
	return e
}

func (e *editor) last() *model.Turn {
	if len(e.Turns) == 0 {
		return nil
	}
	return e.Turns[len(e.Turns)-1]
}

// turn returns the last turn, ready to be changed.
func (e *editor) turn() *model.Turn {
	switch last := e.last(); last {
	case nil:
		e.add("")
	case e.owned:
	default:
		turn := *last
		turn.Items = slices.Clone(last.Items)
		e.owned, e.Turns[len(e.Turns)-1] = &turn, &turn
	}
	return e.owned
}

func (e *editor) add(id string) *model.Turn {
	if id == "" {
		id = "turn:" + strconv.Itoa(len(e.Turns))
	}
	e.owned = &model.Turn{ID: id}
	e.Turns = append(e.Turns, e.owned)
	return e.owned
}

func (e *editor) index(id string) int {
	if last := e.last(); last != nil {
		for i, item := range slices.Backward(last.Items) {
			if item.ID == id {
				return i
			}
		}
	}
	return -1
}

// find returns an item of the last turn, or nil.
func (e *editor) find(id string) *model.Item {
	if i := e.index(id); i >= 0 {
		return e.last().Items[i]
	}
	return nil
}

// put replaces the item with the same ID in the last turn, or adds it at the end.
func (e *editor) put(item *model.Item) {
	turn := e.turn()
	if i := e.index(item.ID); i >= 0 {
		turn.Items[i] = item
	} else {
		turn.Items = append(turn.Items, item)
	}
}

// freeID returns base, or a variant of it that no item of the last turn has.
func (e *editor) freeID(base string) string {
	id := base
	for n := len(e.turn().Items); e.index(id) >= 0; n++ {
		id = base + "#" + strconv.Itoa(n)
	}
	return id
}

func (e *editor) apply(u *wire.Update, now time.Time) {
	switch u.Kind {
	case wire.UserChunk:
		e.userChunk(u, now)
	case wire.AgentChunk:
		e.agentChunk(u, model.ItemText)
	case wire.ThoughtChunk:
		e.agentChunk(u, model.ItemThought)
	case wire.ToolCall, wire.ToolUpdate:
		e.tool(u)
	case wire.Plan:
		e.plan(u)
	case wire.Commands:
		e.Commands = commands(u.Commands)
	case wire.Options:
		e.Options = options(u.Options)
	case wire.Usage:
		if u.Used != nil {
			e.Usage = model.Usage{Used: *u.Used, Size: u.Size}
		}
	case wire.Info:
		e.mark(u.Meta.Extras, now)
	}
}
