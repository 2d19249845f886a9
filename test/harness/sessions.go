package harness

import (
	"context"
	"crypto/rand"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"clawx/gateway/proc"
	"clawx/test/replies"
)

// Session is a stored chat of the main agent.
type Session struct {
	// Key has the form agent:main:<name>.
	Key   string
	Turns []Exchange
}

// Exchange is a question and its answer.
type Exchange struct{ User, Assistant string }

// LongSession returns a chat whose answers are about 1 KB of Markdown each.
func LongSession(key string, turns int) Session {
	s := Session{Key: key}
	for i := 1; i <= turns; i++ {
		s.Turns = append(s.Turns, Exchange{User: fmt.Sprintf("Question %d", i), Assistant: replies.Reply(1000, i)})
	}
	return s
}

// SeedSessions stores chats in a state folder that has a config and whose Gateway is not running.
// It takes seconds for thousands of turns, where real turns take a second each.
func SeedSessions(ctx context.Context, stateDir string, sessions ...Session) error {
	dir := filepath.Join(stateDir, "agents", "main", "sessions")
	index := object{}
	now := time.Now()
	for _, s := range sessions {
		id := strings.ToLower(rand.Text())
		index[s.Key] = object{"sessionId": id, "updatedAt": now.UnixMilli()}
		if err := writeFile(filepath.Join(dir, id+".jsonl"), transcript(id, s.Turns, now)...); err != nil {
			return err
		}
	}
	if err := writeFile(filepath.Join(dir, "sessions.json"), index); err != nil {
		return err
	}
	cmd, err := OpenClaw(stateDir, "doctor", "--session-sqlite", "import")
	if err != nil {
		return err
	}
	output := capture(cmd)
	if err := proc.Run(ctx, cmd); err != nil {
		return fmt.Errorf("importing sessions: %w\n%s", err, strings.Join(output.Lines(), "\n"))
	}
	return nil
}

// transcript spaces the messages a second apart, up to end.
func transcript(id string, turns []Exchange, end time.Time) []object {
	at := end.Add(-2 * time.Second * time.Duration(len(turns)))
	rows := []object{{"type": "session", "version": 3, "id": id, "timestamp": at.UTC()}}
	var parent any
	add := func(message object) {
		at = at.Add(time.Second)
		message["timestamp"] = at.UnixMilli()
		entry := fmt.Sprintf("%08x", len(rows))
		rows = append(rows, object{"type": "message", "id": entry, "parentId": parent, "timestamp": at.UTC(), "message": message})
		parent = entry
	}
	for _, turn := range turns {
		add(object{"role": "user", "content": turn.User})
		add(object{
			"role": "assistant", "content": []object{{"type": "text", "text": turn.Assistant}},
			"api": Completions, "provider": Provider, "model": ModelID, "stopReason": "stop",
		})
	}
	return rows
}
