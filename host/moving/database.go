package moving

import (
	"bytes"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/mattn/go-sqlite3"
)

// A database is one connection. Only a copy that no program is using is ever opened for writing.
type database struct {
	*sql.Conn
	pool *sql.DB
	// tables has the ordinary tables, and searches those of full-text search.
	tables, searches []string
	triggers         []string
}

func connect(ctx context.Context, path, options string) (*database, error) {
	pool, err := sql.Open("sqlite3", "file:"+url.PathEscape(path)+"?_busy_timeout=10000&"+options)
	if err != nil {
		return nil, err
	}
	db := &database{pool: pool}
	if db.Conn, err = pool.Conn(ctx); err != nil {
		pool.Close()
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	if db.tables, err = db.column(ctx, `SELECT name FROM sqlite_schema WHERE type = 'table' AND rootpage > 0 AND name NOT LIKE 'sqlite%'`); err == nil {
		db.searches, err = db.column(ctx, `SELECT name FROM sqlite_schema WHERE type = 'table' AND rootpage = 0 AND sql LIKE '%fts5%'`)
	}
	if err != nil {
		db.close()
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return db, nil
}

func (db *database) close() error { return errors.Join(db.Close(), db.pool.Close()) }

// read calls fn with a database that may be in use, and changes no byte of it or of its side files.
// scratch is a folder for a copy, should one be needed.
func read(ctx context.Context, path, scratch string, fn func(*database) error) error {
	options := "mode=ro&readonly_shm=1"
	switch hasLog := exists(path + "-wal"); {
	case hasLog && exists(path+"-shm"):
	case !hasLog && !exists(path+"-journal"):
		options = "mode=ro&immutable=1" // or SQLite would make the side files
	default: // SQLite has to write before it can read
		dir, err := os.MkdirTemp(scratch, "")
		if err != nil {
			return err
		}
		defer os.RemoveAll(dir)
		c, copied := copier{mask: &mask{}, count: func(int64) {}}, filepath.Join(dir, "copy")
		for _, suffix := range []string{"", "-wal", "-journal"} {
			if info, err := os.Stat(path + suffix); err == nil {
				if _, err := c.copyFile(ctx, path+suffix, func(fill func(io.Writer) error) error { return create(copied+suffix, info, fill) }); err != nil {
					return err
				}
			}
		}
		path, options = copied, ""
	}
	db, err := connect(ctx, path, options)
	if err != nil {
		return err
	}
	return errors.Join(fn(db), db.close())
}

// snapshot copies a database as it is at one moment, without its free pages.
func snapshot(ctx context.Context, from, to string) error {
	if err := writeFile(to, nil); err != nil {
		return err
	}
	return read(ctx, from, filepath.Dir(to), func(db *database) error {
		if _, err := db.ExecContext(ctx, `VACUUM INTO ?`, to); err != nil {
			return fmt.Errorf("%s: %w", from, err)
		}
		return nil
	})
}

// edit calls fn with a copy. Its triggers are off meanwhile: they take an edit for OpenClaw's own,
// and some need modules that this SQLite lacks.
func edit(ctx context.Context, path string, fn func(*database) error) error {
	db, err := connect(ctx, path, "_secure_delete=on&_synchronous=OFF")
	if err != nil {
		return err
	}
	defer db.close()
	triggers, err := db.column(ctx, `SELECT name FROM sqlite_schema WHERE type = 'trigger' ORDER BY rowid`)
	if err == nil {
		db.triggers, err = db.column(ctx, `SELECT sql FROM sqlite_schema WHERE type = 'trigger' ORDER BY rowid`)
	}
	run := func(statement string) {
		if err == nil {
			_, err = db.ExecContext(ctx, statement)
		}
	}
	run(`BEGIN`)
	for _, name := range triggers {
		run(`DROP TRIGGER ` + quote(name))
	}
	if err == nil {
		err = fn(db)
	}
	for _, statement := range db.triggers {
		run(statement)
	}
	if run(`COMMIT`); err != nil {
		return fmt.Errorf("%s: %w", filepath.Base(path), err)
	}
	return nil
}

// compact writes a copy anew, so that nothing which was removed from it is left between its rows.
func compact(ctx context.Context, path string) error {
	if err := snapshot(ctx, path, path+".new"); err != nil {
		return err
	}
	return errors.Join(os.RemoveAll(path+"-wal"), os.RemoveAll(path+"-shm"), os.Rename(path+".new", path))
}

func quote(name string) string { return `"` + strings.ReplaceAll(name, `"`, `""`) + `"` }

func (db *database) column(ctx context.Context, query string, args ...any) (values []string, _ error) {
	rows, err := db.QueryContext(ctx, query, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	for rows.Next() {
		var value sql.NullString
		if err := rows.Scan(&value); err != nil {
			return nil, err
		}
		values = append(values, value.String)
	}
	return values, rows.Err()
}

// query runs a statement about a table, written as %s, and returns its first column. Versions of
// OpenClaw differ in their tables, so one that is not there has no rows.
func (db *database) query(ctx context.Context, table, statement string, args ...any) ([]string, error) {
	if !slices.Contains(db.tables, table) {
		return nil, nil
	}
	return db.column(ctx, strings.Replace(statement, "%s", table, 1), args...)
}

func (db *database) empty(ctx context.Context, tables ...string) (err error) {
	for _, table := range tables {
		if err == nil {
			_, err = db.query(ctx, table, `DELETE FROM %s`)
		}
	}
	return err
}

// change passes the cells of a column that meet a condition through fn, and counts those that then differ.
func (db *database) change(ctx context.Context, table, column, condition string, fn func([]byte) []byte, args ...any) (changed int, err error) {
	name, results := "changed", 0
	err = db.Raw(func(conn any) error {
		return conn.(*sqlite3.SQLiteConn).RegisterFunc(name, func(cell []byte) []byte {
			result := fn(bytes.Clone(cell))
			if !bytes.Equal(result, cell) {
				results++
			}
			return result
		}, false)
	})
	if err == nil {
		_, err = db.query(ctx, table, strings.NewReplacer("TABLE", quote(table), "CELL", quote(column), "CONDITION", condition).Replace(
			`UPDATE OR REPLACE TABLE SET CELL = CASE typeof(CELL) WHEN 'text' THEN CAST(changed(CELL) AS TEXT) ELSE changed(CELL) END
			WHERE typeof(CELL) IN ('text', 'blob') AND (CONDITION)`), args...)
	}
	return results, err
}

// changeAll is change for each cell that holds one of the needles, outside the tables that skip matches.
func (db *database) changeAll(ctx context.Context, needles [][]byte, skip *regexp.Regexp, fn func([]byte) []byte) (changed int, _ error) {
	for _, table := range db.tables {
		if skip.MatchString(table) {
			continue
		}
		columns, err := db.column(ctx, `SELECT name FROM pragma_table_info(?) WHERE type NOT IN ('INTEGER', 'REAL')`, table)
		if err != nil {
			return changed, err
		}
		for _, column := range columns {
			for batch := range slices.Chunk(needles, 200) { // SQLite bounds the depth of an expression
				var tests []string
				var args []any
				for _, needle := range batch {
					tests, args = append(tests, `instr(CAST(`+quote(column)+` AS BLOB), ?)`), append(args, needle)
				}
				n, err := db.change(ctx, table, column, strings.Join(tests, " OR "), fn, args...)
				if changed += n; err != nil {
					return changed, err
				}
			}
		}
	}
	return changed, nil
}
