package config

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"clawx/gateway"
)

const (
	applyTimeout = time.Minute
	watcherLag   = 5 * time.Second
	applyPoll    = 200 * time.Millisecond
)

// errUnsent means that the Gateway went away before a change was sent to it.
var errUnsent = errors.New("the Gateway went away")

// snapshot is the answer to config.get.
type snapshot struct {
	Valid    bool            `json:"valid"`
	Issues   []gateway.Issue `json:"issues"`
	Hash     string          `json:"hash"`
	Raw      string          `json:"raw"`
	Parsed   Doc             `json:"parsed"`
	Source   Doc             `json:"sourceConfig"`
	Revision string          `json:"configRevisionHash"`
	Applied  string          `json:"appliedConfigHash"`
}

// fetchValid refuses the snapshot of a broken file, which the Gateway reports as an empty config.
func fetchValid(ctx context.Context, conn gateway.Caller) (current snapshot, err error) {
	if err = conn.Call(ctx, "config.get", struct{}{}, &current); err == nil && !current.Valid {
		err = &gateway.InvalidConfigError{Issues: current.Issues}
	}
	return current, err
}

// fetchFresh is fetchValid for a write. The Gateway answers from a cache until its watcher has
// seen the file change, so a snapshot that is behind the file is given a moment to catch up.
// Whether that of a broken file is behind cannot be told; mended says that it is likely to be.
func (c *Coordinator) fetchFresh(ctx context.Context, conn gateway.Caller, attached, mended bool) (snapshot, error) {
	for deadline := time.Now().Add(watcherLag); ; {
		current, err := fetchValid(ctx, conn)
		_, invalid := errors.AsType[*gateway.InvalidConfigError](err)
		if attached || err != nil && !invalid || time.Now().After(deadline) {
			return current, err
		}
		text, _ := readText(c.options.Path)
		written, _, loadErr := load(c.options.Path, text)
		if invalid && loadErr != nil {
			return current, loadErr // it has the line and the column
		}
		if invalid && !mended || loadErr == nil && shows(plain(current.Parsed), plain(written)) && shows(plain(written), plain(current.Parsed)) {
			return current, err
		}
		if err := pause(ctx); err != nil {
			return current, err
		}
	}
}

// isCutOff reports whether a call failed because the Gateway is going or has gone.
func isCutOff(err error) bool {
	if refusal, ok := errors.AsType[*gateway.Error](err); ok {
		return refusal.Details().Reason == gateway.ReasonDraining
	}
	_, closed := errors.AsType[*gateway.ClosedError](err)
	return closed
}

type write struct {
	Raw      string `json:"raw"`
	BaseHash string `json:"baseHash"`
}

func (c *Coordinator) updateLive(ctx context.Context, conn gateway.Caller, attached bool, cause Cause, change Change) error {
	if !attached {
		if err := c.flush(ctx); err != nil {
			return err
		}
	}
	before, err := c.fetchFresh(ctx, conn, attached, false)
	if isCutOff(err) {
		return fmt.Errorf("%w: %w", errUnsent, err)
	} else if err != nil {
		return err
	}
	after := before.Source.clone()
	if err := change(after); err != nil || after.equal(before.Source) {
		return err
	}
	if !attached {
		was, err := readText(c.options.Path)
		if err == nil {
			err = c.beforeWrite(ctx, was, cause)
		}
		if err != nil {
			return err
		}
	}

	err = send(ctx, conn, before, after)
	refusal, _ := errors.AsType[*gateway.Error](err)
	switch {
	case isCutOff(err) || errors.Is(err, context.DeadlineExceeded):
		if !c.wasSaved(ctx, attached, difference(before.Source, after)) {
			return fmt.Errorf("%w: %w", ErrLost, err)
		}
	case refusal != nil && strings.Contains(refusal.Message, "size-drop") && !attached:
		// The Gateway has found the change valid, but lets no RPC halve the config, not even a patch.
		if err := c.updateFile(ctx, cause, change); err != nil {
			return err
		}
	case err != nil:
		return err
	}
	if !attached {
		c.note(ctx, cause)
	}
	return c.confirm(ctx, conn, attached, false)
}

// send saves after in place of before.
func send(ctx context.Context, conn gateway.Caller, before snapshot, after Doc) error {
	raw, err := format(after, before.Raw)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, gateway.CallTimeout)
	defer cancel()
	err = conn.Call(ctx, "config.set", write{Raw: raw, BaseHash: before.Hash}, nil)
	if refusal, ok := errors.AsType[*gateway.Error](err); ok {
		if strings.Contains(refusal.Message, "config changed since last load") {
			return ErrConflict
		}
		if issues := refusal.Details().Issues; len(issues) > 0 {
			return &gateway.InvalidConfigError{Issues: issues}
		}
	}
	return err
}

// wasSaved settles a write whose answer never came, without sending it again.
func (c *Coordinator) wasSaved(ctx context.Context, attached bool, patch Doc) bool {
	if !attached {
		text, _ := readText(c.options.Path)
		_, doc, err := load(c.options.Path, text)
		return err == nil && shows(map[string]any(doc), map[string]any(patch))
	}
	for pause(ctx) == nil {
		if conn, _ := c.options.Link(); conn != nil {
			if current, err := fetchValid(ctx, conn); !isCutOff(err) {
				return err == nil && shows(map[string]any(current.Source), map[string]any(patch))
			}
		}
	}
	return false
}

// confirm waits until the config in effect is the one saved. It compares revisions, because the
// event for one write never comes if another overtakes it.
func (c *Coordinator) confirm(ctx context.Context, conn gateway.Caller, attached, mended bool) error {
	ctx, cancel := context.WithTimeout(ctx, applyTimeout)
	defer cancel()
	for {
		current, err := c.fetchFresh(ctx, conn, attached, mended)
		switch {
		case isCutOff(err):
			return nil // it reads the file when it starts
		case err == nil && current.Applied == current.Revision:
			if !attached {
				c.markGood(ctx)
			}
			return nil
		case err == nil:
			err = pause(ctx)
		}
		if errors.Is(err, context.DeadlineExceeded) {
			return ErrNotApplied
		} else if err != nil {
			return fmt.Errorf("%w: %w", ErrNotApplied, err)
		}
	}
}

func pause(ctx context.Context) error {
	select {
	case <-time.After(applyPoll):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
