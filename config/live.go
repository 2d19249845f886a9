package config

import (
	"context"
	"encoding/json"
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
func (c *Coordinator) fetchFresh(ctx context.Context, conn gateway.Caller, attached bool) (snapshot, error) {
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
		if loadErr == nil && shows(plain(current.Parsed), plain(written)) && shows(plain(written), plain(current.Parsed)) {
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
	Raw          string   `json:"raw"`
	BaseHash     string   `json:"baseHash"`
	ReplacePaths []string `json:"replacePaths,omitempty"`
}

func (c *Coordinator) updateLive(ctx context.Context, conn gateway.Caller, attached bool, cause Cause, change Change) error {
	before, err := c.fetchFresh(ctx, conn, attached)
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
	if _, refused := errors.AsType[*gateway.Error](err); isCutOff(err) || !refused && errors.Is(err, context.DeadlineExceeded) {
		if !c.wasSaved(ctx, attached, difference(before.Source, after)) {
			return fmt.Errorf("%w: %w", ErrLost, err)
		}
	} else if err != nil {
		return err
	}
	if !attached {
		c.note(ctx, cause)
	}
	return c.confirm(ctx, conn, attached)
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
	if refusal, ok := errors.AsType[*gateway.Error](err); ok && strings.Contains(refusal.Message+string(refusal.RawDetails), "CONFIG_WRITE_REJECTED") {
		// The Gateway takes a much smaller document for an accident. A patch shows that it is meant.
		patch := difference(before.Source, after)
		data, _ := json.Marshal(patch)
		err = conn.Call(ctx, "config.patch", write{string(data), before.Hash, arrayPaths(before.Source, patch, "")}, nil)
	}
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

// arrayPaths lists the arrays of doc that patch replaces or removes, each of which the Gateway
// wants named.
func arrayPaths(doc, patch Doc, prefix string) (paths []string) {
	for _, key := range patch.Keys() {
		if doc.List(key) != nil {
			paths = append(paths, prefix+key)
		} else if inner := doc.Object(key); inner != nil {
			touched := patch.Object(key)
			if touched == nil {
				touched = inner
			}
			paths = append(paths, arrayPaths(inner, touched, prefix+key+".")...)
		}
	}
	return paths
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
func (c *Coordinator) confirm(ctx context.Context, conn gateway.Caller, attached bool) error {
	ctx, cancel := context.WithTimeout(ctx, applyTimeout)
	defer cancel()
	for {
		current, err := c.fetchFresh(ctx, conn, attached)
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
