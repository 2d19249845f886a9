package web

import (
	"regexp"
	"slices"
	"strings"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"
)

// defaults is the look of HTML that has no style of its own.
const defaults = `
html,body,div,p,h1,h2,h3,h4,h5,h6,ul,ol,dl,dt,dd,pre,blockquote,hr,section,article,header,footer,nav,main,aside,figure,
figcaption,form,fieldset,legend,details,summary,address,center,caption,tr,td,th,thead,tbody,tfoot { display: block }
head,script,style,template,iframe,object,embed,audio,video,canvas,datalist,rp,dialog,[hidden],input[type=hidden],
option+option,details:not([open])>:not(summary) { display: none }
li { display: list-item } table { display: table; margin: 0 } body { margin: 8px }
p,ul,ol,dl,pre { margin: 1em 0 } li ul,li ol { margin: 0 } blockquote,figure { margin: 1em 40px } dd { margin-left: 40px }
ul,ol { padding-left: 40px } ul { list-style: disc } ul ul { list-style: circle } ol { list-style: decimal }
h1,h2,h3,h4,h5,h6,b,strong,th,summary { font-weight: bold } i,em,cite,var,address { font-style: italic }
h1 { font-size: 2em; margin: .67em 0 } h2 { font-size: 1.5em; margin: .83em 0 } h3 { font-size: 1.17em; margin: 1em 0 }
h4,h5,h6 { margin: 1.33em 0 } h5,h6,small { font-size: .83em } big { font-size: 1.2em }
pre,code,kbd,samp,tt { font-family: monospace; font-size: .85em } pre code { font-size: 1em } pre,textarea { white-space: pre }
u,ins,a[href] { text-decoration: underline } s,del,strike { text-decoration: line-through } a[href] { color: #0645ad }
sup,rt { vertical-align: super } sub { vertical-align: sub } mark { background: yellow }
th,center,caption { text-align: center } td,th { padding: 3px 6px; vertical-align: middle } hr { border-top: 1px solid #ccc; margin: .5em 0 }
table[border]:not([border="0"]) td,table[border]:not([border="0"]) th { border: 1px solid gray }
button,input,select,textarea { background: #efefef; display: inline-block }`

type declaration struct{ name, value string }

type rule struct {
	selector cascadia.Sel
	// rank orders rules from the weakest: by origin, specificity and place.
	rank         [5]int
	declarations []declaration
}

// sheet holds rules by a class, id or tag that their subject must have, or by "".
type sheet struct {
	rules             map[string][]rule
	count             int
	comment, required *regexp.Regexp
}

func newSheet() *sheet {
	s := &sheet{rules: map[string][]rule{}, comment: regexp.MustCompile(`(?s)/\*.*?\*/`), required: regexp.MustCompile(`(?:^|[\s>+~])([.#]?[A-Za-z][\w-]*)[\w.#-]*$`)}
	s.add(defaults, 0)
	return s
}

// split cuts s at each of separators that is outside brackets and quotes, and drops empty parts.
func split(s, separators string) (parts []string) {
	depth, start, quote := 0, 0, rune(0)
	for i, r := range s + separators[:1] {
		switch {
		case i == len(s) || quote == 0 && depth == 0 && strings.ContainsRune(separators, r):
			if part := strings.TrimSpace(s[start:i]); part != "" {
				parts = append(parts, part)
			}
			start = i + 1
		case r == quote:
			quote = 0
		case quote != 0:
		case r == '"' || r == '\'':
			quote = r
		case r == '(' || r == '{':
			depth++
		case r == ')' || r == '}':
			depth = max(0, depth-1)
		}
	}
	return parts
}

func declarations(body string) (usual, important []declaration) {
	for _, part := range split(body, ";") {
		name, value, _ := strings.Cut(strings.ToLower(part), ":")
		value, urgent := strings.CutSuffix(value, "!important")
		if d := (declaration{strings.TrimSpace(name), strings.TrimSpace(value)}); urgent {
			important = append(important, d)
		} else {
			usual = append(usual, d)
		}
	}
	return usual, important
}

func (s *sheet) add(css string, origin int) {
	for css = s.comment.ReplaceAllString(css, ""); strings.Contains(css, "{"); {
		head, rest, _ := strings.Cut(css, "{")
		end := 0
		for depth := 1; end < len(rest); end++ {
			if depth += strings.Count(rest[end:end+1], "{") - strings.Count(rest[end:end+1], "}"); depth == 0 {
				break
			}
		}
		head, css = strings.TrimSpace(head[strings.LastIndex(head, ";")+1:]), rest[min(end+1, len(rest)):]
		if !strings.HasPrefix(head, "@") {
			s.addRule(head, rest[:end], origin)
		} else if head == "@media screen" || head == "@media all" || strings.HasPrefix(head, "@layer") {
			s.add(rest[:end], origin)
		}
	}
}

func (s *sheet) addRule(selectors, body string, origin int) {
	usual, important := declarations(body)
	for _, source := range split(selectors, ",") {
		selector, err := cascadia.Parse(source)
		if err != nil {
			continue
		}
		key, w := "", selector.Specificity()
		if match := s.required.FindStringSubmatch(source); match != nil {
			key = strings.ToLower(match[1])
		}
		s.count++
		if s.rules[key] = append(s.rules[key], rule{selector, [5]int{origin, w[0], w[1], w[2], s.count}, usual}); important != nil {
			s.rules[key] = append(s.rules[key], rule{selector, [5]int{importantOrigin, w[0], w[1], w[2], s.count}, important})
		}
	}
}

// The origins of rules, after the defaults.
const (
	attributeOrigin = iota + 1
	pageOrigin
	inlineOrigin
	importantOrigin
)

// cascade returns the declarations for an element, the strongest last.
func (s *sheet) cascade(n *html.Node) (all []declaration) {
	usual, important := declarations(attr(n, "style"))
	matched := []rule{{rank: [5]int{inlineOrigin}, declarations: append(usual, important...)}}
	for _, a := range n.Attr {
		if name := map[string]string{"align": "text-align", "bgcolor": "background", "color": "color", "width": "width", "height": "height"}[a.Key]; name != "" {
			matched = append(matched, rule{rank: [5]int{attributeOrigin}, declarations: []declaration{{name, strings.ToLower(a.Val)}}})
		}
	}
	keys := []string{"", n.Data, "#" + attr(n, "id")}
	for class := range strings.FieldsSeq(attr(n, "class")) {
		keys = append(keys, "."+class)
	}
	for _, key := range keys {
		for _, r := range s.rules[strings.ToLower(key)] {
			if r.selector.Match(n) {
				matched = append(matched, r)
			}
		}
	}
	slices.SortStableFunc(matched, func(a, b rule) int { return slices.Compare(a.rank[:], b.rank[:]) })
	for _, r := range matched {
		all = append(all, r.declarations...)
	}
	return all
}

func attr(n *html.Node, name string) string {
	for _, a := range n.Attr {
		if a.Key == name {
			return a.Val
		}
	}
	return ""
}
