package logging

import (
	"cmp"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
)

const (
	blank = "[redacted]"
	// minSecret keeps a stand-in key such as "none" from blanking ordinary words.
	minSecret = 8
)

var known struct {
	sync.RWMutex
	secrets []string // longest first, in case one contains another
}

// Hide makes Redact take secret out of all later text in this process.
func Hide(secret string) {
	if len(secret) < minSecret {
		return
	}
	quoted := strconv.Quote(secret)
	known.Lock()
	defer known.Unlock()
	for _, form := range []string{secret, quoted[1 : len(quoted)-1], url.QueryEscape(secret)} {
		if !slices.Contains(known.secrets, form) {
			known.secrets = append(known.secrets, form)
		}
	}
	slices.SortFunc(known.secrets, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
}

// shapes match secrets that nobody has named. Group 1 is the lead-in, which stays.
var shapes = sync.OnceValue(func() []*regexp.Regexp {
	return []*regexp.Regexp{
		regexp.MustCompile(`(\braw\\?"?[:=] ?)\\?".*`), // a whole config, to the end of the line
		regexp.MustCompile(`(?i)(\bbearer +|\bauthorization\\?"?[:=] *\\?"?basic +)[\w.~+/=-]{8,}`),
		regexp.MustCompile(`(?i)((?:api[_-]?key|token|secret|password|[?&]key)(?:\\?["']: *\\?["']|: *\\?["']|=\\?["']?))[^\s"'\\&]+`),
		regexp.MustCompile(`(://[^\s/:@]*:)[^\s/@]+(@)`),
		regexp.MustCompile(`()\b(?:sk-[\w-]{16,}|AIza[\w-]{30,}|gh[opsu]_\w{30,}|xox[a-z]-[\w-]{10,})`),
		regexp.MustCompile(`(\b(?:bot)?)\d{6,}:[\w-]{30,}`),
	}
})

// Redact returns text without the secrets given to Hide, and without what looks like one.
func Redact(text string) string {
	known.RLock()
	for _, secret := range known.secrets {
		text = strings.ReplaceAll(text, secret, blank)
	}
	known.RUnlock()
	for _, shape := range shapes() {
		text = shape.ReplaceAllString(text, "${1}"+blank+"${2}")
	}
	return text
}
