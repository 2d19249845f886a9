// Package launch is what the Gateway runs in place of an MCP server.
//
// OpenClaw takes a server's variables and headers only as plain text, and passes on neither a proxy
// nor certificates. So the config holds references, and this process asks the running app for the
// values. Then it becomes the server or, for a remote one, relays to it.
package launch

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"

	"clawx/config"
	"clawx/host/local"
)

// SecretPrefix starts the id of each secret of a server.
const SecretPrefix = "mcp/"

// The lower case keeps OpenClaw from taking a reference for a variable of its own environment.
var reference = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\$\{kept_([0-9a-f]{16})\}`) })

// Reference returns what stands in the config for the secret with an id.
func Reference(id string) string { return "${kept_" + strings.TrimPrefix(id, SecretPrefix) + "}" }

// Resolve replaces each reference in text with what value gives for its id.
func Resolve(text string, value func(id string) string) string {
	return reference().ReplaceAllStringFunc(text, func(found string) string {
		return value(SecretPrefix + reference().FindStringSubmatch(found)[1])
	})
}

// IDs lists the secrets that text refers to.
func IDs(text string) (ids []string) {
	for _, match := range reference().FindAllStringSubmatch(text, -1) {
		ids = append(ids, SecretPrefix+match[1])
	}
	return ids
}

// Target is a command, or else an address.
type Target struct {
	Home    string
	Command []string
	URL     string
	// SSE chooses the transport that came before streamable HTTP.
	SSE     bool
	Headers map[string]string
}

// Args returns the program's arguments for t.
func (t Target) Args() []string {
	args := []string{config.MCPLauncher, "--home", t.Home}
	if t.URL == "" {
		return slices.Concat(args, []string{"--"}, t.Command)
	}
	if t.SSE {
		args = append(args, "--sse")
	}
	for _, name := range slices.Sorted(maps.Keys(t.Headers)) {
		args = append(args, "--header", name+": "+t.Headers[name])
	}
	return append(args, "--url", t.URL)
}

// Parse undoes Args, less the subcommand.
func Parse(args []string) (Target, error) {
	t, flags := Target{Headers: map[string]string{}}, flag.NewFlagSet("", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.StringVar(&t.Home, "home", "", "")
	flags.StringVar(&t.URL, "url", "", "")
	flags.BoolVar(&t.SSE, "sse", false, "")
	flags.Func("header", "", func(line string) error {
		name, value, _ := strings.Cut(line, ": ")
		t.Headers[name] = value
		return nil
	})
	err := flags.Parse(args)
	if t.Command = flags.Args(); err == nil && (t.URL == "") == (len(t.Command) == 0) {
		err = errors.New("name either a command or a --url")
	}
	return t, err
}

// Run serves MCP on standard input and output.
func Run(ctx context.Context, args []string) error {
	own := os.Environ()
	ids := IDs(strings.Join(slices.Concat(args, own), "\n"))
	t, err := Parse(args)
	if err != nil {
		return err
	}
	secrets, shared, err := local.Client{Home: t.Home}.ServerEnvironment(ctx, ids)
	if err != nil {
		return err
	}
	if slices.ContainsFunc(ids, func(id string) bool { return secrets[id] == "" }) {
		return errors.New("a secret of this server is not in the secret store; edit the server and enter it again")
	}
	fill := func(text string) string { return Resolve(text, func(id string) string { return secrets[id] }) }
	// The server's own variables come last, and so win.
	for _, entry := range slices.Concat(shared, own) {
		if name, value, _ := strings.Cut(entry, "="); name != "" {
			if err := os.Setenv(name, fill(value)); err != nil {
				return fmt.Errorf("setting %s: %w", name, err)
			}
		}
	}
	for i, word := range t.Command {
		t.Command[i] = fill(word)
	}
	if t.URL == "" {
		return become(ctx, t.Command)
	}
	t.URL = fill(t.URL)
	for name, value := range t.Headers {
		t.Headers[name] = fill(value)
	}
	return Relay(ctx, t, os.Stdin, os.Stdout)
}
