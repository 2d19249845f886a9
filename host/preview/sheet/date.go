package sheet

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"
)

// eras are Japan's, the latest first.
var eras = []struct {
	start       int // as yyyymmdd
	letter, han string
}{{20190501, "R", "令和"}, {19890108, "H", "平成"}, {19261225, "S", "昭和"}, {19120730, "T", "大正"}, {18680101, "M", "明治"}}

var layouts = map[string]string{
	"y": "06", "yy": "06", "yyy": "2006", "yyyy": "2006", "m": "1", "mm": "01", "mmm": "Jan", "mmmm": "January", "mmmmm": "Jan",
	"d": "2", "dd": "02", "ddd": "Mon", "dddd": "Monday", "s": "5", "ss": "05", "am/pm": "PM",
}

func date(serial float64, tokens []token, from1904 bool) string {
	codes := slices.DeleteFunc(slices.Clone(tokens), func(t token) bool { return !strings.ContainsAny(t.code, "ymdhsage") })
	unit := 1000.0
	if slices.ContainsFunc(tokens, isDigit) {
		unit = 1
	}
	millis := int64(math.Round(serial*86400e3/unit) * unit)
	epoch := time.Date(1899, 12, 30, 0, 0, 0, 0, time.UTC)
	if from1904 {
		epoch = epoch.AddDate(0, 0, 1462)
	} else if serial < 60 { // Excel takes 1900 for a leap year
		epoch = epoch.AddDate(0, 0, 1)
	}
	t := time.UnixMilli(epoch.UnixMilli() + millis).UTC()
	var out strings.Builder
	seen, fraction := 0, fmt.Sprintf("%03d", millis%1000)
	for _, tok := range tokens {
		switch {
		case isDigit(tok) && fraction != "":
			out.WriteString(fraction[:1])
			fraction = fraction[1:]
		case seen < len(codes) && tok == codes[seen]:
			out.WriteString(field(t, millis/1000, codes, seen))
			seen++
		default:
			out.WriteString(tok.text)
		}
	}
	return out.String()
}

// field writes one of codes, whose meaning may depend on its neighbours.
func field(t time.Time, seconds int64, codes []token, index int) string {
	code, uses := codes[index].code, func(prefix string) bool {
		return slices.ContainsFunc(codes, func(c token) bool { return strings.HasPrefix(c.code, prefix) })
	}
	era := eras[len(eras)-1]
	for _, e := range slices.Backward(eras) {
		if t.Year()*10000+int(t.Month())*100+t.Day() >= e.start {
			era = e
		}
	}
	padded := func(n int) string { return fmt.Sprintf("%0*d", min(2, len(code)), n) }
	switch {
	case code[0] == '[':
		return fmt.Sprint(seconds / map[byte]int64{'h': 3600, 'm': 60, 's': 1}[code[1]])
	case code[0] == 'h' && uses("am/pm"):
		return padded((t.Hour()+11)%12 + 1)
	case code[0] == 'h':
		return padded(t.Hour())
	case (code == "m" || code == "mm") && (strings.Contains(at(codes, index-1).code, "h") || strings.Contains(at(codes, index+1).code, "s")):
		return padded(t.Minute())
	case code == "aaa", code == "aaaa":
		return string([]rune("日月火水木金土")[t.Weekday()]) + strings.Repeat("曜日", len(code)-3)
	case code == "g":
		return era.letter
	case code[0] == 'g':
		return era.han
	case code[0] == 'e' && uses("g"):
		return padded(t.Year() - era.start/10000 + 1)
	case code[0] == 'e':
		return t.Format("2006")
	}
	return t.Format(layouts[code])
}
