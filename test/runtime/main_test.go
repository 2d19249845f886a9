//go:build linux

// Package runtime_test runs the runtime and provider services on the real Gateway, with a real
// keychain on a bus of its own.
package runtime_test

import (
	"bufio"
	"context"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"go.uber.org/goleak"

	"clawx/gateway/install"
	"clawx/gateway/proc"
	"clawx/host/local"
	"clawx/test/harness"
)

// sandbox holds the home folder, the temporary folder and every profile of these tests.
var sandbox string

var keyring *proc.Child

func TestMain(m *testing.M) {
	// The Gateway runs this binary as its resolver.
	if len(os.Args) == 4 && os.Args[1] == "secret" {
		exitOn(local.ResolveSecrets(os.Args[3], os.Stdin, os.Stdout))
		syscall.Exit(0) // past the race detector, which would linger for a second
	}
	if flag.Parse(); testing.Short() {
		return
	}
	leave, err := enterSandbox()
	exitOn(err)
	code := m.Run()
	leave()
	if self, _ := proc.Identify(os.Getpid()); code == 0 {
		// The log library keeps one goroutine for good.
		exitOn(goleak.Find(goleak.IgnoreTopFunction("gopkg.in/natefinch/lumberjack%2ev2.(*Logger).millRun")))
		if left := self.Tree()[1:]; len(left) > 0 {
			exitOn(fmt.Errorf("processes left behind: %v", left))
		}
	}
	os.Exit(code)
}

func exitOn(err error) {
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func enterSandbox() (leave func(), err error) {
	if _, err := harness.Runtime(); err != nil {
		return nil, err
	}
	runtimeDir, _ := install.DefaultDir()
	if sandbox, err = os.MkdirTemp("", "clawx-rt-"); err != nil {
		return nil, err
	}
	for _, name := range []string{"CLAWX_SECRET_STORE", "CLAWX_GATEWAY_URL", "XDG_DATA_HOME", "XDG_CONFIG_HOME", "DISPLAY"} {
		os.Unsetenv(name)
	}
	for name, value := range map[string]string{
		"CLAWX_RUNTIME": runtimeDir, "HOME": sandbox, "TMPDIR": sandbox, "XDG_RUNTIME_DIR": sandbox, "SHELL": "/bin/sh", "DO_NOT_TRACK": "1",
		"GORACE":                   "atexit_sleep_ms=0",
		"DBUS_SESSION_BUS_ADDRESS": "unix:path=" + filepath.Join(sandbox, "bus"),
		"SSL_CERT_FILE":            filepath.Join(sandbox, "roots.pem"),
		// An agent's commands must not see these.
		"OPENCLAW_GATEWAY_TOKEN": "inherited-token", "OPENAI_API_KEY": "inherited-key",
	} {
		os.Setenv(name, value)
	}
	if err := trustTestCertificate(os.Getenv("SSL_CERT_FILE")); err != nil {
		return nil, err
	}
	stop, err := startKeychain()
	return func() {
		stop()
		os.RemoveAll(sandbox)
	}, err
}

// busConfig allows everything and starts nothing on demand.
const busConfig = `<busconfig><type>session</type><listen>%s</listen>
<policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy></busconfig>`

func startKeychain() (stop func(), err error) {
	config := filepath.Join(sandbox, "bus.conf")
	if err := os.WriteFile(config, fmt.Appendf(nil, busConfig, os.Getenv("DBUS_SESSION_BUS_ADDRESS")), 0o600); err != nil {
		return nil, err
	}
	cmd := exec.Command("dbus-daemon", "--nofork", "--print-address", "--config-file", config)
	printed, _ := cmd.StdoutPipe()
	bus, err := proc.Start(cmd)
	if err != nil {
		return nil, err
	}
	if _, err := bufio.NewReader(printed).ReadString('\n'); err != nil {
		return nil, fmt.Errorf("dbus-daemon: %w", err)
	}

	cmd = exec.Command("gnome-keyring-daemon", "--foreground", "--unlock", "--components=secrets")
	cmd.Stdin = strings.NewReader("a password")
	if keyring, err = proc.Start(cmd); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	for ctx.Err() == nil {
		answer, _ := exec.Command("dbus-send", "--session", "--print-reply", "--dest=org.freedesktop.secrets",
			"/org/freedesktop/secrets", "org.freedesktop.Secret.Service.ReadAlias", "string:default").Output()
		if strings.Contains(string(answer), "/collection/") {
			break
		}
		<-time.After(pollInterval)
	}
	return func() {
		keyring.Stop(time.Second)
		bus.Stop(time.Second)
	}, ctx.Err()
}
