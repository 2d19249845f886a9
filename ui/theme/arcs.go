package theme

import (
	"regexp"
	"strings"
	"sync"
)

const number = `[-+]?(?:\d*\.\d+|\d+\.?)(?:e[-+]?\d+)?`

// separateArcs rewrites an SVG so that each arc of a path is a command of its own, with spaces
// between its values. oksvg misdraws repeated arcs, and misreads flags that touch a number.
func separateArcs(svg string) string {
	patterns := arcPatterns()
	return patterns.path.ReplaceAllStringFunc(svg, func(path string) string {
		return patterns.command.ReplaceAllStringFunc(path, func(command string) string {
			var separate strings.Builder
			for _, arc := range patterns.values.FindAllStringSubmatch(command, -1) {
				separate.WriteString(command[:1] + strings.Join(arc[1:], " "))
			}
			return separate.String()
		})
	})
}

var arcPatterns = sync.OnceValue(func() (p struct{ path, command, values *regexp.Regexp }) {
	value, flag := `(`+number+`)[\s,]*`, `([01])[\s,]*`
	p.path = regexp.MustCompile(` d="[^"]*"`)
	p.command = regexp.MustCompile(`[Aa][-+\d.e\s,]+`)
	p.values = regexp.MustCompile(value + value + value + flag + flag + value + value)
	return p
})
