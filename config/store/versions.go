package store

import (
	"context"
	"database/sql"
	"errors"
	"time"
)

// ErrNoVersion means that the history does not have that version, or no longer has it.
var ErrNoVersion = errors.New("that version of the config is not in the history")

// ConfigVersion is one state of OpenClaw's config.
type ConfigVersion struct {
	ID    int64
	Time  time.Time
	Cause string
	// Good is set once a Gateway has run on this version.
	Good bool
	Text string
}

// AddConfigVersion adds a version unless the newest has the same text, and returns the id of the
// newest. It keeps the newest keep versions and the last good one, and says if it dropped any.
func (s *Store) AddConfigVersion(ctx context.Context, v ConfigVersion, keep int) (id int64, pruned bool, err error) {
	err = s.transact(ctx, func(tx *sql.Tx) error {
		err := tx.QueryRow(`SELECT id FROM config_versions WHERE id = (SELECT max(id) FROM config_versions) AND text = ?`, v.Text).Scan(&id)
		if !errors.Is(err, sql.ErrNoRows) {
			return err
		}
		err = tx.QueryRow(`INSERT INTO config_versions (time, cause, text) VALUES (?, ?, ?) RETURNING id`, v.Time.UnixMilli(), v.Cause, v.Text).Scan(&id)
		if err != nil {
			return err
		}
		result, err := tx.Exec(`DELETE FROM config_versions WHERE id <= ? AND id IS NOT (SELECT max(id) FROM config_versions WHERE good)`, id-int64(keep))
		if err != nil {
			return err
		}
		dropped, err := result.RowsAffected()
		pruned = dropped > 0
		return err
	})
	return id, pruned, err
}

// MarkConfigGood records that a Gateway has run on a version.
func (s *Store) MarkConfigGood(ctx context.Context, id int64) error {
	_, err := s.db.ExecContext(ctx, `UPDATE config_versions SET good = 1 WHERE id = ? AND NOT good`, id)
	return err
}

// ConfigVersions lists the versions, newest first and without their texts.
func (s *Store) ConfigVersions(ctx context.Context) ([]ConfigVersion, error) {
	return collect(func(rows *sql.Rows, v *ConfigVersion) error {
		var millis int64
		err := rows.Scan(&v.ID, &millis, &v.Cause, &v.Good)
		v.Time = time.UnixMilli(millis)
		return err
	})(s.db.QueryContext(ctx, `SELECT id, time, cause, good FROM config_versions ORDER BY id DESC`)) //nolint:rowserrcheck // collect does
}

// ConfigText returns the text of a version and of the one before it, which is "" for the oldest.
func (s *Store) ConfigText(ctx context.Context, id int64) (text, previous string, err error) {
	err = s.db.QueryRowContext(ctx, `
		SELECT text, coalesce((SELECT text FROM config_versions WHERE id < ?1 ORDER BY id DESC LIMIT 1), '')
		FROM config_versions WHERE id = ?1`, id).Scan(&text, &previous)
	if errors.Is(err, sql.ErrNoRows) {
		err = ErrNoVersion
	}
	return text, previous, err
}

// ConfigHistoryContains reports whether any version has part in its text.
func (s *Store) ConfigHistoryContains(ctx context.Context, part string) (found bool, err error) {
	err = s.db.QueryRowContext(ctx, `SELECT EXISTS (SELECT 1 FROM config_versions WHERE instr(text, ?))`, part).Scan(&found)
	return found, err
}
