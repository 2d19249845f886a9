package config

import (
	"context"
	"errors"
	"strings"

	"clawx/gateway"
)

// Delegate runs a call that makes the Gateway write the config itself, as one change among the
// others. When it returns, what the call wrote is in effect.
func (c *Coordinator) Delegate(ctx context.Context, cause Cause, call func(context.Context, gateway.Caller) error) error {
	return c.Exclusive(ctx, func(ctx context.Context) (err error) {
		switch conn, attached := c.options.Link(); {
		case conn == nil:
			return ErrDetached
		case attached:
			err = whenFree(ctx, conn, call)
		default:
			err = c.recording(ctx, cause, func(ctx context.Context) error { return whenFree(ctx, conn, call) })
		}
		if conn, attached := c.options.Link(); err == nil && conn != nil {
			return c.confirm(ctx, conn, attached, false)
		}
		return err
	})
}

// whenFree repeats a call that the Gateway refuses because it is still reloading after the last change.
func whenFree(ctx context.Context, conn gateway.Caller, call func(context.Context, gateway.Caller) error) error {
	for {
		err := call(ctx, conn)
		if refusal, ok := errors.AsType[*gateway.Error](err); !ok || !strings.Contains(refusal.Message, "operation is already running") || pause(ctx) != nil {
			return err
		}
	}
}

// Lend lets another program change the file, which no Gateway may be running on. It returns the
// version that this made, or 0.
func (c *Coordinator) Lend(ctx context.Context, cause Cause, program func(context.Context) error) (versionID int64, err error) {
	err = c.Exclusive(ctx, func(ctx context.Context) error {
		c.note(ctx, CauseOutside)
		before := c.seenID
		err := c.recording(ctx, cause, program)
		if c.seenID != before {
			versionID = c.seenID
		}
		return err
	})
	return versionID, err
}

// recording keeps the file as it is before and after a write by OpenClaw.
func (c *Coordinator) recording(ctx context.Context, cause Cause, write func(context.Context) error) error {
	if err := c.flush(ctx); err != nil {
		return err
	}
	was, err := readText(c.options.Path)
	if err == nil {
		err = c.beforeWrite(ctx, was, cause)
	}
	if err != nil {
		return err
	}
	defer c.note(ctx, cause)
	return write(ctx)
}

// Edited returns the Change that makes of any config what an edit made of one text of it.
func Edited(was, now string) (Change, error) {
	from, _, err := load("openclaw.json", was)
	if err != nil {
		return nil, err
	}
	to, _, err := load("openclaw.json", now)
	return func(doc Doc) error {
		doc.apply(difference(from, to))
		return nil
	}, err
}
