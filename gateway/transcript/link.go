package transcript

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"
)

// Link is a file that a user's message refers to. It is stored as a line at the end of the text, in
// the form that `openclaw acp` uses.
type Link struct{ Name, URI string }

const linkPattern = `\[Resource link(?: \(((?:[^\\\n]|\\.)*?)\))?\] (\S+)`

var (
	anyLink      = regexp.MustCompile(linkPattern)
	linkLine     = regexp.MustCompile("^" + linkPattern + "$")
	escapeName   = strings.NewReplacer(`\`, `\\`, `(`, `\(`, `)`, `\)`, `[`, `\[`, `]`, `\]`, "\n", `\n`, "\r", `\r`, "\t", `\t`)
	unescapeName = strings.NewReplacer(`\\`, `\`, `\(`, `(`, `\)`, `)`, `\[`, `[`, `\]`, `]`, `\n`, "\n", `\r`, "\r", `\t`, "\t")
	escapeURI    = strings.NewReplacer(" ", "%20", "\n", "%0A", "\r", "%0D")
)

// Line returns the link as it is stored.
func (l Link) Line() string {
	name := ""
	if l.Name != "" {
		name = " (" + escapeName.Replace(l.Name) + ")"
	}
	return "[Resource link" + name + "] " + escapeURI.Replace(l.URI)
}

func linkOf(match []string) Link {
	return Link{Name: cmp.Or(unescapeName.Replace(match[1]), path.Base(match[2])), URI: match[2]}
}

// CutLinks divides a user's text into its words and the links that follow them.
func CutLinks(text string) (words string, links []Link) {
	for {
		start := strings.LastIndexByte(text, '\n') + 1
		match := linkLine.FindStringSubmatch(text[start:])
		if match == nil {
			slices.Reverse(links)
			return text, links
		}
		links, text = append(links, linkOf(match)), text[:max(start-1, 0)]
	}
}

// NameLinks replaces each link with its file's name, also in a text whose lines have been joined.
func NameLinks(text string) string {
	return anyLink.ReplaceAllStringFunc(text, func(line string) string { return linkOf(anyLink.FindStringSubmatch(line)).Name })
}
