//go:build unix

package runtime

import (
	"path/filepath"
	"strings"
	"testing"

	"clawx/host/api"
)

func TestANodeThatWouldNotBeUsedIsRefused(t *testing.T) {
	s := newService(t, t.TempDir())
	for script, cause := range map[string]string{`echo '{"version":"18.2.0"}'`: "version 18.2.0", "echo hello": "does not answer as Node"} {
		err := s.SetNode(t.Context(), write(t, filepath.Join(t.TempDir(), "node"), "#!/bin/sh\n"+script))
		if !api.HasCode(err, api.CodeUnfitNode) || !strings.Contains(err.Error(), cause) || s.Node() != "" {
			t.Errorf("%s: %v, and the setting is %q", script, err, s.Node())
		}
	}
}
