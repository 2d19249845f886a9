package gateway

import "strings"

// InvalidConfigError lists what OpenClaw finds wrong with a config.
type InvalidConfigError struct{ Issues []Issue }

func (e *InvalidConfigError) Error() string {
	lines := make([]string, len(e.Issues))
	for i, issue := range e.Issues {
		lines[i] = strings.TrimPrefix(issue.Path+": "+issue.Message, ": ")
	}
	return strings.Join(lines, "\n")
}
