package config

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"

	"github.com/natefinch/atomic"
)

// A Gateway refuses to start if its config changes while it boots. A change made then is stored
// beside the file as a merge patch, shows in every read, and goes into the file once that is safe.
type pending struct {
	Cause Cause `json:"cause"`
	Patch Doc   `json:"patch"`
}

func (c *Coordinator) pendingPath() string { return c.options.Path + ".pending" }

// Launching makes a last change before a process starts on the file, and returns what it will find.
// Until Exited, a change made while there is no connection leaves the file alone.
func (c *Coordinator) Launching(ctx context.Context, cause Cause, prepare Change) (doc Doc, err error) {
	err = c.update(ctx, func(ctx context.Context) error {
		if err := c.updateFile(ctx, cause, prepare); err != nil {
			return err
		}
		c.launched = true
		doc, err = c.readFile(ctx)
		return err
	})
	return doc, err
}

// Exited says that no process uses the file any more.
func (c *Coordinator) Exited(ctx context.Context) error {
	return c.update(ctx, func(ctx context.Context) error {
		c.launched = false
		return c.flush(ctx)
	})
}

func (c *Coordinator) readPending() (waiting pending, err error) {
	text, err := readText(c.pendingPath())
	if err == nil && text != "" {
		if err = json.Unmarshal([]byte(text), &waiting); err != nil {
			err = fmt.Errorf("%s: %w", c.pendingPath(), err)
		}
	}
	return waiting, err
}

// postpone adds a change to those that wait.
func (c *Coordinator) postpone(cause Cause, change Change) error {
	waiting, err := c.readPending()
	if err != nil {
		return err
	}
	text, err := readText(c.options.Path)
	if err != nil {
		return err
	}
	// The text is thrown away. Making it shows now whether the change can be written later.
	if _, err := rewrite(c.options.Path, text, func(doc Doc) error {
		before := doc.clone()
		doc.apply(waiting.Patch)
		err := change(doc)
		waiting = pending{cause, difference(before, doc)}
		return err
	}); err != nil {
		return err
	}
	data, _ := json.Marshal(waiting)
	return atomic.WriteFile(c.pendingPath(), bytes.NewReader(data))
}

// flush writes the changes that wait into the file.
func (c *Coordinator) flush(ctx context.Context) error {
	waiting, err := c.readPending()
	if err != nil || waiting.Cause == "" {
		return err
	}
	err = c.changeFile(ctx, waiting.Cause, func(doc Doc) error {
		doc.apply(waiting.Patch)
		return nil
	})
	// A patch that can never be written must not stand in the way of every later change.
	if err == nil || errors.Is(err, ErrIncluded) {
		err = errors.Join(err, os.Remove(c.pendingPath()))
	}
	return err
}
