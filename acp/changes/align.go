package changes

import (
	"slices"
	"sort"

	"github.com/aymanbagabas/go-udiff/lcs"

	"clawx/acp/model"
)

// anchorAbove is the length up to which lcs is sure to find a shortest diff.
const anchorAbove = 100

// align sets two texts side by side, with the lines that replace one another level.
func align(before, after []string) []model.DiffLine {
	lines := make([]model.DiffLine, 0, max(len(before), len(after)))
	var left, right int
	advance := func(toLeft, toRight int) {
		for left < toLeft || right < toRight {
			var line model.DiffLine
			if left < toLeft {
				line.Old, left = model.DiffSide{Number: left + 1, Text: before[left]}, left+1
			}
			if right < toRight {
				line.New, right = model.DiffSide{Number: right + 1, Text: after[right]}, right+1
			}
			lines = append(lines, line)
		}
	}
	for _, stop := range append(anchors(before, after), [2]int{len(before), len(after)}) {
		fromLeft, fromRight := left, right
		if a, b := before[left:stop[0]], after[right:stop[1]]; len(a) > 0 && len(b) > 0 && !slices.Equal(a, b) {
			for _, d := range lcs.DiffLines(a, b) {
				advance(fromLeft+d.Start, fromRight+d.ReplStart)
				advance(fromLeft+d.End, fromRight+d.ReplEnd)
			}
		}
		advance(stop[0], stop[1])
	}
	return lines
}

// anchors returns the longest run, in order on both sides, of lines that occur once on each. They
// cut long texts into pieces, since lcs gives up on the middle after a hundred differences.
func anchors(before, after []string) (run [][2]int) {
	if len(before)+len(after) <= anchorAbove {
		return nil
	}
	type occurrences struct{ left, right, at int }
	found := make(map[string]occurrences, len(before))
	for _, line := range before {
		found[line] = occurrences{left: found[line].left + 1}
	}
	for i, line := range after {
		found[line] = occurrences{found[line].left, found[line].right + 1, i}
	}
	type link struct {
		at       [2]int
		previous *link
	}
	var ends []*link // ends[n] closes the best run of n+1 lines so far
	for i, line := range before {
		o := found[line]
		if o.left != 1 || o.right != 1 {
			continue
		}
		n, next := sort.Search(len(ends), func(n int) bool { return ends[n].at[1] > o.at }), &link{at: [2]int{i, o.at}}
		if n > 0 {
			next.previous = ends[n-1]
		}
		if n == len(ends) {
			ends = append(ends, nil)
		}
		ends[n] = next
	}
	if len(ends) > 0 {
		for l := ends[len(ends)-1]; l != nil; l = l.previous {
			run = append(run, l.at)
		}
	}
	slices.Reverse(run)
	return run
}
