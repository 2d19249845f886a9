package changes

import (
	"cmp"
	"slices"
	"strings"

	"clawx/acp/model"
)

const endOfFile = "*** End of File"

// patchReader holds the lines of a patch that are still to be read.
type patchReader struct{ lines []string }

// parsePatch reads the input of apply_patch. Any error gives nothing at all.
func parsePatch(patch string, samePath func(a, b string) bool) []operation {
	lines := strings.Split(strings.TrimSpace(patch), "\n")
	if slices.Contains([]string{"<<EOF", "<<'EOF'", `<<"EOF"`}, strings.TrimSpace(lines[0])) {
		lines = between(lines, strings.TrimSpace(lines[0]), "EOF")
	}
	r := patchReader{between(lines, "*** Begin Patch", "*** End Patch")}
	var ops []operation
	for len(r.lines) > 0 {
		section, ok := r.section(samePath)
		if !ok {
			return nil
		}
		ops = append(ops, section...)
	}
	return ops
}

// between returns the lines inside a first and a last one, or nil if those are not there.
func between(lines []string, first, last string) []string {
	if n := len(lines); n >= 2 && strings.TrimSpace(lines[0]) == first && strings.TrimSpace(lines[n-1]) == last {
		return lines[1 : n-1]
	}
	return nil
}

// take reads the next line if it has a prefix, and returns the rest of it.
func (r *patchReader) take(prefix string) (rest string, ok bool) {
	if len(r.lines) > 0 {
		if rest, ok = strings.CutPrefix(r.lines[0], prefix); ok {
			r.lines = r.lines[1:]
		}
	}
	return rest, ok
}

func (r *patchReader) header(name string) (path string, ok bool) {
	path, ok = r.take("*** " + name + ":")
	return strings.TrimSpace(path), ok
}

func (r *patchReader) section(samePath func(a, b string) bool) ([]operation, bool) {
	if strings.TrimSpace(r.lines[0]) == "" {
		r.lines = r.lines[1:]
		return nil, true
	}
	if path, ok := r.header("Add File"); ok {
		var content strings.Builder
		for line, ok := r.take("+"); ok; line, ok = r.take("+") {
			content.WriteString(line + "\n")
		}
		return []operation{{path, model.FileCreated, []fragment{{after: content.String(), whole: true}}}}, path != ""
	}
	if path, ok := r.header("Delete File"); ok {
		return []operation{{path: path, state: model.FileDeleted}}, path != ""
	}
	path, ok := r.header("Update File")
	if !ok || path == "" {
		return nil, false
	}
	target, moved := r.header("Move to")
	chunks, ok := r.chunks()
	if moved && !samePath(path, target) {
		return []operation{{path: path, state: model.FileDeleted}, {target, model.FileCreated, chunks}}, ok && target != ""
	}
	return []operation{{path, model.FileModified, chunks}}, ok
}

func (r *patchReader) chunks() (chunks []fragment, ok bool) {
	for {
		if _, opened := r.take("@@"); !opened && len(chunks) > 0 {
			return chunks, true
		}
		var before, after strings.Builder
		for ; len(r.lines) > 0 && (r.lines[0] == "" || strings.ContainsRune(" -+", rune(r.lines[0][0]))); r.lines = r.lines[1:] {
			line := cmp.Or(r.lines[0], " ")
			if line[0] != '+' {
				before.WriteString(line[1:] + "\n")
			}
			if line[0] != '-' {
				after.WriteString(line[1:] + "\n")
			}
		}
		if before.Len()+after.Len() == 0 {
			return nil, false
		}
		chunks = append(chunks, fragment{before: before.String(), after: after.String()})
		if _, ended := r.take(endOfFile); ended {
			for len(r.lines) > 0 && r.lines[0] == "" {
				r.lines = r.lines[1:]
			}
		}
	}
}
