package config

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"
)

// Redacted stands for a secret in a config read from a running Gateway. Written back at the same
// path, it keeps the secret.
const Redacted = "__OPENCLAW_REDACTED__"

// Doc is OpenClaw's config, or an object inside it, with values as encoding/json decodes them.
// It is untyped so that keys unknown to the app pass through. A nil Doc reads as empty.
type Doc map[string]any

// Get returns the value at path, or nil.
func (d Doc) Get(path ...string) any {
	var value any = map[string]any(d)
	for _, key := range path {
		object, _ := value.(map[string]any)
		value = object[key]
	}
	return value
}

// Object returns the object at path, or nil. Changes to it are changes to d.
func (d Doc) Object(path ...string) Doc {
	object, _ := d.Get(path...).(map[string]any)
	return object
}

// String returns the string at path, or "".
func (d Doc) String(path ...string) string {
	text, _ := d.Get(path...).(string)
	return text
}

// List returns the array at path, or nil.
func (d Doc) List(path ...string) []any {
	list, _ := d.Get(path...).([]any)
	return list
}

// Keys returns the keys of d in order.
func (d Doc) Keys() []string { return slices.Sorted(maps.Keys(d)) }

// Set puts a copy of value, which must marshal as JSON, at path, making objects on the way.
func (d Doc) Set(value any, path ...string) {
	for _, key := range path[:len(path)-1] {
		if d.Object(key) == nil {
			d[key] = map[string]any{}
		}
		d = d.Object(key)
	}
	d[path[len(path)-1]] = plain(value)
}

// Fill is Set where the user has written nothing: neither at path, nor a plain value on the way.
func (d Doc) Fill(value any, path ...string) {
	for i := range path {
		if d.Get(path[:i+1]...) != nil && (i == len(path)-1 || d.Object(path[:i+1]...) == nil) {
			return
		}
	}
	d.Set(value, path...)
}

// Delete removes the value at path, if there is one.
func (d Doc) Delete(path ...string) { delete(d.Object(path[:len(path)-1]...), path[len(path)-1]) }

func (d Doc) clone() Doc {
	copied := Doc{}
	for key, value := range d {
		copied[key] = plain(value)
	}
	return copied
}

func (d Doc) equal(other Doc) bool { return len(difference(d, other)) == 0 }

// plain copies value into the types that encoding/json decodes to.
func plain(value any) any {
	data, err := json.Marshal(value)
	if err != nil {
		return value // Infinity or NaN, which fails again when the config is written
	}
	var copied any
	_ = json.Unmarshal(data, &copied)
	return copied
}

// difference returns the merge patch (RFC 7396) that turns from into to.
func difference(from, to Doc) Doc {
	patch := Doc{}
	for key := range from {
		if _, kept := to[key]; !kept {
			patch[key] = nil
		}
	}
	for key, value := range to {
		if from.Object(key) != nil && to.Object(key) != nil {
			if inner := difference(from.Object(key), to.Object(key)); len(inner) > 0 {
				patch[key] = map[string]any(inner)
			}
		} else if !reflect.DeepEqual(from[key], value) {
			patch[key] = value
		}
	}
	return patch
}

// apply applies a merge patch to d.
func (d Doc) apply(patch Doc) {
	for key, value := range patch {
		switch inner := patch.Object(key); {
		case value == nil:
			delete(d, key)
		case inner != nil:
			if d.Object(key) == nil {
				d[key] = map[string]any{}
			}
			d.Object(key).apply(inner)
		default:
			d[key] = plain(value)
		}
	}
}

// shows reports whether actual has every change of a merge patch. A redacted value on either
// side matches anything.
func shows(actual, patch any) bool {
	if actual == Redacted || patch == Redacted {
		return (actual == nil) == (patch == nil)
	}
	switch patch := patch.(type) {
	case map[string]any:
		object, ok := actual.(map[string]any)
		return ok && !slices.ContainsFunc(Doc(patch).Keys(), func(key string) bool { return !shows(object[key], patch[key]) })
	case []any:
		list, ok := actual.([]any)
		return ok && slices.EqualFunc(list, patch, shows)
	}
	return actual == patch
}
