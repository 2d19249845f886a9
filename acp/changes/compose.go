package changes

import (
	"slices"
	"strings"

	"clawx/acp/model"
)

// describe fills in a file's counts and its one diff.
func describe(file *model.FileChange, fragments []fragment) {
	seen := map[fragment]bool{}
	fragments = slices.DeleteFunc(fragments, func(f fragment) (repeat bool) {
		repeat, seen[f] = seen[f], true
		return repeat
	})
	var before, after []string
	for i, segment := range compose(fragments) {
		if i > 0 {
			before, after = append(before, ""), append(after, "")
		}
		before, after = append(before, splitLines(segment.before)...), append(after, splitLines(segment.after)...)
	}
	file.Diff = align(before, after)

	for _, f := range fragments {
		lines := file.Diff
		if len(fragments) > 1 {
			lines = align(splitLines(f.before), splitLines(f.after))
		}
		for _, line := range lines {
			if line.Changed() {
				file.Added, file.Removed = file.Added+min(line.New.Number, 1), file.Removed+min(line.Old.Number, 1)
			}
		}
	}
}

// compose merges the fragments that build on one another into segments.
func compose(fragments []fragment) (segments []fragment) {
	for _, f := range fragments {
		document := slices.IndexFunc(segments, func(s fragment) bool { return s.whole })
		continued := -1
		for i, s := range segments {
			if s.after == f.before {
				continued = i
			}
		}
		switch {
		case document >= 0 && (f.whole || segments[document].after == f.before):
			segments[document].after = f.after
		case f.whole:
			segments = append(segments, f)
		case document >= 0 && occursOnce(segments[document].after, f.before):
			segments[document].after = strings.Replace(segments[document].after, f.before, f.after, 1)
		case continued >= 0:
			segments[continued].after = f.after
		default:
			segments = append(segments, f)
		}
	}
	return segments
}

// occursOnce counts occurrences that overlap too.
func occursOnce(text, part string) bool {
	first := strings.Index(text, part)
	return part != "" && first >= 0 && first == strings.LastIndex(text, part)
}

func splitLines(text string) []string {
	if text == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(text, "\n"), "\n")
}
