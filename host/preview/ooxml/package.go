// Package ooxml reads the container, the XML and the colours that Office files have in common.
package ooxml

import (
	"archive/zip"
	"bytes"
	"errors"
	"io"
	"io/fs"
	"net/url"
	"path"
	"strings"

	"clawx/host/api"
	"clawx/host/preview/decoded"
)

// maxUnpacked binds the reads too, since archive/zip stops at the size that an entry declares.
const maxUnpacked = 512 << 20

// Package is an Office file.
type Package struct {
	files map[string]*zip.File
	parts map[string]*Part
}

// Part is an XML file of a Package.
type Part struct {
	*Node
	pkg   *Package
	links []link
}

type link struct{ id, kind, target string }

// IsCompound reports whether data is in the container of the old binary formats.
func IsCompound(data []byte) bool { return bytes.HasPrefix(data, []byte("\xD0\xCF\x11\xE0")) }

// Open returns the main part of an Office file, whose root must have that name.
func Open(data []byte, root string) (*Part, error) {
	if IsCompound(data) && bytes.Contains(data, []byte("E\x00n\x00c\x00r\x00y\x00p\x00t\x00e\x00d\x00P\x00")) {
		return nil, decoded.Refusal(api.CodePreviewEncrypted)
	}
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, err
	}
	p, total := &Package{files: map[string]*zip.File{}, parts: map[string]*Part{}}, uint64(0)
	for _, f := range archive.File {
		if total += min(f.UncompressedSize64, maxUnpacked+1); total > maxUnpacked {
			return nil, decoded.Refusal(api.CodePreviewUnpacked)
		}
		if f.Flags&1 != 0 {
			return nil, decoded.Refusal(api.CodePreviewEncrypted)
		}
		p.files[strings.ToLower(strings.ReplaceAll(f.Name, `\`, "/"))] = f
	}
	main, err := p.part((&Part{links: p.links("")}).Target("officeDocument"))
	if err == nil && main.Name != root {
		err = errors.New("another kind of document")
	}
	return main, err
}

func (p *Package) open(name string) (io.ReadCloser, error) {
	if f := p.files[strings.ToLower(name)]; f != nil {
		return f.Open()
	}
	return nil, fs.ErrNotExist
}

func (p *Package) parse(name string) (*Node, error) {
	const maxXML = 96 << 20 // its tree takes several times as much
	if f := p.files[strings.ToLower(name)]; f != nil && f.UncompressedSize64 > maxXML {
		return nil, decoded.Refusal(api.CodePreviewUnpacked)
	}
	content, err := p.open(name)
	if err != nil {
		return nil, err
	}
	defer content.Close()
	return NewScanner(content).Next()
}

func (p *Package) part(name string) (*Part, error) {
	if known := p.parts[name]; known != nil {
		return known, nil
	}
	node, err := p.parse(name)
	part := &Part{Node: node, pkg: p, links: p.links(name)}
	if err == nil {
		p.parts[name] = part
	}
	return part, err
}

// links returns the relationships of a part, but for those that lead out of the file.
func (p *Package) links(name string) (links []link) {
	folder, base := path.Split(name)
	list, _ := p.parse(folder + "_rels/" + base + ".rels")
	for _, r := range list.All("Relationship") {
		target := r.Attr("Target")
		if plain, err := url.PathUnescape(target); err == nil {
			target = plain
		}
		if !path.IsAbs(target) {
			target = path.Join(folder, target)
		}
		if r.Attr("TargetMode") != "External" {
			links = append(links, link{r.Attr("Id"), path.Base(r.Attr("Type")), strings.TrimPrefix(target, "/")})
		}
	}
	return links
}

// Target returns the name of what a relationship leads to, given its id or its kind.
func (p *Part) Target(idOrKind string) string {
	for _, l := range p.links {
		if l.id == idOrKind || l.kind == idOrKind {
			return l.target
		}
	}
	return ""
}

// Related returns the Target as a part. One that is missing or broken has a nil Node.
func (p *Part) Related(idOrKind string) *Part {
	part, _ := p.pkg.part(p.Target(idOrKind))
	return part
}

// Stream opens the Target.
func (p *Part) Stream(idOrKind string) (io.ReadCloser, error) { return p.pkg.open(p.Target(idOrKind)) }

// Bytes reads the Target, or as much of it as can be read.
func (p *Part) Bytes(id string) []byte {
	content, err := p.Stream(id)
	if err != nil {
		return nil
	}
	defer content.Close()
	data, _ := io.ReadAll(content)
	return data
}
