package install

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// version is major, minor and patch.
type version [3]int

// parseVersion reads "v24.16.0" or "25". It refuses a pre-release.
func parseVersion(text string) (v version, ok bool) {
	parts := strings.Split(strings.TrimPrefix(text, "v"), ".")
	if len(parts) > len(v) {
		return v, false
	}
	for i, part := range parts {
		var err error
		if v[i], err = strconv.Atoi(part); err != nil {
			return v, false
		}
	}
	return v, true
}

// versionRange is an npm range of the form ">=24.16.0 <25 || >=26.1.0": any alternative, with
// all of its bounds.
type versionRange [][]string

func parseRange(text string) (versionRange, error) {
	var r versionRange
	for alternative := range strings.SplitSeq(text, "||") {
		bounds := strings.Fields(alternative)
		for _, bound := range bounds {
			if _, _, ok := parseBound(bound); !ok {
				return nil, fmt.Errorf("unsupported Node range %q", text)
			}
		}
		r = append(r, bounds)
	}
	return r, nil
}

func parseBound(bound string) (limit version, upper, ok bool) {
	number, upper := strings.CutPrefix(bound, "<")
	if !upper {
		if number, ok = strings.CutPrefix(bound, ">="); !ok {
			return limit, false, false
		}
	}
	limit, ok = parseVersion(number)
	return limit, upper, ok
}

func (r versionRange) allows(text string) bool {
	v, ok := parseVersion(text)
	breaks := func(bound string) bool {
		limit, upper, _ := parseBound(bound)
		return upper != (slices.Compare(v[:], limit[:]) < 0)
	}
	return ok && slices.ContainsFunc(r, func(bounds []string) bool { return !slices.ContainsFunc(bounds, breaks) })
}

func (r versionRange) String() string {
	alternatives := make([]string, len(r))
	for i, bounds := range r {
		alternatives[i] = strings.Join(bounds, " ")
	}
	return strings.Join(alternatives, " || ")
}
