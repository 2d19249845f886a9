package secrets

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"time"

	"github.com/99designs/keyring"

	"clawx/config/secrets/nobus"
	"clawx/gateway/proc"
)

const (
	// openTimeout is how long the keychain has to show that it is there.
	openTimeout = 15 * time.Second
	// promptTimeout is how long the user has to answer an unlock prompt.
	promptTimeout = 5 * time.Minute
)

var errNoAnswer = errors.New("the keychain does not answer")

// The keyring library can neither time out nor be cancelled, so each use of it is a short run of
// this same executable, which can be killed. That run ends here, before main.
func init() {
	if os.Getenv(nobus.HelperVariable) != "" {
		if err := serveKeychain(os.Stdin, os.Stdout); err != nil {
			fmt.Fprintln(os.Stderr, err)
			os.Exit(1)
		}
		os.Exit(0)
	}
	nobus.Restore()
}

// keychainRequest is the helper's input. Its output is one line once the keychain is open,
// and then the values found for Get.
type keychainRequest struct {
	Profile string
	Get     []string
	Set     map[string]string
	Remove  []string
}

func askKeychain(ctx context.Context, request keychainRequest) (map[string]string, error) {
	self, err := ownExecutable()
	if err != nil {
		return nil, err
	}
	ctx, release := context.WithTimeoutCause(ctx, promptTimeout, errors.New("the keychain was not unlocked"))
	defer release()
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	deadline := time.AfterFunc(openTimeout, func() { cancel(errNoAnswer) })
	defer deadline.Stop()

	input, _ := json.Marshal(request)
	var output, complaint bytes.Buffer
	cmd := exec.Command(self)
	cmd.Env = append(os.Environ(), nobus.HelperVariable+"=1", nobus.AddressVariable+"="+busAddress())
	cmd.Stdin, cmd.Stderr = bytes.NewReader(input), &complaint
	cmd.Stdout = io.MultiWriter(&output, proc.NewOutput(0, func(string) { deadline.Stop() }))
	if err := proc.Run(ctx, cmd); err != nil && ctx.Err() != nil {
		return nil, context.Cause(ctx)
	} else if err != nil {
		return nil, fmt.Errorf("keychain: %s", bytes.TrimSpace(complaint.Bytes()))
	}
	var values map[string]string
	return values, json.Unmarshal(bytes.TrimPrefix(output.Bytes(), []byte(opened)), &values)
}

const opened = "open\n"

func serveKeychain(in io.Reader, out io.Writer) error {
	var request keychainRequest
	if err := json.NewDecoder(in).Decode(&request); err != nil {
		return err
	}
	collection, err := defaultCollection()
	if err != nil {
		return err
	}
	ring, err := keyring.Open(keyring.Config{
		AllowedBackends:                []keyring.BackendType{keyring.KeychainBackend, keyring.WinCredBackend, keyring.SecretServiceBackend},
		ServiceName:                    "ClawX",
		LibSecretCollectionName:        collection,
		KeychainTrustApplication:       true,
		KeychainAccessibleWhenUnlocked: true,
	})
	if err != nil {
		return err
	}
	if _, err := io.WriteString(out, opened); err != nil {
		return err
	}

	key := func(id string) string { return "clawx/" + request.Profile + "/" + id }
	for id, value := range request.Set {
		if err := ring.Set(keyring.Item{Key: key(id), Label: "ClawX " + id, Data: []byte(value)}); err != nil {
			return err
		}
	}
	for _, id := range request.Remove {
		if err := ring.Remove(key(id)); err != nil && !errors.Is(err, keyring.ErrKeyNotFound) {
			return err
		}
	}
	values := map[string]string{}
	for _, id := range request.Get {
		if item, err := ring.Get(key(id)); err == nil {
			values[id] = string(item.Data)
		} else if !errors.Is(err, keyring.ErrKeyNotFound) {
			return err
		}
	}
	return json.NewEncoder(out).Encode(values)
}
