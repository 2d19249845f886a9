package sheet

import (
	"fmt"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// builtInFormat returns a format that files name by number. Dates that follow the reader's locale
// are written in the one order that nobody misreads.
func builtInFormat(id int) string {
	switch {
	case id == 14, id >= 27 && id <= 31, id == 36, id >= 50 && id <= 58:
		return "yyyy-mm-dd"
	case id >= 32 && id <= 35:
		return "h:mm:ss"
	case id >= 5 && id <= 8, id >= 37 && id <= 44:
		if slices.Contains([]int{7, 8, 39, 40, 43, 44}, id) {
			return "#,##0.00;(#,##0.00)"
		}
		return "#,##0;(#,##0)"
	}
	return map[int]string{
		1: "0", 2: "0.00", 3: "#,##0", 4: "#,##0.00", 9: "0%", 10: "0.00%", 11: "0.00E+00", 15: "d-mmm-yy", 16: "d-mmm", 17: "mmm-yy",
		18: "h:mm AM/PM", 19: "h:mm:ss AM/PM", 20: "h:mm", 21: "h:mm:ss", 22: "yyyy-mm-dd h:mm", 45: "mm:ss", 46: "[h]:mm:ss", 47: "mm:ss.0", 48: "0.0E+0",
	}[id]
}

// token is a piece of a format: literal text, or a code in lower case.
type token struct{ text, code string }

// sections cuts a format at its semicolons. It reports false for one with conditions.
func sections(format string) (all [][]token, ok bool) {
	all = [][]token{nil}
	for format != "" {
		r, size := utf8.DecodeRuneInString(format)
		t, rest := token{text: format[:size]}, format[size:]
		switch lower := strings.ToLower(format[:min(len(format), 8)]); {
		case r == ';':
			all, format = append(all, nil), rest
			continue
		case r == '"':
			t.text, rest, _ = strings.Cut(rest, `"`)
		case r == '\\' || r == '_' || r == '*':
			_, size = utf8.DecodeRuneInString(rest)
			t.text, rest = map[rune]string{'\\': rest[:size]}[r], rest[size:]
		case r == '[':
			var inside string
			if inside, rest, _ = strings.Cut(rest, "]"); strings.ContainsAny(inside, "<>=") {
				return nil, false
			}
			t = bracketed(inside)
		case strings.HasPrefix(lower, "general"):
			t, rest = token{code: "@"}, format[7:]
		case strings.HasPrefix(lower, "am/pm"):
			t, rest = token{code: "am/pm"}, format[5:]
		case strings.HasPrefix(lower, "e+"), strings.HasPrefix(lower, "e-"):
			t, rest = token{code: "e+"}, format[2:]
		case strings.ContainsRune("ymdhsageYMDHSAGE", r):
			rest = strings.TrimLeft(format, t.text)
			t = token{code: strings.ToLower(format[:len(format)-len(rest)])}
		case strings.ContainsRune("0#?.,%@/", r):
			t.code = t.text
		}
		all[len(all)-1], format = append(all[len(all)-1], t), rest
	}
	return all, true
}

// bracketed reads a currency or an elapsed time. A colour is nothing.
func bracketed(inside string) token {
	if currency, ok := strings.CutPrefix(inside, "$"); ok {
		currency, _, _ = strings.Cut(currency, "-")
		return token{text: currency}
	}
	if inside = strings.ToLower(inside); inside != "" && strings.Trim(inside, "hms") == "" {
		return token{code: "[" + inside[:1]}
	}
	return token{}
}

func general(value float64) string {
	if size := math.Abs(value); size >= 1e15 || size < 1e-9 && size != 0 {
		return strconv.FormatFloat(value, 'G', 6, 64)
	}
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(value, 'g', 15, 64), 64)
	return strconv.FormatFloat(rounded, 'f', -1, 64)
}

// Format writes a number in an Excel number format. What it cannot follow, it writes in full.
func Format(value float64, format string, from1904 bool) string {
	all, ok := sections(format[:min(len(format), 255)])
	if !ok || format == "" || math.IsNaN(value) || math.IsInf(value, 0) {
		return general(value)
	}
	tokens, sign := all[0], ""
	switch {
	case value < 0 && len(all) > 1:
		tokens = all[1]
	case value < 0:
		sign = "-"
	case value == 0 && len(all) > 2:
		tokens = all[2]
	}
	has := func(codes string) bool {
		return slices.ContainsFunc(tokens, func(t token) bool { return t.code != "e+" && strings.ContainsAny(t.code, codes) })
	}
	switch dated := has("ymdhsage"); {
	case dated && value >= 0 && value < 3e6:
		return date(value, tokens, from1904)
	case dated || has("/"):
		return general(value)
	}
	return sign + strings.TrimSpace(decimal(math.Abs(value), tokens))
}

// shape is what a format asks of a number's digits.
type shape struct {
	whole, least, decimals int // places before the point, those of them that are 0, and places after it
	grouped, scientific    bool
	scale                  float64
}

func isDigit(t token) bool { return t.code == "0" || t.code == "#" || t.code == "?" }

func shapeOf(tokens []token) shape {
	s, fraction := shape{scale: 1}, false
	for i, t := range tokens {
		switch {
		case t.code == "%":
			s.scale *= 100
		case t.code == "e+":
			s.scientific = true
		case s.scientific:
		case t.code == ".":
			fraction = true
		case t.code == "," && i+1 < len(tokens) && isDigit(tokens[i+1]):
			s.grouped = true
		case t.code == ",":
			s.scale /= 1000
		case isDigit(t) && fraction:
			s.decimals++
		case isDigit(t):
			if s.whole++; t.code == "0" {
				s.least++
			}
		}
	}
	return s
}

// digits rounds half away from zero, on the 15 decimal digits that Excel keeps.
func (s shape) digits(value float64) (whole, fraction, exponent string) {
	text := strconv.FormatFloat(value*s.scale, 'E', s.decimals, 64)
	if exact, ok := new(big.Rat).SetString(strconv.FormatFloat(value*s.scale, 'g', 15, 64)); ok && !s.scientific {
		text = exact.FloatString(s.decimals)
	}
	text, exponent, _ = strings.Cut(text, "E")
	whole, fraction, _ = strings.Cut(text, ".")
	whole = fmt.Sprintf("%0*s", s.least, strings.TrimLeft(whole, "0"))
	for i := len(whole) - 3; s.grouped && i > 0; i -= 3 {
		whole = whole[:i] + "," + whole[i:]
	}
	return whole, fraction, exponent
}

func decimal(value float64, tokens []token) string {
	s := shapeOf(tokens)
	whole, fraction, exponent := s.digits(value)
	var out strings.Builder
	point, done := false, false
	for _, t := range tokens {
		switch {
		case t.code == "@":
			out.WriteString(general(value))
		case t.code == "e+":
			out.WriteString("E" + exponent)
			done = true
		case t.code == ".":
			out.WriteString(whole + ".")
			point, whole = true, ""
		case t.code == "," || isDigit(t) && done:
		case isDigit(t) && point:
			if t.code == "0" || strings.Trim(fraction, "0") != "" {
				out.WriteString(fraction[:min(1, len(fraction))])
			}
			fraction = fraction[min(1, len(fraction)):]
		case isDigit(t): // the first place takes the digits that the others have no room for
			s.whole--
			cut := max(0, len(whole)-s.whole)
			out.WriteString(whole[:cut])
			whole = whole[cut:]
		default:
			out.WriteString(t.text)
		}
	}
	return out.String()
}
