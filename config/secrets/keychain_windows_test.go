package secrets

import (
	"crypto/rand"
	"maps"
	"strings"
	"testing"
)

// The entries are under a random profile, and are removed again.
func TestCredentialManagerKeepsProfilesApart(t *testing.T) {
	profile, ids := "test-"+rand.Text(), []string{"provider/long", "provider/研究"}
	ask := func(request keychainRequest) map[string]string {
		t.Helper()
		values, err := askKeychain(t.Context(), request)
		if err != nil {
			t.Fatal(err)
		}
		return values
	}
	want := map[string]string{ids[0]: strings.Repeat("k", 2560), ids[1]: "鍵 one"}
	ask(keychainRequest{Profile: profile, Set: want})
	own, other := ask(keychainRequest{Profile: profile, Get: ids}), ask(keychainRequest{Profile: profile + "2", Get: ids})
	left := ask(keychainRequest{Profile: profile, Remove: append(ids, "never/stored"), Get: ids})
	if !maps.Equal(own, want) || len(other) > 0 || len(left) > 0 {
		t.Errorf("read %v, another profile read %v, and removing left %v", own, other, left)
	}
}
