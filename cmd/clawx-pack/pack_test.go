package main

import (
	"os"
	"strings"
	"testing"
	"testing/fstest"
)

func module(t *testing.T, files map[string]string) string {
	tree := fstest.MapFS{"go.mod": {Data: []byte("module m\ngo 1.26\n")}}
	for name, content := range files {
		tree[name] = &fstest.MapFile{Data: []byte(content)}
	}
	dir := t.TempDir()
	if err := os.CopyFS(dir, tree); err != nil {
		t.Fatal(err)
	}
	return dir
}

func TestTypeCheckFindsTheFaultsOfOneSystem(t *testing.T) {
	dir := module(t, map[string]string{
		"a.go":               "package m\nfunc size() int { return 1 }",
		"plain_darwin.go":    "package m\nvar name string = size()",
		"cgo_darwin.go":      "package m\nimport \"C\"\nfunc f() { C.anything(); size(2) }",
		"own_darwin_test.go": "package m\nvar _ = missing",
		"fine_windows.go":    "package m\nimport \"C\"\nimport \"syscall\"\nfunc f() syscall.Handle { C.anything(); return 0 }",
	})
	if err := typeCheck(dir, "windows"); err != nil {
		t.Error(err)
	}
	err := typeCheck(dir, "darwin")
	for _, file := range []string{"plain_darwin.go:2", "cgo_darwin.go:3", "own_darwin_test.go:2"} {
		if err == nil || strings.Count(err.Error(), file) != 1 {
			t.Errorf("want one fault in %s, got %v", file, err)
		}
	}
}

func TestNoticesCoverModulesFontsIconsAndPDFium(t *testing.T) {
	var notices strings.Builder
	if err := writeNotices(&notices, "../..", "linux"); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{"fyne.io/fyne/v2 v", "--- glfw/LICENSE.md", "The Inter Project", "katex/LICENSE", "Lucide", "The PDFium Authors", "The Go Authors"} {
		if !strings.Contains(notices.String(), want) {
			t.Errorf("the notices lack %q", want)
		}
	}
	if strings.Contains(notices.String(), "goleak") {
		t.Error("the notices name a module that only tests use")
	}
}

func TestNoticesRefuseAModuleWithNoLicence(t *testing.T) {
	dir := module(t, map[string]string{
		"go.mod":            "module m\ngo 1.26\nrequire example.org/bare v1.0.0\nreplace example.org/bare => ./bare\n",
		"cmd/clawx/main.go": "package main\nimport _ \"example.org/bare\"\nfunc main() {}",
		"bare/go.mod":       "module example.org/bare\n", "bare/bare.go": "package bare",
		"assets/LICENSE": "text", "packaging/licenses/PDFium/pdfium.txt": "text",
	})
	if err := writeNotices(new(strings.Builder), dir, "linux"); err == nil || !strings.Contains(err.Error(), "example.org/bare") {
		t.Errorf("got %v", err)
	}
}
