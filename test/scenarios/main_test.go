// Package scenarios tells users' stories through the window, on a real Gateway.
package scenarios

import (
	"flag"
	"os"
	"path/filepath"
	"testing"

	"go.uber.org/goleak"

	"clawx/test/driver"
	"clawx/test/harness"
)

func TestMain(m *testing.M) {
	if flag.Parse(); testing.Short() {
		return
	}
	goleak.VerifyTestMain(m, goleak.IgnoreCurrent(),
		goleak.IgnoreAnyFunction("gopkg.in/natefinch/lumberjack%2ev2.(*Logger).millRun"),
		goleak.IgnoreAnyFunction("github.com/dlclark/regexp2/v2.runClock"))
}

func newModel(t *testing.T) *harness.Model {
	model := harness.NewModel()
	t.Cleanup(model.Close)
	return model
}

// step runs the next part of a story, and ends the story if that fails.
func step(t *testing.T, app *driver.App, name string, run func(t *testing.T)) {
	t.Helper()
	passed := t.Run(name, func(t *testing.T) {
		app.T = t
		run(t)
	})
	if app.T = t; !passed {
		t.FailNow()
	}
}

func exists(path ...string) bool {
	_, err := os.Stat(filepath.Join(path...))
	return err == nil
}
