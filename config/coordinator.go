// Package config reads and changes OpenClaw's config, and keeps its history.
//
// While the Gateway runs it owns the file, so reads and changes go through its RPCs. Otherwise they
// go to the file. Either way a change starts from the config as it is now, and notices a rival one.
package config

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/hashicorp/go-hclog"

	"clawx/config/secrets"
	"clawx/config/store"
	"clawx/gateway"
)

// timeout bounds one read or change, with its wait in the queue, where the caller sets no deadline.
const timeout = 2 * time.Minute

// The ways in which a change can be refused, beyond a *SyntaxError and a
// *gateway.InvalidConfigError.
var (
	ErrConflict = errors.New("something else keeps changing the config")
	ErrDetached = errors.New("the attached Gateway is not connected")
	ErrIncluded = errors.New("that part of the config is in an included file, which only a running Gateway can change")
	ErrLost     = errors.New("the Gateway went away before it had saved the change")
	// ErrNotApplied leaves the change saved.
	ErrNotApplied = errors.New("the Gateway has saved the config but has not applied it")
)

// A Change edits the config in place. It may be run more than once, so it has no other effect.
type Change func(Doc) error

// Options configure a Coordinator.
type Options struct {
	// Path is the config file of the managed Gateway.
	Path  string
	Store *store.Store
	Vault *secrets.Vault
	Log   hclog.Logger
	// Link returns the connection to the Gateway, nil while there is none, and whether the
	// Gateway is an attached one, of which Path knows nothing.
	Link func() (conn gateway.Caller, attached bool)
	// DroppingComments is told which version keeps the comments that a write is about to drop.
	DroppingComments func(versionID int64)
}

// Coordinator makes one read or change at a time.
type Coordinator struct {
	options Options
	turn    chan struct{}

	// turn guards the rest.
	launched bool
	// seen is the text of the newest version, as a shortcut past the database.
	seen   string
	seenID int64
}

// New returns a Coordinator. It touches nothing until it is used.
func New(options Options) *Coordinator {
	return &Coordinator{options: options, turn: make(chan struct{}, 1)}
}

// Exclusive runs fn while nothing else reads or changes the config.
func (c *Coordinator) Exclusive(ctx context.Context, fn func(context.Context) error) error {
	if _, bounded := ctx.Deadline(); !bounded {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, timeout)
		defer cancel()
	}
	select {
	case c.turn <- struct{}{}:
		defer func() { <-c.turn }()
		return fn(ctx)
	case <-ctx.Done():
		return fmt.Errorf("waiting for another change of the config: %w", ctx.Err())
	}
}

// Attached reports whether Read and Update go to an attached Gateway.
func (c *Coordinator) Attached() bool {
	_, attached := c.options.Link()
	return attached
}

// Read returns the config of the Gateway in use, as the user wrote it but with includes merged.
// Secrets and the ids of references to them may be Redacted.
func (c *Coordinator) Read(ctx context.Context) (doc Doc, err error) {
	err = c.Exclusive(ctx, func(ctx context.Context) error {
		conn, attached := c.options.Link()
		// Until a waiting change has gone in, the Gateway's view lacks it.
		if waiting, _ := c.readPending(); conn != nil && (attached || waiting.Cause == "") {
			current, err := fetchValid(ctx, conn)
			if doc = current.Source; attached || !isCutOff(err) {
				return err
			}
		} else if attached {
			return ErrDetached
		}
		doc, err = c.readFile(ctx)
		return err
	})
	return doc, err
}

// ReadManaged returns the config in the managed Gateway's file, whichever Gateway is in use.
func (c *Coordinator) ReadManaged(ctx context.Context) (doc Doc, err error) {
	err = c.Exclusive(ctx, func(ctx context.Context) error {
		doc, err = c.readFile(ctx)
		return err
	})
	return doc, err
}

func (c *Coordinator) readFile(ctx context.Context) (Doc, error) {
	text, err := readText(c.options.Path)
	if err != nil {
		return nil, err
	}
	c.note(ctx, CauseOutside)
	_, doc, err := load(c.options.Path, text)
	if err != nil {
		return nil, err
	}
	waiting, err := c.readPending()
	doc.apply(waiting.Patch)
	return doc, err
}

// Update changes the config of the Gateway in use. If that Gateway runs, the change is in effect
// when Update returns. Update never starts or restarts a Gateway.
func (c *Coordinator) Update(ctx context.Context, cause Cause, change Change) error {
	return c.update(ctx, func(ctx context.Context) error {
		conn, attached := c.options.Link()
		if conn != nil {
			if err := c.updateLive(ctx, conn, attached, cause, change); attached || !errors.Is(err, errUnsent) {
				return err
			}
		} else if attached {
			return ErrDetached
		}
		if c.launched {
			return c.postpone(cause, change)
		}
		return c.updateFile(ctx, cause, change)
	})
}

// UpdateManaged changes the file of the managed Gateway, which must not be running.
func (c *Coordinator) UpdateManaged(ctx context.Context, cause Cause, change Change) error {
	return c.update(ctx, func(ctx context.Context) error { return c.updateFile(ctx, cause, change) })
}

// update gives a write a second try after a conflict, from a fresh start.
func (c *Coordinator) update(ctx context.Context, try func(context.Context) error) error {
	return c.Exclusive(ctx, func(ctx context.Context) error {
		if err := try(ctx); !errors.Is(err, ErrConflict) {
			return err
		}
		return try(ctx)
	})
}

func (c *Coordinator) updateFile(ctx context.Context, cause Cause, change Change) error {
	if err := c.flush(ctx); err != nil {
		return err
	}
	return c.changeFile(ctx, cause, change)
}

func (c *Coordinator) changeFile(ctx context.Context, cause Cause, change Change) error {
	was, err := readText(c.options.Path)
	if err != nil {
		return err
	}
	text, err := rewrite(c.options.Path, was, change)
	if err != nil || text == was {
		c.note(ctx, CauseOutside)
		return err
	}
	return c.writeFile(ctx, cause, was, text)
}

func (c *Coordinator) writeFile(ctx context.Context, cause Cause, was, text string) error {
	if err := c.beforeWrite(ctx, was, cause); err != nil {
		return err
	}
	// A Gateway that finds the file much smaller than its backup silently goes back to the backup.
	_ = os.Rename(c.options.Path+".bak", c.options.Path+".bak.old")
	if err := replaceText(c.options.Path, was, text); err != nil {
		return err
	}
	c.noteText(ctx, text, cause)
	return nil
}

// beforeWrite makes sure that the text about to be replaced is in the history.
func (c *Coordinator) beforeWrite(ctx context.Context, was string, cause Cause) error {
	if err := c.record(ctx, was, CauseOutside); err != nil {
		return fmt.Errorf("keeping the config as it was: %w", err)
	}
	if cause != CauseRestore && hasComments(was) {
		c.options.DroppingComments(c.seenID)
	}
	return nil
}

// ReloadSecrets makes the managed Gateway ask for its secrets again, and reports whether it was
// there to do so.
func (c *Coordinator) ReloadSecrets(ctx context.Context) (reloaded bool, err error) {
	err = c.Exclusive(ctx, func(ctx context.Context) error {
		conn, attached := c.options.Link()
		if conn == nil || attached {
			return nil
		}
		if err := conn.Call(ctx, "secrets.reload", struct{}{}, nil); !isCutOff(err) {
			reloaded = err == nil
			return err
		}
		return nil
	})
	return reloaded, err
}

// Settle waits until a connected Gateway has applied the file as it is now, and then marks that
// version as one that works.
func (c *Coordinator) Settle(ctx context.Context) error {
	return c.update(ctx, func(ctx context.Context) error { return c.settle(ctx, false) })
}

func (c *Coordinator) settle(ctx context.Context, mended bool) error {
	conn, attached := c.options.Link()
	if conn == nil || attached {
		return nil
	}
	if err := c.flush(ctx); err != nil {
		return err
	}
	c.note(ctx, CauseOutside)
	return c.confirm(ctx, conn, false, mended)
}
