// Package store is the app's SQLite database. It holds no secret and no timeline.
//
// Each subject has a file of methods here and its tables in migrations/<number>_<name>.sql.
// A released migration never changes.
package store

import (
	"context"
	"database/sql"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	_ "github.com/mattn/go-sqlite3" // the driver
)

//go:embed migrations/*.sql
var migrations embed.FS

// ErrNewerSchema means that a later version of the app has used the database.
var ErrNewerSchema = errors.New("this profile was last used by a newer ClawX; update ClawX to open it")

// ErrDamaged means that the file is no database, or a corrupt one.
var ErrDamaged = errors.New("the database is damaged")

// Store is safe for concurrent use. A write is on disk by the time it returns.
type Store struct {
	db *sql.DB
}

// Open opens or creates the database in file, for its owner only, and brings it up to date.
func Open(file string) (*Store, error) {
	if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
		return nil, err
	}
	// SQLite gives its journal the mode of this file.
	if _, err := os.Stat(file); errors.Is(err, fs.ErrNotExist) {
		if err := os.WriteFile(file, nil, 0o600); err != nil {
			return nil, err
		}
	}
	const options = "?_journal_mode=WAL&_synchronous=FULL&_foreign_keys=on&_secure_delete=on&_busy_timeout=5000&_txlock=immediate"
	db, err := sql.Open("sqlite3", "file:"+url.PathEscape(file)+options)
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(1)
	s := &Store{db: db}
	if err := s.transact(context.Background(), migrate); err != nil {
		db.Close()
		// The driver's error type exists only with cgo.
		if text := err.Error(); strings.Contains(text, "not a database") || strings.Contains(text, "image is malformed") {
			return nil, fmt.Errorf("%w: %s", ErrDamaged, file)
		}
		return nil, fmt.Errorf("opening %s: %w", file, err)
	}
	return s, nil
}

// Close closes the database.
func (s *Store) Close() error { return s.db.Close() }

// IsFull reports whether a write failed for want of disk space.
func IsFull(err error) bool { return err != nil && strings.Contains(err.Error(), "disk is full") }

// transact commits what fn does unless it fails.
func (s *Store) transact(ctx context.Context, fn func(*sql.Tx) error) error {
	tx, err := s.db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	if err := fn(tx); err != nil {
		_ = tx.Rollback()
		return err
	}
	return tx.Commit()
}

// collect reads every row of a query with scan. Call it as collect(scan)(db.Query(…)).
func collect[T any](scan func(*sql.Rows, *T) error) func(*sql.Rows, error) ([]T, error) {
	return func(rows *sql.Rows, err error) ([]T, error) {
		if err != nil {
			return nil, err
		}
		defer rows.Close()
		var all []T
		for rows.Next() {
			var row T
			if err := scan(rows, &row); err != nil {
				return nil, err
			}
			all = append(all, row)
		}
		return all, rows.Err()
	}
}

func migrate(tx *sql.Tx) error {
	if _, err := tx.Exec(`CREATE TABLE IF NOT EXISTS migrations (name TEXT PRIMARY KEY) STRICT`); err != nil {
		return err
	}
	scan := func(rows *sql.Rows, name *string) error { return rows.Scan(name) }
	applied, err := collect(scan)(tx.Query(`SELECT name FROM migrations`)) //nolint:rowserrcheck // collect does
	if err != nil {
		return err
	}
	for _, name := range applied {
		if _, err := fs.Stat(migrations, "migrations/"+name+".sql"); err != nil {
			return ErrNewerSchema
		}
	}
	files, _ := fs.Glob(migrations, "migrations/*.sql")
	for _, file := range files {
		name := strings.TrimSuffix(path.Base(file), ".sql")
		if slices.Contains(applied, name) {
			continue
		}
		script, _ := migrations.ReadFile(file)
		if _, err := tx.Exec(string(script)); err != nil {
			return fmt.Errorf("migration %s: %w", name, err)
		}
		if _, err := tx.Exec(`INSERT INTO migrations VALUES (?)`, name); err != nil {
			return err
		}
	}
	return nil
}
