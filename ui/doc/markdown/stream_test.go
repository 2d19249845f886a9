package markdown

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"clawx/test/replies"
)

func visibleText(blocks []*Block) string {
	var shown strings.Builder
	write := func(runs []Run) {
		for _, run := range runs {
			shown.WriteString(run.Text)
		}
	}
	for _, b := range blocks {
		write(b.Runs)
		if b.Kind != Image {
			shown.WriteString(b.Text)
		}
		for _, row := range b.Rows {
			for _, cell := range row {
				write(cell)
			}
		}
	}
	return strings.Join(strings.Fields(shown.String()), "")
}

func TestAnySplitEndsAsTheWhole(t *testing.T) {
	var parts []string
	for _, example := range specExamples(t) {
		parts = append(parts, example.Markdown)
	}
	for _, c := range modelCases {
		parts = append(parts, c.source+"\n")
	}
	for seed := range uint64(1000) {
		random := rand.New(rand.NewPCG(seed, 0))
		var source string
		for range 1 + random.IntN(6) {
			source += parts[random.IntN(len(parts))] + strings.Repeat("\n", random.IntN(2))
		}
		var stream Stream
		for end := 0; end < len(source); end += 1 + random.IntN(12) {
			got, want := stream.Update(source[:end], true), new(Stream).Update(source[:end], true)
			if !slices.EqualFunc(got, want, (*Block).Equal) || strings.Contains(outline(got), openEnd) {
				t.Fatalf("seed %d: %q\n got %q\nwant %q", seed, source[:end], outline(got), outline(want))
			}
		}
		if got, want := stream.Update(source, false), whole(source); !slices.EqualFunc(got, want, (*Block).Equal) {
			t.Fatalf("seed %d: %q\n got %q\nwant %q", seed, source, outline(got), outline(want))
		}
	}
}

// Text that has been shown is never taken back, so no marker shows and then goes.
func TestHalfReceivedSyntaxNeverFlickers(t *testing.T) {
	sources := []string{
		replies.Reply(3000, 1),
		"A [link **here**](https://a.org/x_(y) \"t\") and ![pic](https://a.org/p.png), &amp; <https://a.org> ***both*** _it_ ``a`b`` end",
		"Words **one by\none** here\n\n- an *item that\n  goes on*\n- next\n\n> ~~struck\r\n> out~~ end",
		"> quoted **bold**\ntext\n> - [ ] task\n\n---\n\n## Head ##\n\n~~~\ncode\n~~~\n\n10. ten\n11. <b>eleven</b>",
	}
	for _, c := range modelCases {
		if c.name != "reference link" { // its meaning changes with text that comes much later
			sources = append(sources, c.source)
		}
	}
	for _, source := range sources {
		var stream Stream
		final, before := visibleText(whole(source)), ""
		for end := range len(source) + 1 {
			shown := visibleText(stream.Update(source[:end], true))
			if !strings.HasPrefix(final, shown) || len(shown) < len(before) {
				t.Errorf("after %q\nshows %q\n then %q", source[max(0, end-60):end], before[max(0, len(before)-60):], shown[max(0, len(shown)-60):])
				break
			}
			before = shown
		}
	}
}

func TestOpenSyntaxShowsAsItWillBe(t *testing.T) {
	for source, want := range map[string]string{
		"a **bol":                     "a {b:bol}",
		"a **bold\n":                  "a {b:bold}",
		"a **bold *and":               "a {b:bold }{bi:and}",
		"请**备份":                       "请{b:备份}",
		"run `go te":                  "run {c:go te}",
		"see [docs](https://a.o":      "see docs",
		"it costs $5 and up":          "it costs $5 and up",
		"so $x^":                      "so ",
		"text\n-":                     "text",
		"```go\nx := 1\n``":           "CODE go: x := 1",
		"text\n\n| a | b |\n|--":      "text",
		"| a | b |\n|-|-|\n| 1 | **x": "[a][b];[1][{b:x}];",
	} {
		if got := outline(new(Stream).Update(source, true)); got != want {
			t.Errorf("%q: got %q, want %q", source, got, want)
		}
	}
}

func TestFinishedBlocksAreKeptAndNotParsedAgain(t *testing.T) {
	for _, source := range []string{replies.Reply(5000, 2), strings.Repeat("1. an item\n", 500)} {
		var stream Stream
		before := slices.Clone(stream.Update(source, true))
		if left := len(source) - stream.settled.offset; left > 500 {
			t.Errorf("%d bytes are parsed again at each chunk", left)
		}
		if after := stream.Update(source+"\nmore", true); !slices.Equal(after[:len(before)], before) {
			t.Error("a finished block was replaced")
		}
	}
}

func TestReplacedTextIsNotSpliced(t *testing.T) {
	var stream Stream
	stream.Update("first try\n\nsecond block\n\nthird\n", true)
	if got := outline(stream.Update("another\n\nreply", true)); got != "another ¶ reply" {
		t.Errorf("got %q", got)
	}
}

func FuzzStream(f *testing.F) {
	for _, c := range modelCases {
		f.Add(c.source, uint8(3))
	}
	f.Fuzz(func(t *testing.T, source string, chunk uint8) {
		var stream Stream
		for end := 0; end < len(source); end += 1 + int(chunk) {
			stream.Update(source[:end], true)
		}
		if got, want := stream.Update(source, false), whole(source); !slices.EqualFunc(got, want, (*Block).Equal) {
			t.Errorf("%q\n got %q\nwant %q", source, outline(got), outline(want))
		}
	})
}
