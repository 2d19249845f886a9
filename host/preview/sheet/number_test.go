package sheet

import "testing"

func TestFormat(t *testing.T) {
	const accounting = `_("$"* #,##0.00_);_("$"* \(#,##0.00\);_("$"* "-"??_);_(@_)`
	for _, c := range []struct {
		value        float64
		format, want string
	}{
		{1234567.891, "General", "1234567.891"},
		{-1234567.891, "#,##0.00", "-1,234,567.89"},
		{2.5, "0", "3"},
		{1.005, "0.00", "1.01"},
		{.5, "#.##", ".5"},
		{.256, "0.0%", "25.6%"},
		{12345, "0.00E+00", "1.23E+04"},
		{1500000, `0.0,,"M"`, "1.5M"},
		{42, "00000", "00042"},
		{1000001, "000-0000", "100-0001"},
		{-5, accounting, "$(5.00)"},
		{0, accounting, "$-"},
		{-3, `#,##0"円";[Red]"▲"#,##0"円"`, "▲3円"},
		{9.5, `[$€-407]#,##0.00`, "€9.50"},
		{1.5, "# ?/?", "1.5"},
		{7, `[>5]"big";0`, "7"},
		{46023.5730, "yyyy/m/d h:mm AM/PM", "2026/1/1 1:45 PM"},
		{46023, "ddd, mmm d", "Thu, Jan 1"},
		{1.5, "[h]:mm:ss", "36:00:00"},
		{46023, `[$-411]ggge"年"m"月"d"日"(aaa)`, "令和8年1月1日(木)"},
		{1, "yyyy-mm-dd", "1900-01-01"},
		{61.25 / 86400, "mm:ss.00", "01:01.25"},
	} {
		if got := Format(c.value, c.format, false); got != c.want {
			t.Errorf("%v as %s is %q, want %q", c.value, c.format, got, c.want)
		}
	}
	if got := Format(0, "yyyy-mm-dd", true); got != "1904-01-01" {
		t.Errorf("the first day of the other calendar is %s", got)
	}
}
