package main

import (
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

var licenceName = regexp.MustCompile(`^(?i:licen[cs]e|copying|notice|patents)([-_][\w-]+)?(\.txt|\.md)?$`)

const noticesHead = `Third-party notices for ClawX

ClawX holds the works below, each under its own licence. Node.js and OpenClaw are separate programs,
whose licences lie in their own folders.
`

// writeNotices writes the licence of each module in the app's build for system, and of Go, the
// fonts, the icons and PDFium. A module with no licence is an error.
func writeNotices(w io.Writer, root, system string) error {
	packages, err := list(root, system, "./cmd/clawx")
	if err != nil {
		return err
	}
	modules := map[string]string{}
	for _, p := range packages {
		if m := p.Module; m != nil && !m.Main {
			modules[m.Path+" "+m.Version] = m.Dir
		}
	}
	isLicence := func(file string) bool { return licenceName.MatchString(path.Base(file)) }
	type work struct {
		title, dir string
		wanted     func(file string) bool
	}
	works := []work{
		{"Fonts and icons", filepath.Join(root, "assets"), func(file string) bool { return isLicence(file) || file == "icons/README.md" }},
		{"Go and PDFium", filepath.Join(root, "packaging", "licenses"), func(string) bool { return true }},
	}
	for _, name := range slices.Sorted(maps.Keys(modules)) {
		works = append(works, work{name, modules[name], isLicence})
	}

	text := []byte(noticesHead)
	for _, work := range works {
		licences, err := collect(os.DirFS(work.dir), work.wanted)
		if err != nil {
			return fmt.Errorf("%s: %w", work.title, err)
		} else if len(licences) == 0 {
			return fmt.Errorf("%s has no licence file", work.title)
		}
		rule := strings.Repeat("=", 80)
		text = fmt.Appendf(text, "\n%s\n%s\n%[1]s\n%[3]s", rule, work.title, licences)
	}
	_, err = w.Write(text)
	return err
}

// collect joins the wanted files of a tree, leaving out the folders that no build uses.
func collect(tree fs.FS, wanted func(file string) bool) (text []byte, err error) {
	err = fs.WalkDir(tree, ".", func(file string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && (entry.Name() == "testdata" || entry.Name() == "cmd"):
			return fs.SkipDir
		case entry.IsDir() || !wanted(file):
			return nil
		}
		content, err := fs.ReadFile(tree, file)
		text = fmt.Appendf(text, "\n--- %s\n\n%s\n", file, strings.TrimRight(string(content), "\r\n"))
		return err
	})
	return text, err
}
