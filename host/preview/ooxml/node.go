package ooxml

import (
	"encoding/xml"
	"errors"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html/charset"

	"clawx/host/api"
	"clawx/host/preview/decoded"
)

// maxNodes is enough for a document of about a thousand pages.
const maxDepth, maxNodes = 200, 1_500_000

// Node is an XML element without its namespace. All its methods work on nil, as on an empty one.
type Node struct {
	Name     string
	text     string
	attrs    []xml.Attr
	children []*Node
}

// Scanner reads elements from a stream that may be too large for one tree.
type Scanner struct {
	decoder *xml.Decoder
	// links is the prefix of the attributes that name a relationship. They are given as "r:…".
	links string
	nodes int
}

// NewScanner returns a scanner at the start of r.
func NewScanner(r io.Reader) *Scanner {
	s := &Scanner{decoder: xml.NewDecoder(r), links: "r"}
	s.decoder.CharsetReader = charset.NewReaderLabel
	return s
}

// Next returns the next element that has one of names, or any if there are none.
func (s *Scanner) Next(names ...string) (*Node, error) {
	for {
		token, err := s.decoder.RawToken()
		if err != nil {
			return nil, err
		}
		if start, ok := token.(xml.StartElement); ok && (names == nil || slices.Contains(names, start.Name.Local)) {
			s.nodes = 0
			return s.element(start, 0)
		}
	}
}

func (s *Scanner) element(start xml.StartElement, depth int) (*Node, error) {
	if s.nodes++; s.nodes > maxNodes {
		return nil, decoded.Refusal(api.CodePreviewUnpacked)
	}
	n := &Node{Name: start.Name.Local, attrs: start.Attr}
	for i, a := range n.attrs {
		if a.Name.Space == "xmlns" && strings.HasSuffix(a.Value, "/relationships") {
			s.links = a.Name.Local
		} else if a.Name.Space == s.links {
			n.attrs[i].Name.Local = "r:" + a.Name.Local
		}
	}
	for depth < maxDepth {
		token, err := s.decoder.RawToken()
		if errors.Is(err, io.EOF) {
			return nil, io.ErrUnexpectedEOF
		} else if err != nil {
			return nil, err
		}
		switch t := token.(type) {
		case xml.StartElement:
			child, err := s.element(t, depth+1)
			if err != nil {
				return nil, err
			}
			n.add(child)
		case xml.CharData:
			if n.children == nil {
				n.text += string(t)
			}
		case xml.EndElement:
			return n, nil
		}
	}
	return nil, errors.New("nested too deeply")
}

// add appends a child. Of alternatives it keeps the one for readers without extensions, unless the
// other is a drawing.
func (n *Node) add(child *Node) {
	if child.Name != "AlternateContent" {
		n.children = append(n.children, child)
	} else if chosen := child.Child("Choice"); chosen.Child("drawing") != nil || child.Child("Fallback") == nil {
		n.children = append(n.children, chosen.Children()...)
	} else {
		n.children = append(n.children, child.Child("Fallback").Children()...)
	}
}

// Children returns the elements inside n.
func (n *Node) Children() []*Node {
	if n == nil {
		return nil
	}
	return n.children
}

// Child follows a path of names, taking the first element that has each.
func (n *Node) Child(path ...string) *Node {
	for _, name := range path {
		n = n.Any(name)
	}
	return n
}

// Any returns the first child that has one of names.
func (n *Node) Any(names ...string) *Node {
	for _, child := range n.Children() {
		if slices.Contains(names, child.Name) {
			return child
		}
	}
	return nil
}

// All returns the children that have a name.
func (n *Node) All(name string) (all []*Node) {
	for _, child := range n.Children() {
		if child.Name == name {
			all = append(all, child)
		}
	}
	return all
}

// Find returns the first element with a name at any depth.
func (n *Node) Find(name string) *Node {
	for _, child := range n.Children() {
		if child.Name == name {
			return child
		}
		if found := child.Find(name); found != nil {
			return found
		}
	}
	return nil
}

// Text returns the characters in an element that has no children.
func (n *Node) Text() string {
	if n == nil {
		return ""
	}
	return n.text
}

// Attr returns an attribute, or "".
func (n *Node) Attr(name string) string {
	if n != nil {
		for _, a := range n.attrs {
			if a.Name.Local == name {
				return a.Value
			}
		}
	}
	return ""
}

// Val returns the val attribute of the element at a path.
func (n *Node) Val(path ...string) string { return n.Child(path...).Attr("val") }

// Number returns a finite attribute, or otherwise.
func (n *Node) Number(name string, otherwise float32) float32 { return Number(n.Attr(name), otherwise) }

// Number parses a finite number, or returns otherwise.
func Number(s string, otherwise float32) float32 {
	if s == "" {
		return otherwise
	}
	if v, err := strconv.ParseFloat(s, 32); err == nil && math.Abs(v) < 1e15 {
		return float32(v)
	}
	return otherwise
}

// Int returns a whole attribute, or 0.
func (n *Node) Int(name string) int {
	v, _ := strconv.ParseInt(n.Attr(name), 10, 32)
	return int(v)
}

// Flag reports whether an attribute is true.
func (n *Node) Flag(name string) bool { return n.Attr(name) == "1" || n.Attr(name) == "true" }

// On reports whether an element that switches something is there and does not say no.
func (n *Node) On() bool {
	return n != nil && !slices.Contains([]string{"0", "false", "off", "none", "nil"}, n.Attr("val"))
}

// Chain is properties that inherit, the strongest first.
type Chain []*Node

// Child returns the elements at a path in each link.
func (c Chain) Child(path ...string) (found Chain) {
	for _, n := range c {
		if child := n.Child(path...); child != nil {
			found = append(found, child)
		}
	}
	return found
}

// Any returns the strongest child that has one of names.
func (c Chain) Any(names ...string) *Node {
	for _, n := range c {
		if child := n.Any(names...); child != nil {
			return child
		}
	}
	return nil
}

// Attr returns the strongest attribute that has one of names.
func (c Chain) Attr(names ...string) string {
	for _, n := range c {
		for _, name := range names {
			if value := n.Attr(name); value != "" {
				return value
			}
		}
	}
	return ""
}
