package logging

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestRedact(t *testing.T) {
	Hide(`p4ss"word/+1`)
	Hide("none")
	for text, want := range map[string]string{
		`said p4ss"word/+1 and "p4ss\"word/+1" and p4ss%22word%2F%2B1`: `said [redacted] and "[redacted]" and [redacted]`,
		`Authorization: Bearer abc.def-12345`:                          `Authorization: Bearer [redacted]`,
		`{"apiKey":"hunter2","botToken": "x1"}`:                        `{"apiKey":"[redacted]","botToken": "[redacted]"}`,
		`GET https://me:hunter2@host.test/v1?key=abc&page=2`:           `GET https://me:[redacted]@host.test/v1?key=[redacted]&page=2`,
		`config.set {"raw":"{a:'b'}","baseHash":"1"}` + "\nnext":       `config.set {"raw":[redacted]` + "\nnext",
		`/bot123456789:` + strings.Repeat("A", 35) + `/getMe`:          `/bot[redacted]/getMe`,
		`used sk-` + strings.Repeat("a", 20):                           `used [redacted]`,
		`none of the 512 tokens: max_tokens=5, token: expired`:         `none of the 512 tokens: max_tokens=5, token: expired`,
	} {
		if got := Redact(text); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestLogIsRedactedAndRotated(t *testing.T) {
	home := t.TempDir()
	log, file := Open(home)
	Hide("a-secret-value")
	_ = os.Mkdir(Dir(home), 0o700)
	_ = os.WriteFile(filepath.Join(Dir(home), "clawx.log"), make([]byte, 5<<20), 0o600)
	log.Info("one more", "value", "a-secret-value")
	file.Close()
	files, _ := os.ReadDir(Dir(home))
	newest, _ := os.ReadFile(filepath.Join(Dir(home), "clawx.log"))
	if len(files) != 2 || !strings.HasSuffix(string(newest), "value=[redacted]\n") {
		t.Errorf("files %v, the newest ending %q", files, newest[max(0, len(newest)-40):])
	}
}
