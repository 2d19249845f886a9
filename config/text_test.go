package config

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
)

var awkward = []string{"a", "b", "研究員", `// no comment`, `/* nor this`, `it's "so"`, "{[:,", "back\\slash\n", "🦊"}

func randomValue(random *rand.Rand, depth int) any {
	switch kind := random.IntN(6); {
	case kind == 0:
		return float64(random.IntN(1000)) / 8
	case kind == 1:
		return random.IntN(2) == 0
	case kind == 2 || depth == 0:
		return awkward[random.IntN(len(awkward))]
	case kind == 3:
		return []any{randomValue(random, depth-1), randomValue(random, depth-1)}
	}
	return map[string]any(randomDoc(random, depth-1))
}

func randomDoc(random *rand.Rand, depth int) Doc {
	doc := Doc{}
	for range random.IntN(5) {
		doc[awkward[random.IntN(len(awkward))]] = randomValue(random, depth)
	}
	return doc
}

func TestAnyConfigSurvivesWritingCommentsAndPatching(t *testing.T) {
	for seed := range uint64(500) {
		random := rand.New(rand.NewPCG(seed, 0))
		doc, other := randomDoc(random, 3), randomDoc(random, 3)
		text, err := format(doc, "")
		if err != nil || hasComments(text) {
			t.Fatalf("seed %d: %v in %s", seed, err, text)
		}
		var commented strings.Builder
		for line := range strings.Lines(text) {
			fmt.Fprintf(&commented, "/* it's { */ %s // \"%d\r\n", strings.TrimSpace(line), seed)
		}
		if parsed, err := parse("", commented.String()); err != nil || !reflect.DeepEqual(parsed, map[string]any(doc)) {
			t.Fatalf("seed %d: %v, %v from %s", seed, parsed, err, &commented)
		}
		// Whatever is left of a cut file gives a value or an error, and no panic.
		_, _ = parse("", commented.String()[:random.IntN(commented.Len())])

		patch := difference(doc, other)
		if doc.apply(patch); !reflect.DeepEqual(doc, other) || !shows(map[string]any(doc), map[string]any(patch)) {
			t.Fatalf("seed %d: patched to %v, want %v", seed, doc, other)
		}
	}
}
