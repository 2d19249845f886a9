package sheet

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"image"
	"io"
	"math"
	"unicode/utf16"

	"github.com/richardlehane/mscfb"

	"clawx/host/api"
	"clawx/host/preview/decoded"
)

// The records of BIFF8, the format of Excel 97 to 2003.
const (
	recordFormula, recordEnd, recordDateMode, recordPassword  = 0x06, 0x0A, 0x22, 0x2F
	recordFont, recordContinue, recordColumn, recordSheet     = 0x31, 0x3C, 0x7D, 0x85
	recordNumbers, recordStyle, recordMerged, recordStrings   = 0xBD, 0xE0, 0xE5, 0xFC
	recordShared, recordNumber, recordLabel, recordTruth      = 0xFD, 0x203, 0x204, 0x205
	recordResult, recordPacked, recordFormat, recordBeginning = 0x207, 0x27E, 0x41E, 0x809
)

var errNoWorkbook = errors.New("no workbook in the container")

// record is the unread content of a record and of those that continue it. Past its end it has zeros.
type record struct {
	kind   int
	pieces [][]byte
}

func nextRecord(stream []byte) (r *record, rest []byte) {
	r = &record{kind: recordEnd}
	for len(stream) >= 4 {
		kind, end := int(binary.LittleEndian.Uint16(stream)), min(len(stream), 4+int(binary.LittleEndian.Uint16(stream[2:])))
		if r.pieces == nil {
			r.kind = kind
		} else if kind != recordContinue {
			return r, stream
		}
		r.pieces, stream = append(r.pieces, stream[4:end]), stream[end:]
	}
	return r, nil
}

// left reports whether anything is unread, and moves on to the piece that holds it.
func (r *record) left() bool {
	for len(r.pieces) > 0 && len(r.pieces[0]) == 0 {
		r.pieces = r.pieces[1:]
	}
	return len(r.pieces) > 0
}

// int reads a number of that many bytes. Beyond eight, it only skips them.
func (r *record) int(size int) (v int) {
	for i := 0; i < size && r.left(); i++ {
		v, r.pieces[0] = v|int(r.pieces[0][0])<<(8*i), r.pieces[0][1:]
	}
	return v
}

// text reads a string whose length takes that many bytes.
func (r *record) text(lengthSize int) string {
	length, flags := r.int(lengthSize), r.int(1)
	runs, phonetics := r.int(flags&8/4), r.int(flags&4)
	var units []uint16
	for len(units) < length && len(r.pieces) > 0 {
		if len(r.pieces[0]) == 0 { // each piece says anew how wide its characters are
			flags = r.int(1)
		} else {
			units = append(units, uint16(r.int(1+flags&1)))
		}
	}
	r.int(4*runs + phonetics)
	return string(utf16.Decode(units))
}

func openXLS(data []byte) (*decoded.Document, error) {
	container, err := mscfb.New(bytes.NewReader(data))
	if err != nil {
		return nil, errNoWorkbook
	}
	for _, entry := range container.File {
		if entry.Name == "Workbook" {
			stream, _ := io.ReadAll(io.LimitReader(entry, int64(len(data))))
			return readWorkbook(stream)
		}
	}
	return nil, errNoWorkbook
}

func readWorkbook(stream []byte) (*decoded.Document, error) {
	b, formats := &book{}, map[int]string{}
	var fonts []api.SheetCell
	var names []string
	var grids []*grid
	for r, rest := nextRecord(stream); r.kind != recordEnd; r, rest = nextRecord(rest) {
		switch r.kind {
		case recordPassword:
			return nil, decoded.Refusal(api.CodePreviewEncrypted)
		case recordDateMode:
			b.from1904 = r.int(2) == 1
		case recordFormat:
			id := r.int(2)
			formats[id] = r.text(2)
		case recordFont:
			_, flags, _, weight := r.int(2), r.int(2), r.int(2), r.int(2)
			if fonts = append(fonts, api.SheetCell{Italic: flags&2 != 0, Bold: weight >= 600}); len(fonts) == 4 {
				fonts = append(fonts, api.SheetCell{}) // the format skips this index
			}
		case recordStyle:
			font, format, _, align := r.int(2), r.int(2), r.int(2), r.int(1)&7
			s := style{SheetCell: at(fonts, font), format: cmp.Or(formats[format], builtInFormat(format))}
			if s.aligned = align >= 1 && align <= 3; s.aligned {
				s.Align = api.Align(align - 1)
			}
			b.styles = append(b.styles, s)
		case recordStrings:
			for r.int(8); r.left(); {
				b.strings = append(b.strings, r.text(2))
			}
		case recordSheet:
			if start, hidden, kind := r.int(4), r.int(1)&3, r.int(1); hidden == 0 && kind == 0 && start < len(stream) {
				names, grids = append(names, r.text(1)), append(grids, b.sheet(stream[start:]))
			}
		}
	}
	if names == nil {
		return nil, errors.New("no sheets")
	}
	return document(names, grids), nil
}

func (b *book) sheet(stream []byte) *grid {
	g := &grid{}
	g.more = func() (int, error) {
		for depth := 0; len(stream) > 0; { // a chart is a stream inside the sheet's
			var r *record
			switch r, stream = nextRecord(stream); {
			case r.kind == recordBeginning:
				depth++
			case r.kind == recordEnd && depth <= 1:
				stream = nil
			case r.kind == recordEnd:
				depth--
			case depth == 1:
				b.readRecord(g, r, stream)
			}
		}
		g.more = nil
		return 0, nil
	}
	return g
}

func (b *book) readRecord(g *grid, r *record, rest []byte) {
	if r.kind == recordMerged {
		for r.int(2); r.left(); {
			top, bottom, left, right := r.int(2), r.int(2), r.int(2), r.int(2)
			g.merged = append(g.merged, image.Rect(left, top, right+1, bottom+1))
		}
		return
	}
	row, column, look := r.int(2), r.int(2), r.int(2)
	switch r.kind {
	case recordColumn: // its fields are the first column, the last, and their width
		g.setWidth(row, column, float32(look)/256)
	case recordShared:
		g.set(row, column, b.text(look, at(b.strings, r.int(4))))
	case recordLabel:
		g.set(row, column, b.text(look, r.text(2)))
	case recordNumber:
		g.set(row, column, b.number(look, math.Float64frombits(uint64(r.int(8)))))
	case recordPacked, recordNumbers:
		for ; r.left(); column++ {
			g.set(row, column, b.number(look, unpack(uint32(r.int(4)))))
			look = r.int(2)
		}
	case recordTruth:
		value, failed := r.int(1), r.int(1)
		g.set(row, column, b.text(look, outcome(value, failed == 1)))
	case recordFormula:
		g.set(row, column, b.result(look, uint64(r.int(8)), rest))
	}
}

// result reads the value of a formula, which is in a record soon after if it is text.
func (b *book) result(look int, bits uint64, rest []byte) api.SheetCell {
	switch kind := bits & 0xFF; {
	case bits>>48 != 0xFFFF:
		return b.number(look, math.Float64frombits(bits))
	case kind == 1 || kind == 2:
		return b.text(look, outcome(int(bits>>16&0xFF), kind == 2))
	case kind == 0:
		for range 2 {
			var r *record
			if r, rest = nextRecord(rest); r.kind == recordResult {
				return b.text(look, r.text(2))
			}
		}
	}
	return b.text(look, "")
}

func outcome(value int, failed bool) string {
	if !failed {
		return truth(value != 0)
	}
	return map[int]string{0: "#NULL!", 7: "#DIV/0!", 15: "#VALUE!", 23: "#REF!", 29: "#NAME?", 36: "#NUM!", 42: "#N/A"}[value]
}

// unpack reads a number that is stored in 30 bits.
func unpack(bits uint32) float64 {
	value := math.Float64frombits(uint64(bits&^3) << 32)
	if bits&2 != 0 {
		value = float64(int32(bits) >> 2)
	}
	if bits&1 != 0 {
		value /= 100
	}
	return value
}
