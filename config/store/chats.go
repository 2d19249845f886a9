package store

import (
	"context"
	"database/sql"
)

// Draft is what a chat holds that the Gateway does not.
type Draft struct {
	Key string
	// Text is in the composer. Sending has left it, and is not known to have arrived.
	Text, Sending string
	// Unsent marks a chat that exists only here. Workspace is then the folder chosen for it.
	Unsent    bool
	Workspace string
	// Files has the paths of attached files, each followed by a NUL.
	Files string
	// Queue has the messages that wait for a reply to end, as JSON, or is "".
	Queue string
	// Options has the choices made for an unsent chat, as a URL query.
	Options string
}

// Drafts returns every draft.
func (s *Store) Drafts(ctx context.Context) ([]Draft, error) {
	scan := func(rows *sql.Rows, d *Draft) error {
		return rows.Scan(&d.Key, &d.Text, &d.Sending, &d.Unsent, &d.Workspace, &d.Files, &d.Queue, &d.Options)
	}
	return collect(scan)(s.db.QueryContext(ctx, `SELECT key, text, sending, unsent, workspace, files, queue, options FROM drafts`)) //nolint:rowserrcheck // collect does
}

// SaveDraft stores a draft, or removes it if it has nothing but its key.
func (s *Store) SaveDraft(ctx context.Context, d Draft) (err error) {
	if d == (Draft{Key: d.Key}) {
		_, err = s.db.ExecContext(ctx, `DELETE FROM drafts WHERE key = ?`, d.Key)
	} else {
		_, err = s.db.ExecContext(ctx, `INSERT OR REPLACE INTO drafts VALUES (?, ?, ?, ?, ?, ?, ?, ?)`, d.Key, d.Text, d.Sending, d.Unsent, d.Workspace, []byte(d.Files), d.Queue, d.Options)
	}
	return err
}

// Chat is a row of the list of chats. Times are Unix milliseconds.
type Chat struct {
	Key string
	// Name is the Gateway's title for the chat. Opening, from its first message, stands in for that.
	Name, Opening string
	// OpeningSought is what Updated was when the first message was last looked for.
	OpeningSought int64
	Channel       string
	// Workspace is "" for the agent's own.
	Workspace                                   string
	Updated                                     int64
	HasMessages, Busy, Unread, Pinned, Archived bool
}

// columns is in the table's order, for reading and for writing.
func (c *Chat) columns() []any {
	return []any{&c.Key, &c.Name, &c.Opening, &c.OpeningSought, &c.Channel, &c.Workspace, &c.Updated, &c.HasMessages, &c.Busy, &c.Unread, &c.Pinned, &c.Archived}
}

// Chats returns the list of chats, in no order.
func (s *Store) Chats(ctx context.Context) ([]Chat, error) {
	scan := func(rows *sql.Rows, c *Chat) error { return rows.Scan(c.columns()...) }
	return collect(scan)(s.db.QueryContext(ctx, `SELECT * FROM chats`)) //nolint:rowserrcheck // collect does
}

// SaveChats stores the changed rows and removes those with the keys in gone.
func (s *Store) SaveChats(ctx context.Context, changed []Chat, gone []string) error {
	return s.transact(ctx, func(tx *sql.Tx) error {
		for _, c := range changed {
			if _, err := tx.Exec(`INSERT OR REPLACE INTO chats VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`, c.columns()...); err != nil {
				return err
			}
		}
		for _, key := range gone {
			if _, err := tx.Exec(`DELETE FROM chats WHERE key = ?`, key); err != nil {
				return err
			}
		}
		return nil
	})
}
