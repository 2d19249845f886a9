package sessionkey_test

import (
	"strings"
	"testing"

	"clawx/acp/sessionkey"
)

func TestNormalize(t *testing.T) {
	for typed, want := range map[string]string{
		"notes":                       "agent:main:notes",
		"\ufeff Agent:Scout:Trip\r\n": "agent:scout:trip",
		"会議 メモ":                       "agent:main:会議 メモ",
		"cron:job":                    "agent:main:cron:job",
		"":                            "",
		"agent:main":                  "",
		"agent:main:":                 "",
		"agent:研究:x":                  "",
		"two\nlines":                  "",
		"broken\xff":                  "",
		strings.Repeat("x", 600):      "",
	} {
		if got, err := sessionkey.Normalize(typed, "main"); got != want || (err == nil) == (want == "") {
			t.Errorf("%q: got %q, %v", typed, got, err)
		}
	}
}

func TestOnlyASchedulesRunsShowUnderAnotherKey(t *testing.T) {
	for key, want := range map[string]string{"agent:a:cron:j:run:1": "agent:a:cron:j", "agent:a:my:run:1": "agent:a:my:run:1"} {
		if got := sessionkey.Chat(key); got != want {
			t.Errorf("%s: got %s", key, got)
		}
	}
}
