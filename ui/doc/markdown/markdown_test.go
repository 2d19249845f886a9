package markdown

import (
	"cmp"
	"fmt"
	"strings"
	"testing"
)

func whole(source string) []*Block { return new(Stream).Update(source, false) }

// outline writes blocks in a short notation: containers, then the kind, then runs as {formats:text}.
func outline(blocks []*Block) string {
	var lines []string
	for _, b := range blocks {
		var line string
		for _, c := range b.Within {
			switch {
			case c.Kind == Quote:
				line += "> "
			case !c.First:
				line += "  "
			case c.Kind == Numbered:
				line += fmt.Sprint(c.Number, ". ")
			default:
				line += [...]string{"- ", "☐ ", "☑ "}[c.Task]
			}
		}
		switch b.Kind {
		case Heading:
			line += fmt.Sprint("H", b.Level, " ")
		case Code:
			line += "CODE " + b.Language + ": " + b.Text
		case Math:
			line += "MATH " + b.Text
		case Image:
			line += "IMAGE " + b.Text + " "
		case Rule:
			line += "RULE"
		}
		for _, row := range b.Rows {
			for _, cell := range row {
				line += "[" + outlineRuns(cell) + "]"
			}
			line += ";"
		}
		lines = append(lines, line+outlineRuns(b.Runs))
	}
	return strings.Join(lines, " ¶ ")
}

func outlineRuns(runs []Run) (s string) {
	for _, run := range runs {
		var formats string
		for i, letter := range "bisct" {
			if run.Format&(1<<i) != 0 {
				formats += string(letter)
			}
		}
		if run.Link != "" {
			formats += "→" + run.Link
		}
		if formats == "" {
			s += run.Text
		} else {
			s += "{" + formats + ":" + run.Text + "}"
		}
	}
	return s
}

// modelCases are replies as models write them. An empty want means that the text is left as it is.
var modelCases = []struct{ name, source, want string }{
	{"two prices", "It costs $5 and the other $10.", ""},
	{"price range", "Between $5-$10, or $1,200–$1,500.", ""},
	{"prices in bold", "**$20**/month or **$200**/year", "{b:$20}/month or {b:$200}/year"},
	{"currency prefix", "US$5 is about HK$39", ""},
	{"currency suffix", "from 5$ to 10$ each", ""},
	{"prices in Chinese", "原价$100，现价80$。", ""},
	{"price then math", "Pay $5 when $x > 3$.", "Pay $5 when {t:$x > 3$}."},
	{"prices in cells", "| a | b |\n|---|---|\n| $5 | $10 |", "[a][b];[$5][$10];"},
	{"shell variables", "Set $HOME/$USER and $PATH:$GOPATH/bin", ""},
	{"shell braces", "Use ${A}/${B} or $(pwd)/$(date)", ""},
	{"shell arguments", `Pass "$1" and "$2", then check $? or $$`, ""},
	{"shell in code", "Run `echo $A$B` for $3", "Run {c:echo $A$B} for $3"},
	{"globs", "Match *.go and *.md in src/**/*.ts or lib/**/*.js", ""},
	{"snake case", "Call my_func_name with MAX_RETRY_COUNT", ""},
	{"dunder", "Edit __init__.py and __repr__()", ""},
	{"product", "2 * 3 * 4 = 24", ""},
	{"windows path", `Open C:\Users\zoe\Documents`, ""},
	{"generics", "Returns List<String> or Map<K, V>", ""},
	{"tilde ranges", "Takes 3~5 days or 7~10 days, ~5% off in ~/work", ""},
	{"tilde ranges in Korean", "3~5일 또는 7~10일", ""},
	{"strike", "~~old~~ new", "{s:old} new"},
	{"url in a sentence", "See https://example.com/a_b_c?x=1&y=2.", "See {→https://example.com/a_b_c?x=1&y=2:https://example.com/a_b_c?x=1&y=2}."},
	{"url in brackets", "(https://a.org/Go_(game))", "({→https://a.org/Go_(game):https://a.org/Go_(game)})"},
	{"url with marks", "https://a.org/__x__/~y", "{→https://a.org/__x__/~y:https://a.org/__x__/~y}"},
	{"url in bold", "**https://a.org**", "{b→https://a.org:https://a.org}"},
	{"url with port", "At http://localhost:3000, then", "At {→http://localhost:3000:http://localhost:3000}, then"},
	{"www", "Try www.a.org!", "Try {→http://www.a.org:www.a.org}!"},
	{"url among Han", "访问https://a.cn/docs了解更多。", "访问{→https://a.cn/docs:https://a.cn/docs}了解更多。"},
	{"url in full-width brackets", "（https://a.jp）を参照", "（{→https://a.jp:https://a.jp}）を参照"},
	{"url with a Japanese page", "https://a.jp/wiki/東京、以上", "{→https://a.jp/wiki/東京:https://a.jp/wiki/東京}、以上"},
	{"url as link text", "[https://a.org](https://b.org)", "{→https://b.org:https://a.org}"},
	{"Chinese colon", "**注意：**这是重点", "{b:注意：}这是重点"},
	{"Chinese quotes", "请先**「备份」**再升级，**“不要”**关机", "请先{b:「备份」}再升级，{b:“不要”}关机"},
	{"Chinese with code", "使用**`make`**命令，`**原样**`", "使用{bc:make}命令，{c:**原样**}"},
	{"Chinese percent", "增长了**50%**左右", "增长了{b:50%}左右"},
	{"Japanese", "これは**「重要」**です。**重要：**保存して*ください。*次", "これは{b:「重要」}です。{b:重要：}保存して{i:ください。}次"},
	{"Korean particle", "**스크립트(script)**는 **\"중요\"**합니다", "{b:스크립트(script)}는 {b:\"중요\"}합니다"},
	{"Arabic", "- هذا **نص مهم**، و`code` هنا", "- هذا {b:نص مهم}، و{c:code} هنا"},
	{"math in Chinese", "其中$x_1$和$x_2$是根", "其中{t:$x_1$}和{t:$x_2$}是根"},
	{"math with stars", `Let $a*b*c$ and \(x_i\) and $ y^2 $ be the $n$th`, `Let {t:$a*b*c$} and {t:\(x_i\)} and {t:$ y^2 $} be the {t:$n$}th`},
	{"math from a digit", "There are $2^n$ of them", "There are {t:$2^n$} of them"},
	{"display after text", "So:\n$$\na\n=\nb\n$$\nDone", "So: ¶ MATH a\n=\nb ¶ Done"},
	{"display in brackets", "1. Solve\n   \\[\n   - x^2\n   \\]\n2. Next", "1. Solve ¶   MATH - x^2 ¶ 2. Next"},
	{"display then text", "$$\nx^2\n$$ where x is real", "MATH x^2 ¶ where x is real"},
	{"bare environment", "\\begin{align}\na &= b\n\\end{align}", "MATH \\begin{align}\na &= b\n\\end{align}"},
	{"math fence", "```math\nx^2\n```", "MATH x^2"},
	{"unclosed display", "$$\nx^2\n\n# Next", "$$\nx^2 ¶ H1 Next"},
	{"escaped brackets", `See \[1\] and \[note\]`, "See [1] and [note]"},
	{"nested fence", "```markdown\n# T\n```sh\nls\n```\nEnd\n```\nAfter", "CODE markdown: # T\n```sh\nls\n```\nEnd ¶ After"},
	{"longer fence", "````\n```go\nx\n```\n````", "CODE : ```go\nx\n```"},
	{"fence between steps", "1. Run\n```sh\nls\n```\n2. Look", "1. Run ¶ CODE sh: ls ¶ 2. Look"},
	{"bullets indented by two", "1. One\n  - a\n  - b\n2. Two", "1. One ¶   - a ¶   - b ¶ 2. Two"},
	{"all numbered one", "1. a\n1. b\n1. c\n1. d", "1. a ¶ 2. b ¶ 3. c ¶ 4. d"},
	{"tasks", "- [x] done\n- [ ] open", "☑ done ¶ ☐ open"},
	{"table after text", "Results:\n| a | b |\n|:-|-:|\n| `x\\|y` | 1<br>2 |", "Results: ¶ [a][b];[{c:x|y}][1\n2];"},
	{"lines stay lines", "Name: Zoe\nAge: 30", ""},
	{"html", "<script>alert(*1*)</script>", ""},
	{"Markdown between tags", "<details>\n**Why**\n```\nx\n```\n</details>", "<details>\n{b:Why} ¶ CODE : x ¶ </details>"},
	{"image in text", "See ![a cat](https://a.org/c.png) here", "See  ¶ IMAGE https://a.org/c.png a cat ¶  here"},
	{"reference link", "See [docs].\n\nMore.\n\n[docs]: https://a.org", "See {→https://a.org:docs}. ¶ More."},
	{"BOM and CRLF", "\uFEFF# T\r\n\r\na\r\nb\r\n\r\n```\r\nx\r\ny\r\n```\r\n", "H1 T ¶ a\nb ¶ CODE : x\ny"},
}

func TestRepliesComeOutAsMeant(t *testing.T) {
	for _, c := range modelCases {
		if got, want := outline(whole(c.source)), cmp.Or(c.want, c.source); got != want {
			t.Errorf("%s:\n got %q\nwant %q", c.name, got, want)
		}
	}
}

func TestLimitsLeaveSyntaxAsText(t *testing.T) {
	for _, marker := range []string{"> ", "- ", "1. "} {
		blocks := whole(strings.Repeat(marker, 1000) + "deep")
		last := blocks[len(blocks)-1]
		if len(last.Within) != maxDepth || outlineRuns(last.Runs) != strings.Repeat(marker, 1000-maxDepth)+"deep" {
			t.Errorf("%q: %d levels around %.40q", marker, len(last.Within), outlineRuns(last.Runs))
		}
	}
	if blocks := whole(strings.Repeat("|a", 100) + "\n" + strings.Repeat("|-", 100) + strings.Repeat("\nb", 100_000)); blocks[0].Kind == Table {
		t.Error("200 KB became a table of ten million cells")
	}
	// For each of these, the work would grow with the square of the length.
	for _, unit := range []string{"[", "[a](", "*a _", "a* ", "`a``", "<a ", "$a ", `\(`, "![", "|-", "http://a "} {
		source := strings.Repeat(unit, (256<<10)/len(unit))
		blocks := whole(source + "\n" + source)
		if shown := visibleText(blocks); len(shown) < len(source)/2 {
			t.Errorf("%q: only %d bytes are left", unit, len(shown))
		}
	}
}
