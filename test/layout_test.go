// Package test checks rules that hold for the whole repository.
package test

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"testing"
)

var repository = os.DirFS("..")

// mayImport says which of our packages each may import, besides those below itself. The longest
// key that fits applies, and a value covers the packages below it unless it ends in "$".
var mayImport = map[string][]string{
	"cmd":        {""},
	"test":       {""},
	"ui":         {"host/api", "acp/model", "assets"},
	"host":       {"history", "acp", "config", "gateway", "assets"},
	"host/api":   {"acp/model"},
	"history":    {"gateway", "acp/model"},
	"acp":        {},
	"acp/model":  {},
	"acp/bridge": {"acp", "gateway"},
	"config":     {"gateway"},
	"gateway":    {},
	"assets":     {},
}

// offLimitsToUI are the ways to a socket, a process or the database.
var offLimitsToUI = []string{"net$", "net/http", "os/exec", "database/sql", "nhooyr.io/websocket", "github.com/godbus"}

func within(pkg, root string) bool {
	if exact, ok := strings.CutSuffix(root, "$"); ok {
		return pkg == exact
	}
	return root == "" || pkg == root || strings.HasPrefix(pkg, root+"/")
}

// sources calls visit with each Go file that is not a test.
func sources(t *testing.T, visit func(file string, source []byte)) {
	err := fs.WalkDir(repository, ".", func(file string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && file != "." && strings.HasPrefix(entry.Name(), ".") {
			return fs.SkipDir
		}
		if err == nil && strings.HasSuffix(file, ".go") && !strings.HasSuffix(file, "_test.go") {
			var source []byte
			source, err = fs.ReadFile(repository, file)
			visit(file, source)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

// objection says why pkg may not import target, or "".
func objection(pkg, target string) string {
	layer := ""
	for root := range mayImport {
		if within(pkg, root) && len(root) > len(layer) {
			layer = root
		}
	}
	covers := func(roots []string, name string) bool {
		return slices.ContainsFunc(roots, func(root string) bool { return within(name, root) })
	}
	ours, isOurs := strings.CutPrefix(target, "clawx/")
	switch {
	case layer == "":
		return "its folder is not part of the layout"
	case isOurs && !within(ours, layer) && !covers(mayImport[layer], ours):
		return "that would point up or across the layers"
	case within(target, "fyne.io") && !covers([]string{"ui", "cmd", "test"}, pkg):
		return "the core stays free of the toolkit"
	case layer == "ui" && covers(offLimitsToUI, target):
		return "the ui reaches everything through host/api"
	}
	return ""
}

func TestImportsFollowTheLayers(t *testing.T) {
	if objection("ui/chat", "clawx/host/chat") == "" || objection("acp", "clawx/gateway") == "" || objection("host", "fyne.io/fyne/v2") == "" {
		t.Fatal("the rules let a forbidden import pass")
	}
	sources(t, func(file string, source []byte) {
		parsed, err := parser.ParseFile(token.NewFileSet(), file, source, parser.ImportsOnly)
		if err != nil {
			t.Fatal(err)
		}
		for _, spec := range parsed.Imports {
			target, _ := strconv.Unquote(spec.Path.Value)
			if why := objection(path.Dir(file), target); why != "" {
				t.Errorf("%s imports %s: %s", file, target, why)
			}
		}
	})
}
