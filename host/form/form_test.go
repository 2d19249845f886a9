package form

import (
	"strings"
	"testing"

	"clawx/host/api"
)

func TestEachKindOfFieldTakesWhatSuitsIt(t *testing.T) {
	for _, c := range []struct {
		clean       func(api.Field, string) (string, error)
		typed, want string
	}{
		{Line, "\uFEFF\u3000研究員 👩\u200d🔬\r\n", "研究員 👩\u200d🔬"},
		{Line, "two\nlines", "bad-character: U+000A, #4"},
		{Line, strings.Repeat("長", 201), "too-long: ≤ 200"},
		{Header, " lab/1.0 (test) ", "lab/1.0 (test)"},
		{Header, "lab\r\nX-Other: 1", "bad-character: U+000D, #4"},
		{Secret, "\u00a0abc\u200b", "abc"},
		{Secret, "aｂc", "bad-character: U+FF42, #2"},
		{Address, "10.0.0.2:80", "http://10.0.0.2:80"},
		{Address, "localhost.example.test", "https://localhost.example.test"},
	} {
		got, err := c.clean("field", c.typed)
		if err != nil {
			got = err.Error()
		}
		if got != c.want {
			t.Errorf("%.20q: got %q, want %q", c.typed, got, c.want)
		}
	}
}
