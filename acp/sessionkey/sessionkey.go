// Package sessionkey handles the names of sessions, which have the form agent:<agent id>:<name>.
package sessionkey

import (
	"errors"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// maxLength is the Gateway's limit.
const maxLength = 512

// ErrInvalid is the error for text that cannot be made into a key.
var ErrInvalid = errors.New("a chat key is a name, or agent:<agent id>:<name>, of at most 512 characters on one line")

var wellFormed = regexp.MustCompile(`^agent:[a-z0-9][a-z0-9_-]{0,63}(:[^:]+)+$`)

// Normalize returns the key for what a person typed. A bare name belongs to defaultAgent.
func Normalize(typed, defaultAgent string) (string, error) {
	key := strings.ToLower(strings.TrimFunc(typed, func(r rune) bool { return unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) }))
	if !strings.HasPrefix(key, "agent:") {
		key = For(defaultAgent, key)
	}
	if !utf8.ValidString(typed) || utf8.RuneCountInString(key) > maxLength || strings.ContainsFunc(key, unicode.IsControl) || !wellFormed.MatchString(key) {
		return "", ErrInvalid
	}
	return key, nil
}

// For returns the key of one of an agent's sessions.
func For(agentID, name string) string { return "agent:" + agentID + ":" + name }

// Main returns the key of an agent's main session.
func Main(agentID string) string { return For(agentID, "main") }

// Agent returns the agent's id in a key.
func Agent(key string) string {
	id, _, _ := strings.Cut(strings.TrimPrefix(key, "agent:"), ":")
	return id
}

// Chat returns the key under which a session is shown: for one run of a schedule the schedule's
// own, and otherwise the same key.
func Chat(key string) string {
	if job, _, isRun := strings.Cut(key, ":run:"); isRun && strings.HasPrefix(job, For(Agent(key), "cron:")) {
		return job
	}
	return key
}
