package moving

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"clawx/host/runtime"
)

// A move says that what was under one path is now under another.
type move struct{ from, to string }

// A relocation rewrites the paths that a profile has stored. Its moves have the longest path first.
type relocation []move

func newRelocation(moves ...move) relocation {
	moves = slices.DeleteFunc(slices.Clone(moves), func(m move) bool { return m.from == m.to })
	slices.SortStableFunc(moves, func(a, b move) int { return cmp.Compare(len(b.from), len(a.from)) })
	return moves
}

func isInName(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || r == '-' || r == '_' }

// match finds the move for the path that text starts with.
func (r relocation) match(text string) (move, bool) {
	for _, m := range r {
		if rest, ok := strings.CutPrefix(text, m.from); ok {
			// A dot may end a sentence, or go on to another name.
			if next, _ := utf8.DecodeRuneInString(strings.TrimPrefix(rest, ".")); !isInName(next) {
				return m, true
			}
		}
	}
	return move{}, false
}

// path rewrites a value that is a path, which another system may have written.
func (r relocation) path(value string) string {
	m, ok := r.match(value)
	if !ok {
		return value
	}
	rest := value[len(m.from):]
	if strings.Contains(m.from, `\`) {
		rest = strings.ReplaceAll(rest, `\`, "/")
	}
	return m.to + filepath.FromSlash(rest)
}

// text also rewrites the paths inside a value, such as a task's prompt.
func (r relocation) text(value string) string {
	if !strings.ContainsAny(value, "\n\x00") && r.count(value) == 1 {
		if whole := r.path(value); whole != value {
			return whole
		}
	}
	var out strings.Builder
	for at, before := 0, ' '; at < len(value); {
		if m, ok := r.match(value[at:]); ok && !isInName(before) {
			out.WriteString(m.to)
			at, before = at+len(m.from), '_'
			continue
		}
		char, size := utf8.DecodeRuneInString(value[at:])
		out.WriteString(value[at : at+size])
		at, before = at+size, char
	}
	return out.String()
}

// count returns how often the most frequent of the old paths is in value.
func (r relocation) count(value string) (most int) {
	for _, m := range r {
		most = max(most, strings.Count(value, m.from))
	}
	return most
}

// needles returns what data must hold for a rewrite to change it.
func (r relocation) needles() (needles [][]byte) {
	for _, m := range r {
		needles = append(needles, []byte(m.from))
		// Programs differ in what they escape, but not before the first such character.
		if at := strings.IndexAny(m.from, "\\\"&<>"); at >= 0 {
			needles = append(needles, []byte(m.from[:at]+`\`))
		}
	}
	return needles
}

// inJSON passes the strings that may hold an old path through rewrite, and keeps every other byte.
func (r relocation) inJSON(data []byte, rewrite func(string) string) []byte {
	needles := r.needles()
	holds := func(part []byte) bool {
		return slices.ContainsFunc(needles, func(needle []byte) bool { return bytes.Contains(part, needle) })
	}
	if !holds(data) {
		return data
	}
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	for {
		start := bytes.IndexByte(data, '"')
		end := start + 1
		for ; start >= 0 && end < len(data) && data[end] != '"'; end++ {
			if data[end] == '\\' {
				end++
			}
		}
		if start < 0 || end >= len(data) {
			return append(out.Bytes(), data...)
		}
		out.Write(data[:start])
		var value string
		if token := data[start : end+1]; holds(token) && json.Unmarshal(token, &value) == nil && rewrite(value) != value {
			_ = encoder.Encode(rewrite(value))
			out.Truncate(out.Len() - 1)
		} else {
			out.Write(token)
		}
		data = data[end+1:]
	}
}

// value rewrites a cell or a file that is JSON, or other text.
func (r relocation) value(data []byte) []byte {
	switch start := bytes.TrimLeft(data, " \t\r\n\uFEFF"); {
	case !utf8.Valid(data):
		return data
	case len(start) > 0 && strings.IndexByte(`{["`, start[0]) >= 0:
		return r.inJSON(data, r.text)
	}
	return []byte(r.text(string(data)))
}

// tree rewrites the profile in dir: its links, and the files and databases of OpenClaw and the app.
// In transcripts, by their own relocation, only values that are paths change, and not what was said.
func (r relocation) tree(ctx context.Context, dir string, transcripts relocation) error {
	if len(r) == 0 {
		return nil
	}
	return filepath.WalkDir(dir, func(file string, found fs.DirEntry, err error) error {
		if err = cmp.Or(err, ctx.Err()); err != nil || found.IsDir() {
			return err
		}
		switch name := filepath.ToSlash(file[len(dir)+1:]); {
		case found.Type()&fs.ModeSymlink != 0:
			if target, _ := os.Readlink(file); r.path(target) != target {
				return errors.Join(os.Remove(file), makeLink(r.path(target), file))
			}
		case isDatabase(name):
			return edit(ctx, file, func(db *database) error { return r.database(ctx, db) })
		case isOwnState(name) && strings.Contains(found.Name(), ".jsonl") && len(transcripts) > 0:
			return transcripts.lines(file)
		// A worktree and its repository name each other in the two files of git.
		case isOwnState(name) && path.Ext(name) == ".json", found.Name() == ".git", found.Name() == "gitdir":
			data, err := os.ReadFile(file)
			if changed := r.value(data); err == nil && !bytes.Equal(changed, data) {
				return os.WriteFile(file, changed, 0o600)
			}
			return err
		}
		return nil
	})
}

func (r relocation) lines(file string) error {
	source, err := os.Open(file)
	if err != nil {
		return err
	}
	info, err := source.Stat()
	if err == nil {
		err = create(file+".new", info, func(to io.Writer) error {
			reader, writer := bufio.NewReaderSize(source, chunk), bufio.NewWriterSize(to, chunk)
			for {
				line, err := reader.ReadBytes('\n')
				_, _ = writer.Write(r.inJSON(line, r.path)) // Flush reports a failure
				if errors.Is(err, io.EOF) {
					return writer.Flush()
				} else if err != nil {
					return err
				}
			}
		})
	}
	if err := errors.Join(err, source.Close()); err != nil {
		return err
	}
	return os.Rename(file+".new", file)
}

// saidOrIndexed matches the tables of what was said, whose sizes OpenClaw records, and of their indexes.
var saidOrIndexed = regexp.MustCompile(`^transcript_events$|_fts|^memory_|^trajectory`)

func (r relocation) database(ctx context.Context, db *database) error {
	// A workspace is known by the hash of its path, and OpenClaw finds its other names anew.
	workspaces, err := db.query(ctx, "workspace_setup_state", `SELECT workspace_path FROM %s WHERE workspace_path IS NOT NULL`)
	key := func(path string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(path))) }
	for _, was := range workspaces {
		now := runtime.RealPath(r.path(was))
		for _, table := range []string{"workspace_setup_state", "workspace_generated_bootstrap_hashes"} {
			if err == nil && r.path(was) != was {
				_, err = db.query(ctx, table, `UPDATE OR REPLACE %s SET workspace_key = ? WHERE workspace_key = ?`, key(now), key(was))
			}
		}
		if err == nil && r.path(was) != was {
			_, err = db.query(ctx, "workspace_setup_state", `UPDATE %s SET workspace_path = ? WHERE workspace_path = ?`, now, was)
		}
	}
	if err = cmp.Or(err, db.empty(ctx, "workspace_path_aliases")); err == nil {
		_, err = db.changeAll(ctx, r.needles(), saidOrIndexed, r.value)
	}
	return err
}
