package moving

import (
	"bytes"
	"encoding/json"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"
)

func TestASecretIsBlankedWhereverItLiesInAStream(t *testing.T) {
	const secret = "key-0123456789abcdef"
	random, m := rand.New(rand.NewPCG(1, 2)), &mask{}
	for _, value := range []string{secret, "password", "none"} {
		m.add(value)
	}
	c := copier{mask: m, count: func(int64) {}}
	for range 100 {
		before := strings.Repeat("x", (1+random.IntN(2))*chunk+random.IntN(4*len(secret))-2*len(secret))
		after := " password none"[:random.IntN(15)]
		var out bytes.Buffer
		masked, err := c.copy(t.Context(), &out, strings.NewReader(before+secret+after))
		if check(t, err); !masked || out.String() != before+strings.Repeat("*", len(secret))+after {
			t.Fatalf("at %d the stream ends in %q", len(before), out.String()[len(before)-5:])
		}
	}
}

func TestPathsMoveAndTheirLookalikesDoNot(t *testing.T) {
	r := newRelocation(move{"/u/.oc", "/new/state"}, move{"/u/.oc/workspace", "/new/ws"}, move{`C:\R&D\.oc`, "/new/state"})
	for from, want := range map[string]string{
		"/u/.oc":                             "/new/state",
		"/u/.oc/workspace/a.md":              "/new/ws" + filepath.FromSlash("/a.md"),
		"/u/.oc/workspace-2":                 "/new/state" + filepath.FromSlash("/workspace-2"),
		"/u/.oc-dev/x, /u/.oc.bak, /u/.océ":  "/u/.oc-dev/x, /u/.oc.bak, /u/.océ",
		"/mnt/u/.oc":                         "/mnt/u/.oc",
		"save it in /u/.oc/workspace.":       "save it in /new/ws.",
		"/u/.oc/workspace/a\x00/u/.oc/b\x00": "/new/ws/a\x00/new/state/b\x00",
		`C:\R&D\.oc\agents\main`:             "/new/state" + filepath.FromSlash("/agents/main"),
	} {
		quoted, _ := json.Marshal(from)
		var inJSON struct{ Path string }
		rewritten := r.value([]byte(`{"z": 1.0, "path": ` + string(quoted) + `}`))
		check(t, json.Unmarshal(rewritten, &inJSON))
		if got := r.text(from); got != want || inJSON.Path != want || !bytes.HasPrefix(rewritten, []byte(`{"z": 1.0, `)) {
			t.Errorf("%q became %q, and in JSON %s", from, got, rewritten)
		}
	}
}

func TestMovingThereAndBackChangesNoText(t *testing.T) {
	random, parts := rand.New(rand.NewPCG(3, 4)), []string{"/a/old", "/a", `"`, `\`, " ", ".", "-", "語", "\n", "{"}
	there, back := newRelocation(move{"/a/old", "/b/Zoë (R&D) x"}), newRelocation(move{"/b/Zoë (R&D) x", "/a/old"})
	for range 2000 {
		var text, returned string
		for range random.IntN(8) {
			text += parts[random.IntN(len(parts))]
		}
		quoted, _ := json.Marshal(text)
		check(t, json.Unmarshal(back.value(there.value(quoted)), &returned))
		if filepath.FromSlash(returned) != filepath.FromSlash(text) {
			t.Fatalf("%q came back as %q", text, returned)
		}
	}
}
