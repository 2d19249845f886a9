package config

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/natefinch/atomic"
)

const (
	includeKey      = "$include"
	maxIncludeDepth = 10
)

// readText returns "" for a missing file.
func readText(path string) (string, error) {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	} else if err != nil {
		return "", err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, maxBytes+1))
	if len(data) > maxBytes {
		return "", fmt.Errorf("%s is larger than %d MB", path, maxBytes>>20)
	}
	return string(data), err
}

// load returns a config as it is written, and as OpenClaw sees it with its includes merged in.
func load(path, text string) (written, merged Doc, err error) {
	value, err := parse(path, text)
	if err != nil {
		return nil, nil, err
	}
	expanded, err := expand(value, path, 0)
	written, _ = value.(map[string]any)
	merged, _ = expanded.(map[string]any)
	if err == nil && merged == nil {
		err = &SyntaxError{path, 1, 1, "the config must be an object"}
	}
	return written, merged, err
}

// rewrite returns text with change made, or text itself if change alters nothing.
func rewrite(path, text string, change Change) (string, error) {
	written, before, err := load(path, text)
	if err != nil {
		return "", err
	}
	after := before.clone()
	if err := change(after); err != nil || after.equal(before) {
		return text, err
	}
	// Keys beside an include override it, so additions fit in this file. Removals may not.
	written.apply(difference(before, after))
	if text, err = format(written, text); err != nil {
		return "", err
	}
	if _, result, err := load(path, text); err != nil || !result.equal(after) {
		return "", errors.Join(ErrIncluded, err)
	}
	return text, nil
}

// expand returns a copy of a value from file with each include replaced by what it names.
func expand(value any, file string, depth int) (_ any, err error) {
	switch value := value.(type) {
	case []any:
		list := make([]any, len(value))
		for i := range value {
			if list[i], err = expand(value[i], file, depth); err != nil {
				return nil, err
			}
		}
		return list, nil
	case map[string]any:
		own := map[string]any{}
		for key := range value {
			if own[key], err = expand(value[key], file, depth); err != nil {
				return nil, err
			}
		}
		if own[includeKey] == nil {
			return own, nil
		}
		included, err := include(own[includeKey], file, depth)
		if delete(own, includeKey); len(own) == 0 {
			return included, err
		}
		return merge(included, own), err
	}
	return value, nil
}

func include(names any, file string, depth int) (merged any, err error) {
	if depth >= maxIncludeDepth {
		return nil, fmt.Errorf("%s: includes are nested more than %d deep", file, maxIncludeDepth)
	}
	list, ok := names.([]any)
	if !ok {
		list = []any{names}
	}
	for _, name := range list {
		path := fmt.Sprint(name)
		if !filepath.IsAbs(path) {
			path = filepath.Join(filepath.Dir(file), path)
		}
		if _, err := os.Stat(path); err != nil {
			return nil, fmt.Errorf("%s: %s: %w", file, includeKey, err)
		}
		text, err := readText(path)
		if err != nil {
			return nil, err
		}
		value, err := parse(path, text)
		if err == nil {
			value, err = expand(value, path, depth+1)
		}
		if err != nil {
			return nil, err
		}
		merged = merge(merged, value)
	}
	return merged, nil
}

// merge follows OpenClaw: objects merge, arrays join, and otherwise the later value wins.
func merge(earlier, later any) any {
	switch earlier := earlier.(type) {
	case []any:
		if list, ok := later.([]any); ok {
			return append(earlier, list...)
		}
	case map[string]any:
		if object, ok := later.(map[string]any); ok {
			for key, value := range object {
				earlier[key] = merge(earlier[key], value)
			}
			return earlier
		}
	}
	return later
}

// replaceText makes text the content of the file at path, whole and for its owner only. It fails
// with ErrConflict if the file no longer holds was.
func replaceText(path, was, text string) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target // a link into a folder of dotfiles stays a link
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	temp, err := os.CreateTemp(filepath.Dir(path), ".clawx-config-")
	if err != nil {
		return err
	}
	defer os.Remove(temp.Name())
	_, err = temp.WriteString(text)
	if err := errors.Join(err, temp.Sync(), temp.Close()); err != nil {
		return err
	}
	// The slow part is done, so hardly any time passes between this check and the rename.
	if now, err := readText(path); err != nil {
		return err
	} else if now != was {
		return ErrConflict
	}
	return atomic.ReplaceFile(temp.Name(), path)
}
