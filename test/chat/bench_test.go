package chat_test

import (
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"testing"
	"time"

	"github.com/hashicorp/go-hclog"

	"clawx/acp"
	"clawx/acp/bridge"
	"clawx/gateway/proc"
	"clawx/test/harness"
)

// startBridge runs the real `clawx acp` up to its answer to initialize.
func startBridge(b *testing.B, binary string) (client *acp.Client, pid int, stop func()) {
	a := &app{t: b}
	cmd := exec.Command(binary, "acp")
	cmd.Env = append(os.Environ(), bridge.Env(gw.Endpoint)...)
	stdin, err := cmd.StdinPipe()
	a.must(err)
	stdout, err := cmd.StdoutPipe()
	a.must(err)
	child, err := proc.Start(cmd)
	a.must(err)
	client = acp.NewClient(stdout, stdin, &recorder{}, hclog.NewNullLogger())
	a.must(client.Initialize(b.Context(), "bench"))
	return client, child.ID().PID, func() { stdin.Close(); <-child.Done(); <-client.Done() }
}

// reportMemory reports a process's proportional set size, on systems that tell it.
func reportMemory(b *testing.B, pid int, unit string) {
	rollup, _ := os.ReadFile(fmt.Sprintf("/proc/%d/smaps_rollup", pid))
	if found := regexp.MustCompile(`Pss:\s+(\d+)`).FindSubmatch(rollup); found != nil {
		kilobytes, _ := strconv.Atoi(string(found[1]))
		b.ReportMetric(float64(kilobytes)/1024, unit)
	}
}

func BenchmarkBridgeStart(b *testing.B) {
	a := &app{t: b}
	binary, err := harness.Binary()
	a.must(err)
	for b.Loop() {
		_, _, stop := startBridge(b, binary)
		b.StopTimer()
		stop()
		b.StartTimer()
	}
	client, pid, stop := startBridge(b, binary)
	defer stop()
	_, err = client.New(b.Context(), a.newKey(), "")
	a.must(err)
	reportMemory(b, pid, "MB-alone")
	// Most of that is the program's own pages, which a running app shares, as this second copy does.
	_, _, stopOther := startBridge(b, binary)
	defer stopOther()
	reportMemory(b, pid, "MB-shared")
	_, err = client.Load(b.Context(), longChat, "", 0)
	a.must(err)
	time.Sleep(time.Second) // the figure is for a bridge at rest
	reportMemory(b, pid, "MB-shared-after-1000-turns")
}

// BenchmarkOpenLongChat covers the Gateway, the bridge, the client and the reducer.
func BenchmarkOpenLongChat(b *testing.B) {
	a := startApp(b)
	a.newChat()
	for b.Loop() {
		if turns := a.open(longChat).Timeline.Turns; len(turns) != 1000 {
			b.Fatalf("%d turns", len(turns))
		}
		a.Open("")
	}
}
