package host

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"clawx/acp/model"
	"clawx/host/api"
	"clawx/host/local"
)

// ask sends a message for the command line, shows its chat, and emits the reply as it grows.
func (h *Host) ask(ctx context.Context, message local.Message, emit func(local.Output)) (err error) {
	var key string
	if message.Key == "" {
		key = h.Conversations.New("", "")
	} else if key, err = h.chat.Key(message.Key); err != nil {
		return err
	}
	var files []*model.Attachment
	for _, path := range message.Files {
		ready, err := h.Conversations.Prepare(ctx, key, path)
		if err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		if files = append(files, ready.File); ready.Outside {
			emit(local.Output{Note: path + " is outside the chat's workspace, so the agent's file tools cannot read it"})
		}
	}

	changed := make(chan struct{}, 1)
	wake := func() {
		select {
		case changed <- struct{}{}:
		default:
		}
	}
	defer h.events.Subscribe(func(api.Event) { wake() })()
	ended, err := h.Conversations.Send(key, message.Text, files...)
	if err != nil {
		return err
	}
	h.events.publish(api.ShowRequested{Key: key, Quietly: true})

	wake()
	reply := replyPrinter{emit: emit, told: map[string]bool{}}
	for {
		select {
		case turn := <-ended:
			reply.print(turn)
			return reply.finish(turn)
		case <-changed:
			turn := h.Conversations.Get(key).Timeline.Active()
			if turn == nil {
				continue
			}
			reply.print(turn)
			if status := h.Runtime.Status(); turn.State == model.TurnWaiting && !status.Gateway.Ready {
				if failure := status.Failure(); failure != nil {
					h.Conversations.Stop(key)
					return failure
				}
				if reply.tell("waiting for the Gateway"); status.Gateway.State == api.GatewayStopped {
					reply.tell("it is stopped; start it in Settings")
				}
			}
		case <-ctx.Done():
			if errors.Is(context.Cause(ctx), local.ErrInterrupted) {
				h.Conversations.Stop(key)
				return local.ErrInterrupted
			}
			return errors.New("ClawX quit before the reply was finished")
		}
	}
}

// replyPrinter turns the states of a turn into a stream of text, and notes about the rest.
type replyPrinter struct {
	emit func(local.Output)
	// printed has what was printed of each stretch of text.
	printed []string
	started bool
	told    map[string]bool
}

func (p *replyPrinter) print(turn *model.Turn) {
	var parts []string
	for _, item := range turn.Items {
		if item.Kind == model.ItemText && strings.TrimSpace(item.Text) != "" {
			parts = append(parts, strings.TrimSpace(item.Text))
		}
		if item.Kind == model.ItemPermission && item.Permission.State == model.PermissionPending {
			p.tell("waiting for your answer in the ClawX window: " + item.Permission.Title)
		}
	}
	if retry := turn.Retry; retry != nil {
		p.tell(fmt.Sprintf("%s, attempt %d of %d", retry.Cause, retry.Attempt, retry.MaxAttempts))
	}

	// What is printed cannot be taken back, so replaced text starts afresh after a blank line.
	for i, part := range parts {
		if i == len(p.printed) {
			p.begin("")
		}
		rest, continues := strings.CutPrefix(part, p.printed[i])
		if !continues {
			p.printed = p.printed[:i]
			p.begin("the reply was cut and starts again")
		}
		if p.printed[i] = part; rest != "" {
			p.emit(local.Output{Text: rest})
			p.started = true
		}
	}
}

// begin opens the next stretch of text.
func (p *replyPrinter) begin(note string) {
	if p.printed = append(p.printed, ""); p.started {
		p.emit(local.Output{Text: "\n\n", Note: note})
	}
}

func (p *replyPrinter) tell(note string) {
	if !p.told[note] {
		p.told[note] = true
		p.emit(local.Output{Note: note})
	}
}

func (p *replyPrinter) finish(turn *model.Turn) error {
	if p.started {
		p.emit(local.Output{Text: "\n"})
	}
	switch turn.State {
	case model.TurnFailed:
		return fmt.Errorf("%s: %s", turn.Failure.Cause, turn.Failure.Message)
	case model.TurnStopped:
		return errors.New("the reply was stopped")
	case model.TurnInterrupted:
		return errors.New("the Gateway went away before the reply was finished")
	case model.TurnTruncated:
		p.tell("the reply reached the model's token limit")
	}
	return nil
}
