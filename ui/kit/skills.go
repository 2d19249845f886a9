package kit

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"clawx/host/api"
	"clawx/ui/editor"
	w "clawx/ui/widgets"
)

// Skills are the skills that a prompt can name. A token is "/name" and two spaces.
type Skills []api.Skill

const tokenEnd = "  "

// startsWord reports whether a word would begin after this text.
func startsWord(before string) bool {
	last, _ := utf8.DecodeLastRuneInString(before)
	return before == "" || unicode.IsSpace(last)
}

// Tokens is for an editor's field of that name.
func (s *Skills) Tokens(text string) (tokens []editor.Range) {
	for at := 0; len(*s) > 0; at++ {
		slash := strings.IndexByte(text[at:], '/')
		if slash < 0 {
			break
		}
		at += slash
		i := slices.IndexFunc(*s, func(skill api.Skill) bool {
			rest, named := strings.CutPrefix(text[at+1:], skill.Name)
			return named && strings.HasPrefix(rest, tokenEnd)
		})
		if i >= 0 && startsWord(text[:at]) {
			end := at + 1 + len((*s)[i].Name) + len(tokenEnd)
			tokens, at = append(tokens, editor.Range{Start: at, End: end}), end-1
		}
	}
	return tokens
}

// Items returns a menu that passes the chosen skill's token to insert.
func (s *Skills) Items(insert func(token string)) (items []w.Item) {
	for _, skill := range *s {
		items = append(items, w.Item{Label: "/" + skill.Name, Detail: skill.Description, Do: func() { insert("/" + skill.Name + tokenEnd) }})
	}
	return items
}

// InsertToken puts a token at the caret, as a word of its own.
func InsertToken(into *editor.Editor, token string) {
	if !startsWord(into.Text()[:into.Caret()]) {
		token = " " + token
	}
	into.Insert(token)
}

// Untrimmed gives a saved prompt back the spaces of a token at its end.
func Untrimmed(prompt string) string {
	if words := strings.Fields(prompt); len(words) > 0 && strings.LastIndexByte(words[len(words)-1], '/') == 0 {
		return strings.TrimRight(prompt, " ") + tokenEnd
	}
	return prompt
}
