package proc

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"go.uber.org/goleak"
)

func TestMain(m *testing.M) {
	if os.Getenv("PROC_TEST_PARENT") != "" {
		child, err := Start(sleeper())
		if err != nil {
			os.Exit(1)
		}
		fmt.Println("started")
		_ = child.Wait()
		return
	}
	goleak.VerifyTestMain(m)
}

// startAndHear starts cmd and waits for its first line.
func startAndHear(t *testing.T, cmd *exec.Cmd) *Child {
	read, write, _ := os.Pipe()
	defer read.Close()
	cmd.Stdout = write
	child, err := Start(cmd)
	write.Close()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { child.Stop(0) })
	if _, err := bufio.NewReader(read).ReadString('\n'); err != nil {
		t.Fatal(err)
	}
	return child
}

func wantGone(t *testing.T, tree []ID, atLeast int) {
	t.Helper()
	awaitExit(tree, time.Minute)
	if len(tree) < atLeast || slices.ContainsFunc(tree, ID.Alive) {
		t.Errorf("of %v, want at least %d and all gone", tree, atLeast)
	}
}

func TestChildDiesWithAParentThatIsKilled(t *testing.T) {
	cmd := exec.Command(os.Args[0])
	cmd.Env = append(os.Environ(), "PROC_TEST_PARENT=1")
	parent := startAndHear(t, cmd)
	tree := parent.ID().Tree()
	kill(parent.ID().PID)
	wantGone(t, tree, 2)
}

func TestRunEndsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cmd := sleeper()
	cmd.Stdout = NewOutput(0, func(string) { cancel() })
	if err := Run(ctx, cmd); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestOutputIsTheSameHoweverItIsSplit(t *testing.T) {
	const text = "one\r\n\n二番目 \nthree\nunfinished"
	random := rand.New(rand.NewPCG(1, 2))
	for range 100 {
		var all []string
		output := NewOutput(2, func(line string) { all = append(all, line) })
		for rest := text; rest != ""; {
			n := 1 + random.IntN(len(rest))
			fmt.Fprint(output, rest[:n])
			rest = rest[n:]
		}
		if kept := output.Lines(); strings.Join(all, "|") != "one|二番目|three|unfinished" || !slices.Equal(kept, all[2:]) {
			t.Fatalf("passed on %q and kept %q", all, kept)
		}
	}
}
