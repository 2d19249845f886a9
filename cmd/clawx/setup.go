package main

import (
	"context"
	"fmt"
	"os"
	"sync"

	"clawx/host/api"
	"clawx/host/runtime"
)

// setup installs the runtime, with a line on standard error for each tenth of the way.
func setup(ctx context.Context, args []string) error {
	if _, err := parse(args, 0, nil); err != nil {
		return err
	}
	var mu sync.Mutex
	last := map[string]string{}
	report := func(name string, c api.Component) {
		var line string
		switch {
		case c.State == api.ComponentReady:
			line = fmt.Sprintf("%s %s is ready: %s", name, c.Version, c.Path)
		case c.State != api.ComponentInstalling:
			return
		case c.Total > 0:
			line = fmt.Sprintf("Installing %s: %d%%", name, c.Done*10/c.Total*10)
		default:
			line = "Installing " + name
		}
		mu.Lock()
		defer mu.Unlock()
		if line != last[name] {
			last[name] = line
			fmt.Fprintln(os.Stderr, line)
		}
	}
	_, err := runtime.Install(ctx, func(node, openClaw api.Component) {
		report("Node.js", node)
		report("OpenClaw", openClaw)
	}, func(string) {})
	return err
}
