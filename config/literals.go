package config

import (
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// ErrSecretLost means that a kept version had a secret which the secret store no longer has.
var ErrSecretLost = errors.New("a secret of that version is no longer stored")

// literalPrefix starts the id of a secret that was written out in a version of the config.
const literalPrefix = "kept/"

type literalPatterns struct {
	// key names a secret. inText finds secrets in a comment or under any other key, as group 1 or later.
	key, inText, variable, path, placeholder *regexp.Regexp
}

var literals = sync.OnceValue(func() literalPatterns {
	const names = `(?:(?:api|access|private|secret|signing|encrypt)[_-]?key|[_-]key|token|secret|password|passphrase|authorization|cookie|credentials?)`
	return literalPatterns{
		key: regexp.MustCompile(`(?i)(?:^key|` + names + `)$`),
		inText: regexp.MustCompile(`(?i)` + names + `["']?(?:\s*[:=]\s*["']([^"'\r\n]+)|(?::\s*|=)([\w.~+/=-]{8,}))` +
			`|://[^\s/:@]*:([^\s/@]+)@|\b(sk-[\w-]{12,})|([\w-]*[a-z0-9]{24,}[\w-]*)`),
		variable:    regexp.MustCompile(`^\$\{\w+\}$`),
		path:        regexp.MustCompile(`^(?:[/~.]|[A-Za-z]:[\\/])`),
		placeholder: regexp.MustCompile(`‹secret ([0-9a-f]{16})›`),
	}
})

// conceal moves the secrets that are written out in text to the vault, and leaves placeholders.
func (c *Coordinator) conceal(text string) string {
	var concealed strings.Builder
	done := 0
	for t := range scan(text) {
		for _, span := range secretSpans(text[t.start:t.end], t) {
			start, end := t.start+span[0], t.start+span[1]
			name := c.options.Vault.Fingerprint(text[start:end])
			c.options.Vault.Keep(literalPrefix+name, text[start:end])
			concealed.WriteString(text[done:start] + "‹secret " + name + "›")
			done = end
		}
	}
	return concealed.String() + text[done:]
}

// secretSpans returns where in the text of a token its secrets are.
func secretSpans(word string, t token) (spans [][]int) {
	patterns, inner := literals(), unquote(word)
	if t.kind == keyToken || t.kind == openingToken || inner == "" || inner == NoKey || patterns.variable.MatchString(inner) {
		return nil
	}
	if t.kind == valueToken {
		// A bare word is a number or a keyword, unless its quotes were forgotten.
		written := inner != word || len(word) > len("Infinity")
		if written && len(t.path) > 0 && patterns.key.MatchString(t.path[len(t.path)-1]) {
			start := strings.Index(word, inner)
			return [][]int{{start, start + len(inner)}}
		}
		if patterns.path.MatchString(inner) {
			return nil
		}
	}
	for _, match := range patterns.inText.FindAllStringSubmatchIndex(word, -1) {
		for group := range slices.Chunk(match[2:], 2) {
			if group[0] >= 0 {
				spans = append(spans, group)
			}
		}
	}
	return spans
}

// reveal undoes conceal.
func (c *Coordinator) reveal(text string) (revealed string, err error) {
	placeholder := literals().placeholder
	revealed = placeholder.ReplaceAllStringFunc(text, func(found string) string {
		secret := c.options.Vault.Get(literalPrefix + placeholder.FindStringSubmatch(found)[1])
		if secret == "" {
			err = ErrSecretLost
		}
		return secret
	})
	return revealed, err
}

func (c *Coordinator) forgetUnusedLiterals(ctx context.Context) {
	for _, id := range c.options.Vault.IDs() {
		name, isLiteral := strings.CutPrefix(id, literalPrefix)
		if !isLiteral {
			continue
		}
		used, err := c.options.Store.ConfigHistoryContains(ctx, name)
		if err == nil && !used {
			err = c.options.Vault.Delete(ctx, id)
		}
		if err != nil {
			c.options.Log.Warn("an old secret was not removed", "id", id, "cause", err)
		}
	}
}
