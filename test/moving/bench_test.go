//go:build long

package moving

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"clawx/host"
	"clawx/host/api"
	"clawx/test/driver"
	"clawx/test/harness"
	"clawx/test/replies"
)

// oldState writes chats as OpenClaw 2026.7 kept them, and a workspace of 20 KB files.
func oldState(b *testing.B, chats, turns, workspaceFiles int) string {
	type object = map[string]any
	state, index, now := b.TempDir(), object{}, time.Now()
	model := harness.NewModel()
	b.Cleanup(model.Close)
	_, err := harness.SeedConfig(state, model.Config())
	check(b, err)
	for chat := range chats {
		var text strings.Builder
		lines, id := json.NewEncoder(&text), fmt.Sprint("chat", chat)
		check(b, lines.Encode(object{"type": "session", "version": 3, "id": id, "timestamp": now, "cwd": filepath.Join(state, "workspace")}))
		var parent any
		for i := range 2 * turns {
			message := object{"role": "user", "content": fmt.Sprint("Question ", i)}
			if i%2 == 1 {
				message = object{"role": "assistant", "content": []object{{"type": "text", "text": replies.Reply(1000, chat*turns+i)}}, "stopReason": "stop"}
			}
			check(b, lines.Encode(object{"type": "message", "id": fmt.Sprint("m", i), "parentId": parent, "timestamp": now, "message": message}))
			parent = fmt.Sprint("m", i)
		}
		write(b, text.String(), state, "agents", "main", "sessions", id+".jsonl")
		index["agent:main:"+id] = object{"sessionId": id, "updatedAt": now.UnixMilli()}
	}
	text, _ := json.Marshal(index)
	write(b, string(text), state, "agents", "main", "sessions", "sessions.json")
	for file := range workspaceFiles {
		write(b, replies.Reply(20_000, file), state, "workspace", fmt.Sprint(file/100), fmt.Sprint(file, ".md"))
	}
	return state
}

func BenchmarkMoving(b *testing.B) {
	for name, size := range map[string][3]int{"small": {5, 10, 10}, "large": {500, 40, 10_000}} {
		b.Run(name, func(b *testing.B) {
			source, home := oldState(b, size[0], size[1], size[2]), driver.NewProfile(b)
			program, err := harness.Binary()
			check(b, err)
			opened, err := host.Open(host.Options{Home: home, Program: program})
			check(b, err)
			defer opened.Close()
			services, ctx, file := opened.Host, b.Context(), filepath.Join(b.TempDir(), "backup.zip")
			for b.Loop() {
				began := time.Now()
				lap := func(what string, err error) {
					check(b, err)
					b.ReportMetric(time.Since(began).Seconds(), what+"-s")
					began = time.Now()
				}
				contents, err := services.Moving.Survey(ctx, source)
				lap("survey", err)
				id, err := services.Moving.Import(ctx, source, false, func(p api.MoveProgress) {
					if p.Step == api.StepConverting {
						b.ReportMetric(time.Since(began).Seconds(), "of-which-copy-s")
					}
				})
				lap("import", err)
				services, err = services.Moving.Switch(ctx, id)
				lap("switch", err)
				_, err = services.Moving.BackUp(ctx, file, func(api.MoveProgress) {})
				lap("backup", err)
				_, err = services.Moving.Restore(ctx, file, func(api.MoveProgress) {})
				lap("restore", err)
				info, _ := os.Stat(file)
				b.ReportMetric(float64(contents.Bytes)/(1<<20), "source-MB")
				b.ReportMetric(float64(info.Size())/(1<<20), "backup-MB")
				if arrival, _ := services.Moving.Arrival(ctx); arrival.Contents.Chats != size[0] {
					b.Fatalf("%d of %d chats arrived", arrival.Contents.Chats, size[0])
				}
			}
		})
	}
}
