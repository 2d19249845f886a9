package markdown

import (
	"cmp"
	"encoding/json"
	"html"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

type specExample struct {
	Markdown, HTML, Section string
	Example                 int
}

// specExamples reads the examples of the CommonMark spec from goldmark's module.
func specExamples(t *testing.T) (examples []specExample) {
	t.Helper()
	dir, err := exec.Command("go", "list", "-m", "-f", "{{.Dir}}", "github.com/yuin/goldmark").Output()
	if err != nil {
		t.Fatal(err)
	}
	data, err := os.ReadFile(filepath.Join(strings.TrimSpace(string(dir)), "_test", "spec.json"))
	if err == nil {
		err = json.Unmarshal(data, &examples)
	}
	if err != nil || len(examples) < 600 {
		t.Fatal(len(examples), err)
	}
	return examples
}

var (
	tagPattern = regexp.MustCompile(`(?s)<(/?)(p|h[1-6]|hr|pre|code|blockquote|ul|ol|li|em|strong|a|img|br)((?: (?:href|src|alt|title|start|class)="[^"]*")*)( /)?>`)
	attribute  = regexp.MustCompile(` (\w+)="([^"]*)"`)
	rawHTML    = regexp.MustCompile(`<[/!?]?[a-zA-Z\[-]`)
)

// htmlReader makes blocks of the HTML that the spec expects, with no help from goldmark.
type htmlReader struct {
	builder
	block   Block
	open    bool
	lists   []Container
	formats []Run
	pre     bool
}

func (r *htmlReader) flush() {
	if r.open {
		r.add(r.block)
	}
	r.block, r.open = Block{}, false
}

func (r *htmlReader) text(s string) {
	if s = html.UnescapeString(s); r.pre {
		r.block.Text += strings.TrimSuffix(s, "\n")
	} else if r.open || len(r.formats) > 1 || strings.TrimSpace(s) != "" {
		run := r.formats[len(r.formats)-1]
		run.Text, r.open = s, true
		r.block.Runs = append(r.block.Runs, run)
	}
}

func (r *htmlReader) start(name string, attributes map[string]string) {
	like := r.formats[len(r.formats)-1]
	switch name {
	case "em", "strong", "code", "a":
		like.Format |= map[string]Format{"em": Emphasis, "strong": Strong, "code": Literal}[name]
		like.Link += attributes["href"]
		r.formats = append(r.formats, like)
		r.block.Language += strings.TrimPrefix(attributes["class"], "language-")
	case "br":
	case "img":
		if len(r.formats) > 1 {
			r.text(attributes["alt"])
			return
		}
		r.flush()
		r.add(Block{Kind: Image, Text: attributes["src"], Runs: []Run{{Text: attributes["alt"]}}})
	default:
		r.flush()
		r.startBlock(name, attributes["start"])
	}
}

func (r *htmlReader) startBlock(name, start string) {
	switch name {
	case "p":
	case "hr":
		r.add(Block{Kind: Rule})
	case "pre":
		r.block.Kind, r.open, r.pre = Code, true, true
	case "blockquote":
		r.within = append(r.within, Container{First: true})
	case "ul":
		r.lists = append(r.lists, Container{Kind: Bulleted, First: true})
	case "ol":
		number, _ := strconv.Atoi(cmp.Or(start, "1"))
		r.lists = append(r.lists, Container{Kind: Numbered, First: true, Number: number})
	case "li":
		r.within = append(r.within, r.lists[len(r.lists)-1])
		r.lists[len(r.lists)-1].Number++
	default:
		r.block, r.open = Block{Kind: Heading, Level: int(name[1] - '0')}, true
	}
}

func (r *htmlReader) end(name string) {
	switch name {
	case "em", "strong", "code", "a":
		r.formats = r.formats[:len(r.formats)-1]
		return
	}
	r.flush()
	switch r.pre = false; name {
	case "ul", "ol":
		r.lists = r.lists[:len(r.lists)-1]
	case "li", "blockquote":
		if r.within[len(r.within)-1].First {
			r.add(Block{})
		}
		r.within = r.within[:len(r.within)-1]
	}
}

func blocksOfHTML(s string) []*Block {
	r := htmlReader{formats: []Run{{}}}
	at := 0
	for _, m := range tagPattern.FindAllStringSubmatchIndex(s, -1) {
		if m[0] > at {
			r.text(s[at:m[0]])
		}
		attributes := map[string]string{}
		for _, a := range attribute.FindAllStringSubmatch(s[m[6]:m[7]], -1) {
			attributes[a[1]] = html.UnescapeString(a[2])
		}
		if at = m[1]; m[3] > m[2] {
			r.end(s[m[4]:m[5]])
		} else {
			r.start(s[m[4]:m[5]], attributes)
		}
	}
	return r.blocks
}

// evenedOut evens out what HTML and blocks spell differently: escaping in addresses, the splitting
// of runs, spaces at the ends of a block, and the formats in an image's description.
func evenedOut(blocks []*Block) string {
	address := func(s string) string {
		if plain, err := url.PathUnescape(strings.ReplaceAll(s, "%25", "%")); err == nil {
			return plain
		}
		return s
	}
	var evened []*Block
	for _, b := range blocks {
		block, in := *b, inliner{}
		for _, run := range b.Runs {
			if run.Link = address(run.Link); b.Kind == Image {
				run.Format, run.Link = 0, ""
			}
			in.add(run.Text, run)
		}
		if block.Runs = in.runs; b.Kind == Image {
			block.Text = address(b.Text)
		}
		if n := len(block.Runs); n > 0 {
			block.Runs[n-1].Text = strings.TrimRight(block.Runs[n-1].Text, " \n")
			block.Runs[0].Text = strings.TrimLeft(block.Runs[0].Text, " \n")
		}
		evened = append(evened, &block)
	}
	return outline(evened)
}

func TestCommonMarkExamples(t *testing.T) {
	differences := map[int]string{ // GFM links a bare address
		602: "<{→https://foo.bar/baz:https://foo.bar/baz} bim>",
		608: "< {→https://foo.bar:https://foo.bar} >",
		611: "{→https://example.com:https://example.com}",
	}
	compared := 0
	for _, e := range specExamples(t) {
		blocks := whole(e.Markdown)
		// Raw HTML stays text. It shows in the expected HTML as a tag copied from the source.
		raw := slices.DeleteFunc(regexp.MustCompile(`<[^<>\n]*>?`).FindAllString(e.Markdown, -1), func(tag string) bool {
			return !rawHTML.MatchString(tag) || !strings.Contains(e.HTML, tag)
		})
		for _, tag := range raw {
			if !strings.Contains(visibleText(blocks), strings.Join(strings.Fields(tag), "")) {
				t.Errorf("example %d lost %q: %q", e.Example, tag, outline(blocks))
			}
		}
		if len(raw) > 0 {
			continue
		}
		compared++
		if got, want := evenedOut(blocks), cmp.Or(differences[e.Example], evenedOut(blocksOfHTML(e.HTML))); got != want {
			t.Errorf("example %d (%s): %q\n got %q\nwant %q", e.Example, e.Section, e.Markdown, got, want)
		}
	}
	if compared < 570 {
		t.Errorf("only %d examples were compared", compared)
	}
	t.Log(compared, "compared in full")
}
