package highlight

import (
	"slices"
	"strings"
	"testing"
)

func classAt(tokens []Token, offset int) Class {
	if at := slices.IndexFunc(tokens, func(t Token) bool { return int(t.End) > offset }); at >= 0 {
		return tokens[at].Class
	}
	return Plain
}

func TestLanguagesByTheNamesModelsUse(t *testing.T) {
	for _, c := range []struct {
		language, code, word string
		want                 Class
	}{
		{"go", "// 注释\r\nfunc f() {}", "func", Keyword},
		{"Python", "x = 'é'  # note", "note", Comment},
		{"ts", `const a = "b"`, "b", String},
		{"sh", "if true; then ls; fi", "then", Keyword},
		{"yml", "port: 80", "80", Constant},
		{"json5", "{a: 1} // note", "note", Comment},
		{"diff", "-old\n+new\n", "new", Inserted},
		{"mermaid", "graph TD", "graph", Plain},
	} {
		if got := classAt(Tokens(nil, c.language, c.code), strings.Index(c.code, c.word)); got != c.want {
			t.Errorf("%s: %q is of class %d, want %d", c.language, c.word, got, c.want)
		}
	}
}

func TestGrowingCodeEndsAsTheWhole(t *testing.T) {
	code := strings.Repeat("/* a\ncomment */\nfunc f() string {\n\treturn `two\nlines` + \"x\"\n}\n\n", 60)
	var tokens []Token
	for end := 0; end < len(code); end += 37 {
		tokens = Tokens(tokens, "go", code[:end])
	}
	if _, at := restart(tokens, code); at < len(code)-1000 {
		t.Errorf("lexing starts again at %d of %d", at, len(code))
	}
	if !slices.Equal(Tokens(tokens, "go", code), Tokens(nil, "go", code)) {
		t.Error("the tokens differ")
	}
}

func TestAnOverlongLineStaysPlain(t *testing.T) {
	tokens := Tokens(nil, "js", "let a\n"+strings.Repeat("let b;", 1<<18))
	if end := tokens[len(tokens)-1].End; end != 6 {
		t.Errorf("tokens end at %d", end)
	}
}
