package word

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"clawx/host/preview/decoded"
	"clawx/host/preview/ooxml"
)

const levels = 9

// list is one use of a numbering. Those of the same definition count on together.
type list struct {
	levels [levels]*ooxml.Node
	counts *[levels]int
	// restarts has the number with which a level begins anew at its first use, or 0.
	restarts [levels]int
}

type lists map[string]*list

func levelOf(n int) int { return min(levels-1, max(0, n)) }

func readLists(root *ooxml.Node) lists {
	definitions, all := map[string]list{}, lists{}
	for _, n := range root.All("abstractNum") {
		l := list{counts: new([levels]int)}
		for _, level := range n.All("lvl") {
			l.levels[levelOf(level.Int("ilvl"))] = level
		}
		definitions[n.Attr("abstractNumId")] = l
	}
	for _, n := range root.All("num") {
		l, defined := definitions[n.Val("abstractNumId")]
		for _, override := range n.All("lvlOverride") {
			at := levelOf(override.Int("ilvl"))
			l.levels[at], l.restarts[at] = cmp.Or(override.Child("lvl"), l.levels[at]), override.Child("startOverride").Int("val")
		}
		if defined {
			all[n.Attr("numId")] = &l
		}
	}
	return all
}

// next counts a paragraph, and returns the definition of its level with its bullet or number.
func (all lists) next(numbering ooxml.Chain) (level *ooxml.Node, marker string) {
	l, at := all[numbering.Any("numId").Val()], levelOf(numbering.Any("ilvl").Int("val"))
	if l == nil {
		return nil, ""
	}
	start := func(at int) int { return int(l.levels[at].Child("start").Number("val", 1)) }
	if l.counts[at]++; l.restarts[at] != 0 {
		l.counts[at], l.restarts[at] = l.restarts[at]-start(at)+1, 0
	}
	clear(l.counts[at+1:])
	level = l.levels[at]
	if marker = level.Val("lvlText"); level.Val("numFmt") == "bullet" {
		return level, decoded.Bullet(marker, level.Child("rPr", "rFonts").Attr("ascii"))
	}
	for i := range at + 1 {
		l.counts[i] = max(1, l.counts[i])
		marker = strings.Replace(marker, "%"+strconv.Itoa(i+1), numeral(l.levels[i].Val("numFmt"), start(i)+l.counts[i]-1), 1)
	}
	return level, marker
}

func numeral(format string, n int) string {
	switch format {
	case "none":
		return ""
	case "lowerLetter":
		return decoded.Letters(n)
	case "upperLetter":
		return strings.ToUpper(decoded.Letters(n))
	case "lowerRoman":
		return decoded.Roman(n)
	case "upperRoman":
		return strings.ToUpper(decoded.Roman(n))
	case "decimalZero":
		return fmt.Sprintf("%02d", n)
	case "decimalEnclosedCircle", "decimalEnclosedCircleChinese":
		return decoded.Circled(n)
	case "chineseCounting", "chineseCountingThousand", "japaneseCounting", "taiwaneseCountingThousand", "ideographDigital":
		return decoded.Han(n)
	case "ideographTraditional":
		return decoded.Nth("甲乙丙丁戊己庚辛壬癸", n)
	case "aiueo", "aiueoFullWidth":
		return decoded.Nth("アイウエオカキクケコサシスセソタチツテトナニヌネノ", n)
	case "iroha", "irohaFullWidth":
		return decoded.Nth("イロハニホヘトチリヌルヲワカヨタレソツネナラム", n)
	case "russianLower":
		return decoded.Nth("абвгдежзиклмнопрстуфхцчшщыэюя", n)
	}
	return strconv.Itoa(n)
}
