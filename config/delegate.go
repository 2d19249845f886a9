package config

import (
	"context"

	"clawx/gateway"
)

// Delegate runs a call that makes the Gateway write the config itself, as one change among the
// others. When it returns, what the call wrote is in effect.
func (c *Coordinator) Delegate(ctx context.Context, cause Cause, call func(context.Context, gateway.Caller) error) error {
	return c.Exclusive(ctx, func(ctx context.Context) error {
		conn, attached := c.options.Link()
		if conn == nil {
			return ErrDetached
		}
		if !attached {
			if err := c.beforeOthersWrite(ctx, cause); err != nil {
				return err
			}
		}
		err := call(ctx, conn)
		if !attached {
			c.note(ctx, cause)
		}
		if err != nil {
			return err
		}
		return c.confirm(ctx, conn, attached, false)
	})
}

// beforeOthersWrite readies the file for a write by OpenClaw.
func (c *Coordinator) beforeOthersWrite(ctx context.Context, cause Cause) error {
	if err := c.flush(ctx); err != nil {
		return err
	}
	was, err := readText(c.options.Path)
	if err != nil {
		return err
	}
	return c.beforeWrite(ctx, was, cause)
}
