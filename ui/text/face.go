package text

import (
	"bytes"
	"errors"
	"slices"

	otfont "github.com/go-text/typesetting/font"
	ot "github.com/go-text/typesetting/font/opentype"
	"github.com/go-text/typesetting/harfbuzz"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"

	"clawx/assets/fonts"
)

// face is one font of a file. Glyphs are read in place as they are needed, because parsing
// a whole CJK or emoji font costs tens of megabytes.
type face struct {
	id     uint32
	tables *ot.Loader
	em     float32 // font units
	// One of these gives the outlines: whole is for variable fonts and others that sfnt refuses.
	lazy  *sfnt.Font
	whole *otfont.Face

	shaper   *harfbuzz.Font
	color    colorGlyphs
	bold     bool
	italic   bool
	variable bool
	// These are set for the built-in faces, which alone are kerned and fitted to the pixel grid.
	kerning            *kerning
	xHeight, capHeight float32
}

var (
	faceCount    uint32
	builtInFaces = map[*byte]*face{}
	sfntBuffer   sfnt.Buffer
)

func builtIn(file fonts.File) *face {
	f := builtInFaces[&file[0]]
	if f == nil {
		var err error
		if f, err = openFace(file, 0, 400); err != nil {
			panic(err)
		}
		metrics, _ := f.lazy.Metrics(&sfntBuffer, f.unscaled(), 0)
		f.xHeight, f.capHeight = float32(metrics.XHeight)/f.em, float32(metrics.CapHeight)/f.em
		f.kerning = readKerning(table(file).find(0, "GPOS"))
		builtInFaces[&file[0]] = f
	}
	return f
}

// openFace reads the font at index in file. A variable font is set to weight.
func openFace(file []byte, index int, weight float32) (*face, error) {
	loaders, err := ot.NewLoaders(bytes.NewReader(file))
	if err != nil {
		return nil, err
	}
	if index >= len(loaders) {
		return nil, errors.New("no such font in the collection")
	}
	faceCount++
	f := &face{id: faceCount, tables: loaders[index]}
	described, _ := otfont.Describe(f.tables, nil)
	f.bold, f.italic = described.Aspect.Weight >= 600, described.Aspect.Style == otfont.StyleItalic
	f.color = readColorGlyphs(file, index)
	f.variable = f.tables.HasTable(ot.MustNewTag("fvar"))
	if collection, err := sfnt.ParseCollection(file); err == nil && !f.variable {
		if f.lazy, err = collection.Font(index); err == nil {
			f.em = float32(f.lazy.UnitsPerEm())
			return f, nil
		}
	}
	parsed, err := otfont.NewFont(f.tables)
	if err != nil {
		return nil, err
	}
	f.whole, f.em = otfont.NewFace(parsed), float32(parsed.Upem())
	if f.variable {
		return f.atWeight(weight), nil
	}
	return f, nil
}

// atWeight returns another instance of a variable face, which shares its outlines.
func (f *face) atWeight(weight float32) *face {
	faceCount++
	instance := *f
	instance.id, instance.whole, instance.shaper, instance.bold = faceCount, otfont.NewFace(f.whole.Font), nil, weight >= 600
	instance.whole.SetVariations([]otfont.Variation{{Tag: ot.MustNewTag("wght"), Value: weight}})
	return &instance
}

// unscaled is the size at which sfnt's fixed-point results are font units.
func (f *face) unscaled() fixed.Int26_6 { return fixed.Int26_6(f.em) }

// glyphID returns 0 for a character that the face lacks.
func (f *face) glyphID(r rune) uint16 {
	if f.whole != nil {
		id, _ := f.whole.NominalGlyph(r)
		return uint16(id)
	}
	id, _ := f.lazy.GlyphIndex(&sfntBuffer, r)
	return uint16(id)
}

// advance is in ems, like every length of a face.
func (f *face) advance(id uint16) float32 {
	if f.whole != nil {
		return f.whole.HorizontalAdvance(otfont.GID(id)) / f.em
	}
	advance, _ := f.lazy.GlyphAdvance(&sfntBuffer, sfnt.GlyphIndex(id), f.unscaled(), 0)
	return float32(advance) / f.em
}

// outline appends a glyph's contours to path, in ems and with y downward.
func (f *face) outline(path Path, id uint16) Path {
	if f.whole != nil {
		outline, _ := f.whole.GlyphDataOutline(otfont.GID(id))
		for _, s := range outline.Segments {
			step := segment{op: sfnt.SegmentOp(s.Op)}
			for i, p := range s.Args {
				step.to[i] = Point{p.X / f.em, -p.Y / f.em}
			}
			path = append(path, step)
		}
		return path
	}
	segments, _ := f.lazy.LoadGlyph(&sfntBuffer, sfnt.GlyphIndex(id), f.unscaled(), nil)
	for _, s := range segments {
		step := segment{op: s.Op}
		for i, p := range s.Args {
			step.to[i] = Point{float32(p.X) / f.em, float32(p.Y) / f.em}
		}
		path = append(path, step)
	}
	return path
}

// harfbuzz returns the face as the shaper needs it, or nil if its tables are broken.
// The shaper gets a copy of the font without outlines and pictures.
func (f *face) harfbuzz() *harfbuzz.Font {
	if f.shaper != nil {
		return f.shaper
	}
	parsed := f.whole
	if parsed == nil {
		needed := []string{"GDEF", "GPOS", "GSUB", "OS/2", "cmap", "head", "hhea", "hmtx", "kern", "kerx", "maxp", "morx"}
		var kept []ot.Table
		for _, tag := range f.tables.Tables() {
			if slices.Contains(needed, tag.String()) {
				content, _ := f.tables.RawTable(tag)
				kept = append(kept, ot.Table{Tag: tag, Content: content})
			}
		}
		var err error
		if parsed, err = otfont.ParseTTF(bytes.NewReader(ot.WriteTTF(kept))); err != nil {
			return nil
		}
	}
	f.shaper = harfbuzz.NewFont(parsed)
	return f.shaper
}
