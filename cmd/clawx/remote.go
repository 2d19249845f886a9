package main

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"unicode"

	"golang.org/x/term"
	textunicode "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"clawx/host"
	"clawx/host/local"
)

// maxMessage is the most text that one prompt may have.
const maxMessage = 2 << 20

// withApp parses a command's arguments and passes them, with the running app, to do.
func withApp(args []string, limit int, define func(*flag.FlagSet), do func(app local.Client, rest []string) error) error {
	rest, err := parse(args, limit, define)
	if err != nil {
		return err
	}
	home, err := host.Home()
	if err != nil {
		return err
	}
	return do(local.Client{Home: home}, rest)
}

func ask(ctx context.Context, args []string) error {
	var message local.Message
	define := func(f *flag.FlagSet) {
		f.StringVar(&message.Key, "chat", "", "")
		f.Func("attach", "", func(path string) error {
			path, err := filepath.Abs(path)
			message.Files = append(message.Files, path)
			return err
		})
	}
	return withApp(args, -1, define, func(app local.Client, words []string) error {
		text := strings.Join(words, " ")
		if text == "-" {
			decoded := transform.NewReader(os.Stdin, textunicode.BOMOverride(textunicode.UTF8.NewDecoder()))
			input, err := io.ReadAll(io.LimitReader(decoded, maxMessage+1))
			if err != nil {
				return err
			}
			text = string(input)
		}
		switch {
		case strings.TrimSpace(text) == "" && len(message.Files) == 0:
			return usageError{errors.New("ask needs a message")}
		case len(text) > maxMessage:
			return fmt.Errorf("the message is over %d MB", maxMessage>>20)
		}
		message.Text = text
		return app.Ask(ctx, message, func(out local.Output) {
			fmt.Print(printable(os.Stdout, out.Text))
			if out.Note != "" {
				fmt.Fprintln(os.Stderr, "clawx:", printable(os.Stderr, out.Note))
			}
		})
	})
}

// printable keeps a model's text from steering the terminal, if that is where to goes.
func printable(to *os.File, text string) string {
	if !term.IsTerminal(int(to.Fd())) {
		return text
	}
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return -1
		}
		return r
	}, text)
}

func open(ctx context.Context, args []string) error {
	return withApp(args, 1, nil, func(app local.Client, target []string) error {
		if len(target) == 0 {
			return usageError{errors.New("open needs a page or a chat's key")}
		}
		return app.Show(ctx, target[0])
	})
}

func status(ctx context.Context, args []string) error {
	var asJSON bool
	return withApp(args, 0, func(f *flag.FlagSet) { f.BoolVar(&asJSON, "json", false, "") }, func(app local.Client, _ []string) error {
		s, err := app.Status(ctx)
		if err != nil {
			return err
		}
		if asJSON {
			return json.NewEncoder(os.Stdout).Encode(s)
		}
		g := s.Gateway
		fmt.Printf("app      pid %d\ngateway  %s, ready: %t, pid %d, port %d\nbridge   pid %d\n", s.PID, g.State, g.Ready, g.PID, g.Port, s.Bridge.PID)
		if g.Error != "" {
			fmt.Println("error   ", printable(os.Stdout, g.Error))
		}
		return nil
	})
}

func quit(ctx context.Context, args []string) error {
	return withApp(args, 0, nil, func(app local.Client, _ []string) error { return app.Quit(ctx) })
}
