package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
)

// Setting is the key of a value of type T, which is stored as JSON.
type Setting[T any] string

// Get returns the stored value, or the zero value if there is none.
func (key Setting[T]) Get(ctx context.Context, s *Store) (T, error) {
	var value T
	var text string
	err := s.db.QueryRowContext(ctx, `SELECT value FROM settings WHERE key = ?`, string(key)).Scan(&text)
	if errors.Is(err, sql.ErrNoRows) {
		return value, nil
	}
	if err == nil {
		err = json.Unmarshal([]byte(text), &value)
	}
	if err != nil {
		return value, fmt.Errorf("reading setting %s: %w", string(key), err)
	}
	return value, nil
}

// Set stores value.
func (key Setting[T]) Set(ctx context.Context, s *Store, value T) error {
	text, err := json.Marshal(value)
	if err == nil {
		_, err = s.db.ExecContext(ctx, `INSERT OR REPLACE INTO settings VALUES (?, ?)`, string(key), string(text))
	}
	if err != nil {
		return fmt.Errorf("storing setting %s: %w", string(key), err)
	}
	return nil
}
