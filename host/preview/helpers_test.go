package preview

import (
	"archive/zip"
	"bytes"
	"io"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"clawx/host/api"
	"clawx/host/preview/decoded"
)

func fixture(t testing.TB, name string) []byte {
	data, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// read decodes in this process.
func read(t testing.TB, name string, data []byte) *decoded.Document {
	t.Helper()
	format, _ := api.FormatOf(name, "")
	document, err := open(&file{Format: format, Name: name, Language: "ja", Data: data})
	if err != nil {
		t.Fatalf("%s: %v", name, err)
	}
	return document
}

func unzipped(t testing.TB, data []byte) map[string]string {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		t.Fatal(err)
	}
	parts := map[string]string{}
	for _, f := range archive.File {
		content, _ := f.Open()
		all, _ := io.ReadAll(content)
		parts[f.Name] = string(all)
	}
	return parts
}

func zipped(parts map[string]string) []byte {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for _, name := range slices.Sorted(maps.Keys(parts)) {
		entry, _ := archive.CreateHeader(&zip.FileHeader{Name: name})
		_, _ = io.WriteString(entry, parts[name])
	}
	archive.Close()
	return out.Bytes()
}

// links writes relationships, given as a kind, which is also the id, and a target in turn.
func links(pairs ...string) string {
	list := "<Relationships>"
	for pair := range slices.Chunk(pairs, 2) {
		list += `<Relationship Id="` + pair[0] + `" Type="x/` + pair[0] + `" Target="` + pair[1] + `"/>`
	}
	return list + "</Relationships>"
}

// paragraphs lists the blocks that hold text, in reading order.
func paragraphs(blocks []api.Block) (all []api.Block) {
	for _, b := range blocks {
		if b.Runs != nil {
			all = append(all, b)
		}
		all = append(all, paragraphs(b.Blocks)...)
		for _, cell := range slices.Concat(b.Rows...) {
			all = append(all, paragraphs([]api.Block{cell.Block})...)
		}
	}
	return all
}

func textOf(blocks []api.Block) string {
	var lines []string
	for _, p := range paragraphs(blocks) {
		line := p.Marker.Text + " "
		for _, run := range p.Runs {
			line += run.Text
		}
		lines = append(lines, strings.TrimSpace(line))
	}
	return strings.Join(lines, "|")
}

func fontOf(t testing.TB, blocks []api.Block, text string) api.Font {
	t.Helper()
	for _, p := range paragraphs(blocks) {
		for _, run := range p.Runs {
			if strings.Contains(run.Text, text) {
				return run.Font
			}
		}
	}
	t.Fatalf("no %q in %s", text, textOf(blocks))
	return api.Font{}
}

func cellsOf(rows api.Rows) string {
	var lines []string
	for _, row := range rows.Cells {
		var cells []string
		for _, cell := range row {
			cells = append(cells, cell.Text)
		}
		lines = append(lines, strings.Join(cells, "|"))
	}
	return strings.Join(lines, "\n")
}

func equal[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s is %v, want %v", what, got, want)
	}
}
