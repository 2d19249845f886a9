package chat

import (
	"cmp"
	"slices"

	"clawx/acp/changes"
	"clawx/acp/model"
)

// view is a conversation's timeline with what the host adds to it. It keeps each turn's pointer
// for as long as nothing about that turn changes.
type view struct {
	// supplements is by turn ID, and scheduled stands in for the empty replay of a schedule.
	supplements map[string]*model.Supplement
	scheduled   []*model.Turn

	source, shown *model.Timeline
	turns         map[string]viewTurn
}

type viewTurn struct {
	source, shown *model.Turn
	// calls are the items that shown.Files was worked out from.
	calls []*model.Item
}

// of returns the timeline to show. Paths in tool calls are resolved in workspace.
func (v *view) of(source *model.Timeline, workspace string) *model.Timeline {
	if source == v.source {
		return v.shown
	}
	if v.turns == nil {
		v.turns = make(map[string]viewTurn, len(source.Turns))
	}
	shown := *source
	shown.Turns = append(make([]*model.Turn, 0, len(v.scheduled)+len(source.Turns)), v.scheduled...)
	for _, turn := range source.Turns {
		known, supplement := v.turns[turn.ID], v.supplements[turn.ID]
		if known.source != turn || known.shown.Supplement != supplement {
			known = decorate(known, turn, supplement, workspace)
			v.turns[turn.ID] = known
		}
		shown.Turns = append(shown.Turns, known.shown)
	}
	v.source, v.shown = source, &shown
	return v.shown
}

func decorate(before viewTurn, turn *model.Turn, supplement *model.Supplement, workspace string) viewTurn {
	shown := *turn
	next := viewTurn{turn, &shown, slices.DeleteFunc(slices.Clone(turn.Items), func(item *model.Item) bool { return !changes.Counts(item) })}
	if shown.Supplement = supplement; before.shown != nil && slices.Equal(next.calls, before.calls) {
		shown.Files = before.shown.Files
	} else {
		shown.Files = changes.Of(next.calls, workspace, workspace)
	}
	if supplement != nil && turn.Started.IsZero() && !turn.State.Active() {
		shown.Took = cmp.Or(turn.Took, supplement.Took)
	}
	return next
}
