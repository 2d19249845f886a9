// Package diagnostics is the extension that describes the app for a bug report.
package diagnostics

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	goruntime "runtime"
	"strings"

	"clawx/host/api"
	"clawx/host/extension"
	"clawx/host/logging"
	"clawx/host/runtime"
)

const (
	logLines = 200
	// logBytes is how much of a log's end is searched for them.
	logBytes = 512 << 10
)

// Extension returns the extension. logs is the folder of the logs, and decisions lists what was done
// with the chats' updates.
func Extension(rt *runtime.Service, version, logs string, decisions func() string) extension.Extension {
	return extension.Extension{ID: "diagnostics", Setup: func(scope extension.Scope) error {
		return extension.Handle(scope, api.Diagnostics, func(ctx context.Context, _ struct{}) (string, error) {
			var text strings.Builder
			status, _ := json.MarshalIndent(rt.Status(), "", "  ")
			fmt.Fprintf(&text, "ClawX %s on %s/%s\n\n## Runtime\n%s\n", version, goruntime.GOOS, goruntime.GOARCH, status)
			for _, method := range []string{"health", "channels.status"} {
				var answer json.RawMessage
				if err := rt.Ask(ctx, method, struct{}{}, &answer); err != nil {
					answer = []byte(err.Error())
				}
				fmt.Fprintf(&text, "\n## %s\n%s\n", method, answer)
			}
			fmt.Fprintf(&text, "\n## Chat decisions\n%s", decisions())
			for _, name := range []string{"clawx.log", "openclaw.log"} {
				fmt.Fprintf(&text, "\n## %s\n%s\n", name, tail(filepath.Join(logs, name)))
			}
			return logging.Redact(text.String()), nil
		})
	}}
}

func tail(path string) string {
	file, err := os.Open(path)
	if err != nil {
		return err.Error()
	}
	defer file.Close()
	_, _ = file.Seek(-logBytes, io.SeekEnd) // a shorter file is read whole
	data, err := io.ReadAll(file)
	if err != nil {
		return err.Error()
	}
	lines := strings.Split(strings.TrimSpace(string(data)), "\n")
	lines = lines[max(0, len(lines)-logLines):]
	for i, line := range lines {
		// The Gateway logs JSON, most of which is about its logger.
		var entry struct{ Time, Message string }
		if json.Unmarshal([]byte(line), &entry) == nil && entry.Message != "" {
			lines[i] = entry.Time + " " + entry.Message
		}
	}
	return strings.Join(lines, "\n")
}
