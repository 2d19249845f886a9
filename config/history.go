package config

import (
	"context"
	"strings"
	"time"

	"clawx/config/store"
)

// maxVersions is how many versions the history keeps, besides the last one known to work.
const maxVersions = 200

// Cause says why a version of the config came to be.
type Cause string

// The causes that this package gives. Callers of Update have their own.
const (
	CauseOutside Cause = "outside" // an editor, or OpenClaw itself
	CauseRestore Cause = "restore"
)

// record adds text to the history unless it is the newest version there.
func (c *Coordinator) record(ctx context.Context, text string, cause Cause) error {
	if text == c.seen || strings.TrimSpace(text) == "" {
		return nil
	}
	version := store.ConfigVersion{Time: time.Now(), Cause: string(cause), Text: c.conceal(text)}
	id, pruned, err := c.options.Store.AddConfigVersion(ctx, version, maxVersions)
	if err != nil {
		return err
	}
	c.seen, c.seenID = text, id
	if pruned {
		c.forgetUnusedLiterals(ctx)
	}
	return nil
}

// noteText is record for when a failure must not fail the caller. The next look tries again.
func (c *Coordinator) noteText(ctx context.Context, text string, cause Cause) {
	if err := c.record(context.WithoutCancel(ctx), text, cause); err != nil {
		c.options.Log.Warn("a version of the config was not kept", "cause", err)
	}
}

// note records the file as it is now.
func (c *Coordinator) note(ctx context.Context, cause Cause) {
	if text, err := readText(c.options.Path); err == nil {
		c.noteText(ctx, text, cause)
	}
}

// markGood notes that the Gateway runs on the newest version, if the file still holds that one.
func (c *Coordinator) markGood(ctx context.Context) {
	if text, _ := readText(c.options.Path); text != c.seen {
		return
	}
	if err := c.options.Store.MarkConfigGood(ctx, c.seenID); err != nil {
		c.options.Log.Warn("a working config was not marked", "cause", err)
	}
}

// Versions lists the history of the managed Gateway's config, newest first and without the texts.
func (c *Coordinator) Versions(ctx context.Context) (versions []store.ConfigVersion, err error) {
	err = c.Exclusive(ctx, func(ctx context.Context) error {
		c.note(ctx, CauseOutside)
		versions, err = c.options.Store.ConfigVersions(ctx)
		return err
	})
	return versions, err
}

// Restore makes a kept version the config again, whatever state the file and the Gateway are in.
// The text returns as it was, comments included, unless amend has something to change in it.
func (c *Coordinator) Restore(ctx context.Context, id int64, amend Change) error {
	return c.update(ctx, func(ctx context.Context) error {
		was, err := readText(c.options.Path)
		if err != nil {
			return err
		}
		// The file may be the only place left that has a secret of the older version.
		c.noteText(ctx, was, CauseOutside)
		text, _, err := c.options.Store.ConfigText(ctx, id)
		if err == nil {
			text, err = c.reveal(text)
		}
		if err == nil {
			text, err = rewrite(c.options.Path, text, amend)
		}
		if err != nil || text == was {
			return err
		}
		// A running Gateway watches the file. Its RPCs would drop the comments, and refuse to work
		// on a broken config at all.
		if err := c.writeFile(ctx, CauseRestore, was, text); err != nil {
			return err
		}
		return c.settle(ctx, true)
	})
}
