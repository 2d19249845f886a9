package harness

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// Page is a page of OpenClaw's manual.
type Page struct{ Path, Source string }

// Manual returns the Markdown that ships with the runtime: real text, which nothing here was tuned to.
func Manual() (pages []Page, err error) {
	installed, err := Runtime()
	if err != nil {
		return nil, err
	}
	docs := os.DirFS(filepath.Join(filepath.Dir(installed.Entry), "docs"))
	err = fs.WalkDir(docs, ".", func(path string, _ fs.DirEntry, err error) error {
		if err == nil && strings.HasSuffix(path, ".md") {
			var source []byte
			source, err = fs.ReadFile(docs, path)
			pages = append(pages, Page{path, string(source)})
		}
		return err
	})
	if err == nil && len(pages) < 500 {
		err = fmt.Errorf("the manual has only %d pages", len(pages))
	}
	return pages, err
}
