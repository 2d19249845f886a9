package text

import (
	"encoding/binary"
	"sort"
)

// table is a font file from some place on. Reads past the end give zeros.
type table []byte

func (t table) bytes(at, n int) []byte {
	if at < 0 || n < 0 || at+n > len(t) {
		return make([]byte, 4)
	}
	return t[at : at+n]
}

func (t table) u16(at int) int    { return int(binary.BigEndian.Uint16(t.bytes(at, 2))) }
func (t table) u32(at int) int    { return int(binary.BigEndian.Uint32(t.bytes(at, 4))) }
func (t table) from(at int) table { return t[max(0, min(at, len(t))):] }
func (t table) exists() bool      { return len(t) > 0 }

// follow returns the table that the 16-bit offset at a place points to.
func (t table) follow(at int) table { return t.from(t.u16(at)) }

// find returns the table with a tag, or nil, of the font at index in a file.
func (t table) find(index int, tag string) table {
	directory := t
	if string(t.bytes(0, 4)) == "ttcf" {
		directory = t.from(t.u32(12 + 4*index))
	}
	for i := range directory.u16(4) {
		if record := directory.from(12 + 16*i); string(record.bytes(0, 4)) == tag {
			return t.from(record.u32(8))
		}
	}
	return nil
}

// search returns the index of the last of count sorted records that starts with at most key,
// or -1. The records are size bytes apart.
func (t table) search(count, size, key int) int {
	return sort.Search(count, func(i int) bool { return t.u16(size*i) > key }) - 1
}
