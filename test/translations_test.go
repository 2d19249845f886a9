package test

import (
	"encoding/json"
	"io/fs"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func catalogue(t *testing.T, language string) map[string]json.RawMessage {
	all := map[string]json.RawMessage{}
	files, _ := fs.Glob(repository, "assets/translations/"+language+"/*.json")
	for _, file := range files {
		var entries map[string]json.RawMessage
		data, _ := fs.ReadFile(repository, file)
		if err := json.Unmarshal(data, &entries); err != nil {
			t.Fatalf("%s: %v", file, err)
		}
		for key := range entries {
			if all[key] != nil {
				t.Errorf("%s defines %s again", file, key)
			}
		}
		maps.Copy(all, entries)
	}
	return all
}

func TestCataloguesHaveTheSameKeysAndPlaceholders(t *testing.T) {
	placeholder := regexp.MustCompile(`\{\d\}`)
	shapes := func(language string) map[string]string {
		shape := map[string]string{}
		for key, wording := range catalogue(t, language) {
			shape[key] = "has " + strings.Join(slices.Compact(slices.Sorted(slices.Values(placeholder.FindAllString(string(wording), -1)))), "")
		}
		return shape
	}
	english := shapes("en")
	for _, language := range []string{"zh", "ja", "ru"} {
		other := shapes(language)
		for _, key := range slices.Concat(slices.Collect(maps.Keys(english)), slices.Collect(maps.Keys(other))) {
			if english[key] != other[key] {
				t.Errorf("%s: en %q, %s %q", key, english[key], language, other[key])
			}
		}
	}
}

func TestEveryKeyInTheCodeIsTranslatedAndEveryKeyIsUsed(t *testing.T) {
	english := catalogue(t, "en")
	lookup := regexp.MustCompile(`\b[TN]\("([^"]+)"[,)]`)
	code := regexp.MustCompile(`\bCode(?::| =) "([a-z-]+)"`)
	literal := regexp.MustCompile(`"([\w.-]+)"`)
	literals := map[string]bool{}
	sources(t, func(file string, source []byte) {
		var keys []string
		for _, match := range lookup.FindAllSubmatch(source, -1) {
			keys = append(keys, string(match[1]))
		}
		for _, match := range code.FindAllSubmatch(source, -1) {
			keys = append(keys, "error."+string(match[1]))
		}
		for _, key := range keys {
			if english[key] == nil && !strings.HasPrefix(file, "test/") {
				t.Errorf("%s needs the key %s", file, key)
			}
		}
		for _, match := range literal.FindAllSubmatch(source, -1) {
			literals[string(match[1])] = true
		}
	})
	for key := range english {
		// A key may be put together from a prefix, a value and a suffix.
		used, parts := literals[key], strings.SplitAfter(key, ".")
		for n := 1; n < len(parts); n++ {
			used = used || literals[strings.Join(parts[:n], "")] || literals["."+strings.Join(parts[n:], "")]
		}
		if !used {
			t.Errorf("nothing uses the key %s", key)
		}
	}
}
