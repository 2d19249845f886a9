package desktop

import (
	"context"
	"os/exec"
	"strings"
)

const opener = "/usr/bin/open"

// appleScript runs a script that finds its arguments in argv, where they stay text.
func appleScript(ctx context.Context, script string, args ...string) (string, error) {
	args = append([]string{"-e", "on run argv\n" + script + "\nend run", "--"}, args...)
	out, err := exec.CommandContext(ctx, "/usr/bin/osascript", args...).Output()
	return strings.TrimSuffix(string(out), "\n"), err
}

func chooseFolder(ctx context.Context, title string) (string, error) {
	return appleScript(ctx, `try
		activate
		return POSIX path of (choose folder with prompt (item 1 of argv))
	on error number -128
		return ""
	end try`, title)
}

func notify(ctx context.Context, title, body string) error {
	_, err := appleScript(ctx, "display notification (item 2 of argv) with title (item 1 of argv)", title, body)
	return err
}

func hasTray(context.Context) bool { return true }
