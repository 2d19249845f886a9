package decoded

import (
	"strconv"
	"strings"
)

// Letters counts a, b, … z, aa, ab.
func Letters(n int) (s string) {
	for ; n > 0; n = (n - 1) / 26 {
		s = string(rune('a'+(n-1)%26)) + s
	}
	return s
}

// Roman counts i, ii, iii.
func Roman(n int) (s string) {
	if n < 1 || n > 3999 {
		return strconv.Itoa(n)
	}
	values := []int{1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1}
	for i, digits := range strings.Fields("m cm d cd c xc l xl x ix v iv i") {
		s, n = s+strings.Repeat(digits, n/values[i]), n%values[i]
	}
	return s
}

// Han counts 一, 二, … 十一.
func Han(n int) (s string) {
	const digits = "一二三四五六七八九"
	switch {
	case n < 10 || n > 99:
		return Nth(digits, n)
	case n >= 20:
		s = Nth(digits, n/10)
	}
	if s += "十"; n%10 > 0 {
		s += Nth(digits, n%10)
	}
	return s
}

// Circled counts ①, ②.
func Circled(n int) string {
	return Nth("①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳", n)
}

// Nth counts through the characters of a series, and in digits past its end.
func Nth(series string, n int) string {
	if all := []rune(series); n >= 1 && n <= len(all) {
		return string(all[n-1])
	}
	return strconv.Itoa(n)
}

// Bullet returns what a bullet character shows, which in a symbol font is not what its code says.
func Bullet(s, typeface string) string {
	symbolic := strings.Contains(typeface, "dings") || typeface == "Symbol"
	return strings.Map(func(r rune) rune {
		switch private := r >= 0xE000 && r <= 0xF8FF; {
		case r == 'o':
			return '◦'
		case !private && (!symbolic || r > 0xFF):
			return r
		}
		if shown, ok := map[rune]rune{0xA7: '▪', 0x6E: '■', 0x6C: '●', 0x75: '◆', 0x76: '❖', 0xD8: '➢', 0xFC: '✓', 0x71: '□', 0xA8: '□', 0xFE: '☑', 0x2D: '–'}[r&0xFF]; ok {
			return shown
		}
		return '•'
	}, s)
}
