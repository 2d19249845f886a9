// Package changes works out from a turn's tool calls which files it changed, and how. It goes by
// what the calls declared and never looks at a file.
package changes

import (
	"encoding/json"
	"strings"

	"clawx/acp/model"
)

// operation is one thing that a call did to one file.
type operation struct {
	path      string
	state     model.FileState
	fragments []fragment
}

// fragment is a stretch of a file before and after. whole marks the full text of a new file.
type fragment struct {
	before, after string
	whole         bool
}

// Of returns the files that the completed write, edit and apply_patch calls among items changed,
// in the order of their first change. Relative paths start at cwd, and files outside root are left out.
func Of(items []*model.Item, root, cwd string) []*model.FileChange {
	var files []*model.FileChange
	byPath, fragments, seen := map[string]*model.FileChange{}, map[*model.FileChange][]fragment{}, map[string]bool{}
	place := newWorkspace(root, cwd)
	for _, item := range items {
		if !Counts(item) || seen[item.Tool.ID] {
			continue
		}
		seen[item.Tool.ID] = true
		for _, op := range operations(item.Tool, place) {
			relative, ok := place.relative(op.path)
			if !ok {
				continue
			}
			file := byPath[place.fold(relative)]
			if file == nil {
				file = &model.FileChange{Path: relative}
				byPath[place.fold(relative)], files = file, append(files, file)
			}
			if op.state != model.FileModified || file.State != model.FileCreated {
				file.State = op.state
			}
			fragments[file] = append(fragments[file], op.fragments...)
		}
	}
	for _, file := range files {
		describe(file, fragments[file])
	}
	return files
}

// Counts reports whether item is one that Of looks at.
func Counts(item *model.Item) bool {
	if item.Kind != model.ItemTool || item.Tool.Status != model.StatusCompleted {
		return false
	}
	name := toolName(item.Tool)
	return name == "write" || name == "edit" || name == "apply_patch"
}

func toolName(call *model.ToolCall) string {
	name, _, found := strings.Cut(call.Title, ":")
	if !found {
		return ""
	}
	return strings.ToLower(strings.TrimSpace(name))
}

// arguments is a JSON object. A struct would also take its keys in the wrong letter case.
type arguments map[string]json.RawMessage

func parseArguments(data []byte) (a arguments) {
	_ = json.Unmarshal(data, &a) // what is no object has no arguments
	return a
}

func (a arguments) text(key string) (string, bool) {
	var s *string
	if json.Unmarshal(a[key], &s) != nil || s == nil {
		return "", false
	}
	return strings.ReplaceAll(*s, "\r\n", "\n"), true
}

func (a arguments) path() string {
	for _, key := range []string{"path", "file_path", "filePath", "file"} {
		if path, _ := a.text(key); strings.TrimSpace(path) != "" {
			return path
		}
	}
	return ""
}

func operations(call *model.ToolCall, place workspace) []operation {
	input := parseArguments([]byte(call.Input))
	op := operation{path: input.path(), state: model.FileModified}
	switch toolName(call) {
	case "apply_patch":
		patch, _ := input.text("input")
		return parsePatch(patch, place.same)
	case "write":
		op.state = model.FileCreated
		if content, ok := input.text("content"); ok {
			op.fragments = []fragment{{after: content, whole: true}}
		}
	default:
		var edits []json.RawMessage
		_ = json.Unmarshal(input["edits"], &edits) // what is no list has no edits
		for _, edit := range append(edits, json.RawMessage(call.Input)) {
			pair := parseArguments(edit)
			before, hasBefore := pair.text("oldText")
			if after, hasAfter := pair.text("newText"); hasBefore && hasAfter {
				op.fragments = append(op.fragments, fragment{before: before, after: after})
			}
		}
	}
	return []operation{op}
}
