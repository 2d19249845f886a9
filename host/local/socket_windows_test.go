package local

import (
	"errors"
	"testing"
)

// Giving a pipe to the Administrators needs an administrator, as under Wine and in CI.
func TestPipeOfAnotherOwnerIsNotUsed(t *testing.T) {
	listener, err := listenPipe("O:BAD:(A;;GA;;;WD)")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	if _, err := dial(t.Context(), listener.name); !errors.Is(err, errForeignPipe) {
		t.Errorf("got %v", err)
	}
}
