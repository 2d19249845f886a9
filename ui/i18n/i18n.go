// Package i18n looks up the strings of the window. Use it on the ui goroutine only.
//
// A catalogue is the JSON files of one language in assets/translations. A value is a string with
// placeholders {0}, {1} and so on, or, for N, an object of CLDR plural forms.
package i18n

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"strconv"
	"strings"

	"golang.org/x/text/feature/plural"
	"golang.org/x/text/language"

	"clawx/assets"
)

// Language is one of the app's languages, with its name in itself.
type Language struct{ Code, Name string }

// Languages lists them, the default first.
var Languages = []Language{{"en", "English"}, {"zh", "简体中文"}, {"ja", "日本語"}, {"ru", "Русский"}}

// forms maps a plural form to its wording. A plain string is the form "other".
type forms map[string]string

func (f *forms) UnmarshalJSON(data []byte) error {
	if data[0] == '{' {
		return json.Unmarshal(data, (*map[string]string)(f))
	}
	var s string
	err := json.Unmarshal(data, &s)
	*f = forms{"other": s}
	return err
}

var (
	current   = Languages[0].Code
	catalogue map[string]forms
	formNames = map[plural.Form]string{plural.One: "one", plural.Few: "few", plural.Many: "many"}
)

// Use switches to the language of a locale such as "ja" or "zh-CN", or to English if we lack it.
func Use(locale string) {
	base, _ := language.Make(locale).Base()
	current, catalogue = Languages[0].Code, nil
	for _, l := range Languages {
		if l.Code == base.String() {
			current = l.Code
		}
	}
}

// Current returns the code of the language in use.
func Current() string { return current }

// T returns the string for key with its placeholders filled.
func T(key string, args ...any) string { return fill(key, "other", args) }

// N returns the plural form of key that suits n, which fills {0}.
func N(key string, n int) string {
	form := plural.Cardinal.MatchPlural(language.Make(current), n, 0, 0, 0, 0)
	return fill(key, formNames[form], []any{n})
}

// Has reports whether the catalogue has key.
func Has(key string) bool {
	if catalogue == nil {
		catalogue = load(current)
	}
	return catalogue[key] != nil
}

func fill(key, form string, args []any) string {
	if !Has(key) {
		return key
	}
	entry := catalogue[key]
	wording, ok := entry[form]
	if !ok {
		wording = entry["other"]
	}
	if len(args) == 0 {
		return wording
	}
	pairs := make([]string, 0, 2*len(args))
	for i, arg := range args {
		pairs = append(pairs, "{"+strconv.Itoa(i)+"}", fmt.Sprint(arg))
	}
	return strings.NewReplacer(pairs...).Replace(wording)
}

func load(code string) map[string]forms {
	entries := map[string]forms{}
	files, _ := fs.Glob(assets.Translations, "translations/"+code+"/*.json")
	for _, file := range files {
		data, _ := assets.Translations.ReadFile(file)
		if err := json.Unmarshal(data, &entries); err != nil {
			panic(fmt.Errorf("%s: %w", file, err))
		}
	}
	return entries
}
