package text

import (
	"fmt"
	"strings"
)

// SVG returns the path as the data of an SVG path.
func (p Path) SVG() string {
	var data strings.Builder
	for _, s := range p {
		data.WriteByte("MLQC"[s.op])
		for _, point := range s.points() {
			fmt.Fprintf(&data, "%.2f %.2f ", point.X, point.Y)
		}
	}
	return data.String()
}
