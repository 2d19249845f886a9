package skills

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestSkillsAsPeopleSaveThem(t *testing.T) {
	dir := t.TempDir()
	for folder, text := range map[string]string{
		"in/a":         "\uFEFF---\r\nname: alpha\r\ndescription: 要約する\r\nversion: 1.10\r\nmetadata: {\"openclaw\": {\"skillKey\": \"k\", \"always\": true,},}\r\n---\r\n",
		"in/a/example": "part of alpha",
		"in/b":         "\n# Plain heading\nMore.",
		"in/c":         "---\nname: colon\ndescription: Use when: asked\n---\n",
		"in/d":         "---\nname: huge\n---\n" + strings.Repeat("x", maxText),
		"in/group/e":   "Grouped",
		"outside":      "Not ours",
	} {
		if err := os.MkdirAll(filepath.Join(dir, folder), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(filepath.Join(dir, folder, manifest), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if err := os.Symlink(filepath.Join(dir, "outside"), filepath.Join(dir, "in", "link")); err != nil {
		t.Fatal(err)
	}
	var got string
	for _, s := range (root{path: filepath.Join(dir, "in")}).scan() {
		got += fmt.Sprintf("%s|%s|%s|%s|%t\n", s.Key, s.Name, s.Description, s.Version, s.Always)
	}
	if want := "k|alpha|要約する|1.10|true\nb|b|Plain heading||false\ncolon|colon|Use when: asked||false\nd|d|||false\ne|e|Grouped||false\n"; got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}
