package timeline

import (
	"cmp"
	"strings"
	"time"

	sdk "github.com/coder/acp-go-sdk"

	"clawx/acp/model"
	"clawx/acp/wire"
)

var states = map[wire.State]model.TurnState{
	wire.Running: model.TurnRunning, wire.Reconnecting: model.TurnReconnecting, wire.Done: model.TurnDone, wire.Stopped: model.TurnStopped,
	wire.Truncated: model.TurnTruncated, wire.Interrupted: model.TurnInterrupted, wire.Failed: model.TurnFailed,
}

func (e *editor) mark(extras wire.UpdateExtras, now time.Time) {
	if extras.Replay != nil {
		e.Turns, e.HasOlder = nil, extras.Replay.HasOlder
	}
	if last := e.last(); extras.EntryID != "" && last != nil && last.User != nil {
		user := *last.User
		user.EntryID = extras.EntryID
		e.turn().User = &user
	}
	if extras.Retell && e.last() != nil {
		e.turn().Items = nil
	}
	if extras.Compacted {
		e.put(&model.Item{ID: e.freeID("compaction"), Kind: model.ItemCompaction})
	}
	if extras.Turn != nil {
		e.setState(*extras.Turn, now)
	}
}

func (e *editor) setState(next wire.Turn, now time.Time) {
	state, known := states[next.State]
	if !known {
		return
	}
	turn := e.turn()
	switch was := turn.State.Active(); {
	case state.Active() && !was:
		turn.Started, turn.Took = now, 0
	case was && !state.Active():
		turn.Took = now.Sub(turn.Started)
	}
	turn.State, turn.Retry, turn.Failure = state, nil, nil
	cause := cmp.Or(next.Cause, model.CauseOther)
	switch {
	case state == model.TurnFailed:
		turn.Failure = &model.Failure{Cause: cause, Message: next.Message}
	case state == model.TurnRunning && next.Attempt > 0:
		turn.Retry = &model.Retry{Cause: cause, Attempt: next.Attempt, MaxAttempts: next.MaxAttempts}
	}
	if !state.Active() {
		closeItems(turn)
	}
}

// closeItems leaves nothing waiting in a turn that has ended.
func closeItems(turn *model.Turn) {
	for i, item := range turn.Items {
		switch {
		case item.Kind == model.ItemPermission && item.Permission.State == model.PermissionPending:
			turn.Items[i] = resolved(item, nil)
		case item.Kind == model.ItemTool && (item.Tool.Status == model.StatusPending || item.Tool.Status == model.StatusRunning):
			call := *item.Tool
			call.Status = model.StatusFailed
			turn.Items[i] = &model.Item{ID: item.ID, Kind: item.Kind, Tool: &call}
		}
	}
}

func commands(available []sdk.AvailableCommand) []model.Command {
	var list []model.Command
	for _, c := range available {
		command := model.Command{Name: strings.TrimPrefix(c.Name, "/"), Description: c.Description}
		if c.Input != nil && c.Input.Unstructured != nil {
			command.Hint = c.Input.Unstructured.Hint
		}
		list = append(list, command)
	}
	return list
}

func options(offered []sdk.SessionConfigOption) []model.Option {
	var list []model.Option
	for _, o := range offered {
		if o.Select == nil {
			continue
		}
		option := model.Option{ID: string(o.Select.Id), Name: o.Select.Name, Value: string(o.Select.CurrentValue)}
		add := func(choices []sdk.SessionConfigSelectOption) {
			for _, choice := range choices {
				option.Choices = append(option.Choices, model.Choice{Value: string(choice.Value), Name: choice.Name})
			}
		}
		if flat := o.Select.Options.Ungrouped; flat != nil {
			add(*flat)
		}
		if groups := o.Select.Options.Grouped; groups != nil {
			for _, group := range *groups {
				add(group.Options)
			}
		}
		list = append(list, option)
	}
	return list
}
