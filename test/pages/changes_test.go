package pages

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// flatten lists every value of a config by its dotted path.
func flatten(into map[string]string, path string, value any) {
	if object, ok := value.(map[string]any); ok {
		for key, inner := range object {
			flatten(into, strings.TrimPrefix(path+"."+key, "."), inner)
		}
	} else {
		into[path] = fmt.Sprint(value)
	}
}

func (u *user) values() map[string]string {
	all, doc := map[string]string{}, u.config()
	delete(doc, "meta") // the Gateway stamps each write
	flatten(all, "", map[string]any(doc))
	return all
}

// save presses Save in a dialog. By the time that the window says so, exactly the values whose
// paths end as given must have changed on disk.
func (u *user) save(endings ...string) {
	u.T.Helper()
	before := u.values()
	u.submit("Save")
	after, both := u.values(), maps.Clone(before)
	maps.Copy(both, after)
	missing := slices.Clone(endings)
	for path := range both {
		fits := func(ending string) bool { return strings.HasSuffix(path, ending) }
		if before[path] == after[path] {
			continue
		} else if missing = slices.DeleteFunc(missing, fits); !slices.ContainsFunc(endings, fits) {
			u.T.Errorf("%s went from %q to %q", path, before[path], after[path])
		}
	}
	if len(missing) > 0 {
		u.T.Errorf("not saved: %q", missing)
	}
}
