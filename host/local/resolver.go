package local

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
)

// ResolveSecrets answers one request of the Gateway's exec SecretRef protocol with the values
// that the running app holds.
func ResolveSecrets(home string, stdin io.Reader, stdout io.Writer) error {
	var asked struct {
		IDs []string `json:"ids"`
	}
	if err := json.NewDecoder(stdin).Decode(&asked); err != nil {
		return fmt.Errorf("reading the request: %w", err)
	}
	found, err := Client{home}.call(context.Background(), request{Verb: verbSecrets, IDs: asked.IDs}, nil)
	if err != nil {
		return err
	}

	type failure struct {
		Code string `json:"code"`
	}
	answer := struct {
		ProtocolVersion int                `json:"protocolVersion"`
		Values          map[string]string  `json:"values"`
		Errors          map[string]failure `json:"errors,omitempty"`
	}{1, map[string]string{}, map[string]failure{}}
	for _, id := range asked.IDs {
		if value, ok := found.Secrets[id]; ok {
			answer.Values[id] = value
		} else {
			answer.Errors[id] = failure{"NOT_FOUND"}
		}
	}
	return json.NewEncoder(stdout).Encode(answer)
}

// ServerEnvironment returns the secrets of an MCP server, and the variables that every server gets.
func (c Client) ServerEnvironment(ctx context.Context, ids []string) (secrets map[string]string, env []string, err error) {
	r, err := c.call(ctx, request{Verb: verbServerEnv, IDs: ids}, nil)
	return r.Secrets, r.Env, err
}
