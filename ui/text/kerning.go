package text

import "slices"

// kerning reads the pair adjustments of a built-in face from its GPOS table. Package sfnt skips
// the kind of lookup that Inter uses, and the shaper would parse the whole font.
type kerning struct {
	lookups [][]table // the subtables of each
	pairs   Cache[uint32, int16]
}

func readKerning(gpos table) *kerning {
	const pairPosition, extension, advanceOnly = 2, 9, 4
	k := &kerning{pairs: Cache[uint32, int16]{Limit: 1 << 14}}
	features, lookups := gpos.follow(6), gpos.follow(8)
	var indexes []int
	for i := range features.u16(0) {
		if string(features.bytes(2+6*i, 4)) == "kern" {
			feature := features.follow(6 + 6*i)
			for j := range feature.u16(2) {
				indexes = append(indexes, feature.u16(4+2*j))
			}
		}
	}
	slices.Sort(indexes)
	for _, index := range slices.Compact(indexes) {
		lookup := lookups.follow(2 + 2*index)
		var subtables []table
		for i := range lookup.u16(4) {
			kind, subtable := lookup.u16(0), lookup.follow(6+2*i)
			if kind == extension {
				kind, subtable = subtable.u16(2), subtable.from(subtable.u32(4))
			}
			if kind == pairPosition && subtable.u16(4) == advanceOnly && subtable.u16(6) == 0 {
				subtables = append(subtables, subtable)
			}
		}
		k.lookups = append(k.lookups, subtables)
	}
	return k
}

// between returns the adjustment in font units.
func (k *kerning) between(left, right uint16) int16 {
	pair := uint32(left)<<16 | uint32(right)
	total, ok := k.pairs.Get(pair)
	if ok {
		return total
	}
	for _, subtables := range k.lookups {
		for _, subtable := range subtables {
			if units, found := adjustment(subtable, int(left), int(right)); found {
				total += int16(units)
				break
			}
		}
	}
	k.pairs.Put(pair, total, 1)
	return total
}

func adjustment(subtable table, left, right int) (units int, found bool) {
	index := coverageIndex(subtable.follow(2), left)
	if index < 0 {
		return 0, false
	}
	if subtable.u16(0) == 2 {
		row, column := glyphClass(subtable.follow(8), left), glyphClass(subtable.follow(10), right)
		return subtable.u16(16 + 2*(row*subtable.u16(14)+column)), true
	}
	set := subtable.follow(10 + 2*index)
	at := set.from(2).search(set.u16(0), 4, right)
	return set.u16(4 + 4*at), at >= 0 && set.u16(2+4*at) == right
}

func coverageIndex(coverage table, id int) int {
	if coverage.u16(0) == 1 {
		if at := coverage.from(4).search(coverage.u16(2), 2, id); coverage.u16(4+2*at) == id {
			return at
		}
	} else if r := rangeOf(coverage, id); r.exists() {
		return r.u16(4) + id - r.u16(0)
	}
	return -1
}

func glyphClass(classes table, id int) int {
	if classes.u16(0) == 2 {
		return rangeOf(classes, id).u16(4)
	}
	if at := id - classes.u16(2); at >= 0 && at < classes.u16(4) {
		return classes.u16(6 + 2*at)
	}
	return 0
}

// rangeOf returns the record (first, last, value) that holds a glyph, or nil.
func rangeOf(ranges table, id int) table {
	if at := ranges.from(4).search(ranges.u16(2), 6, id); at >= 0 && id <= ranges.u16(6+6*at) {
		return ranges.from(4 + 6*at)
	}
	return nil
}
