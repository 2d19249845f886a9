package transcript_test

import (
	"slices"
	"testing"

	"clawx/gateway/transcript"
)

func TestLinksComeBackWholeAndGoByTheirNamesInATitle(t *testing.T) {
	links := []transcript.Link{{Name: "議事録 (1)].txt", URI: "file:///w/%E8%AD%B0.txt"}, {Name: "src", URI: "file:///w/src"}}
	text := "Look\n" + links[0].Line() + "\n" + transcript.Link{URI: links[1].URI}.Line()
	if words, got := transcript.CutLinks(text); words != "Look" || !slices.Equal(got, links) {
		t.Errorf("got %q and %q", words, got)
	}
	for _, source := range []string{text, transcript.Headline(text, 500)} {
		if got := transcript.Title(source); got != "Look 議事録 (1)].txt src" {
			t.Errorf("the title of %q is %q", source, got)
		}
	}
}
