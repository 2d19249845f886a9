// Command clawx is the desktop app for OpenClaw agents, and its command line.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"syscall"

	_ "clawx/cmd/clawx/quiet"
	"clawx/config"
	"clawx/host"
	"clawx/host/mcp/launch"
)

// These are set at build time with -ldflags=-X.
var (
	version = "0.1.0"
	// homepage is the project's repository. Without it, the Help menu has no links to it.
	homepage string
)

const usage = `ClawX runs OpenClaw agents on your desktop.

Usage:
  clawx [--hidden]              Start the app, or raise the running one
  clawx setup                   Install Node.js and OpenClaw, with no window
  clawx ask [--chat KEY] [--attach PATH]... TEXT
                                Send through the running app and print the reply
                                ("-" reads TEXT from standard input)
  clawx open PAGE|KEY           Show a chat, or a page: %s
  clawx status [--json]         Report on the app, its Gateway and its bridge
  clawx doctor                  Have OpenClaw check the profile; exits 1 if it finds problems
  clawx quit                    Quit the app, and wait until it has gone
  clawx acp                     Act as an ACP agent on standard input and output
  clawx secret --home DIR       Resolve secrets (the Gateway runs this)
  clawx launch-mcp ...          Start an MCP server with its secrets (the Gateway runs this)
  clawx preview                 Decode one file for a preview (the app runs this)
  clawx --version, --help

Environment:
  CLAWX_HOME                    The profile's folder
  CLAWX_RUNTIME                 Where Node.js and OpenClaw are installed
  CLAWX_NODE                    The Node.js to use
  CLAWX_SECRET_STORE            "file" or "memory", in place of the system keychain
  CLAWX_GATEWAY_URL, _TOKEN     Attach to this Gateway for this run

To see what holds the Gateway's port:
  lsof -nP -iTCP:18789 -sTCP:LISTEN
  Get-NetTCPConnection -LocalPort 18789 -State Listen   (Windows)
`

var commands = map[string]func(ctx context.Context, args []string) error{
	"setup": setup, "doctor": doctor, "ask": ask, "open": open, "status": status, "quit": quit, "acp": acp, "secret": secret,
	"preview": decodePreview, config.MCPLauncher: launch.Run,
}

// usageError is a mistake in the arguments, which exits with 2.
type usageError struct{ error }

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx, os.Args[1:])
	stop()
	switch _, misused := errors.AsType[usageError](err); {
	case err == nil:
	case errors.Is(err, flag.ErrHelp):
		fmt.Printf(usage, strings.Join(host.Pages, ", "))
	case misused:
		fmt.Fprintf(os.Stderr, "clawx: %v\nRun \"clawx --help\" for usage.\n", err)
		os.Exit(2)
	default:
		fmt.Fprintln(os.Stderr, "clawx:", printable(os.Stderr, err.Error()))
		os.Exit(1)
	}
}

func run(ctx context.Context, args []string) error {
	if len(args) == 0 || strings.HasPrefix(args[0], "-") {
		return app(ctx, args)
	}
	if args[0] == "help" {
		return flag.ErrHelp
	}
	command, ok := commands[args[0]]
	if !ok {
		return usageError{fmt.Errorf("unknown command %q", args[0])}
	}
	return command(ctx, args[1:])
}

// parse reads the flags that define declares, wherever they stand, and returns the other arguments,
// of which there may be at most limit. A negative limit allows any number.
func parse(args []string, limit int, define func(*flag.FlagSet)) (rest []string, err error) {
	flags := flag.NewFlagSet("", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	if define != nil {
		define(flags)
	}
	for len(args) > 0 {
		if args[0] == "--" {
			rest = append(rest, args[1:]...)
			break
		}
		// A word with a space in it is text, even if it starts like a flag.
		name, _, _ := strings.Cut(args[0], "=")
		if name == "-" || !strings.HasPrefix(name, "-") || strings.ContainsAny(name, " \n") {
			rest, args = append(rest, args[0]), args[1:]
			continue
		}
		n := 1
		if known := flags.Lookup(strings.TrimLeft(args[0], "-")); known != nil && known.DefValue != "false" {
			n = min(2, len(args))
		}
		if err := flags.Parse(args[:n]); errors.Is(err, flag.ErrHelp) {
			return nil, err
		} else if err != nil {
			return nil, usageError{err}
		}
		args = args[n:]
	}
	if limit >= 0 && len(rest) > limit {
		return nil, usageError{fmt.Errorf("unexpected argument %q", rest[limit])}
	}
	return rest, nil
}
