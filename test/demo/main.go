// Command demo runs the app on a throw-away profile, with a scripted model in place of a provider.
package main

import (
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"syscall"
	"time"

	"clawx/test/harness"
	"clawx/test/replies"
)

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "demo:", err)
		os.Exit(1)
	}
}

func run() error {
	program, err := harness.Binary()
	if err != nil {
		return err
	}
	home, err := os.MkdirTemp("", "clawx-demo")
	if err != nil {
		return err
	}
	defer os.RemoveAll(home)
	model := harness.NewModel()
	defer model.Close()
	script(model)
	if _, err := harness.SeedConfig(filepath.Join(home, "openclaw"), model.Config()); err != nil {
		return err
	}
	env, err := harness.AppEnv(home)
	if err != nil {
		return err
	}

	fmt.Println("The model is scripted. Try: write a file, run a command, show markdown, show math, fail.")
	fmt.Println("For the command line: export CLAWX_HOME=" + home)
	app := exec.Command(program)
	app.Env, app.Stdout, app.Stderr = append(os.Environ(), env...), os.Stdout, os.Stderr
	if err := app.Start(); err != nil {
		return err
	}
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	go func() { _ = app.Process.Signal(<-signals) }()
	return app.Wait()
}

func script(model *harness.Model) {
	pace := harness.Pace(6, 20*time.Millisecond)
	model.Otherwise(pace, harness.Say(menu))
	model.On("write a file", pace,
		harness.Think("They want a small plan on disk. One Markdown file in the workspace will do."),
		harness.Say("I'll put the plan in your workspace."),
		harness.Call("write", harness.Args{"path": "kyoto.md", "content": "# Kyoto\n\n1. 伏見稲荷大社\n2. 嵐山\n3. 哲学の道\n"}),
		pace, harness.Say(plan))
	model.On("run a command", pace, harness.Say("This needs your approval first."),
		harness.Call("exec", harness.Args{"command": "touch hello.txt"}), harness.Echo())
	model.On("markdown", pace, harness.Say(replies.Reply(3000, 1)))
	model.On("math", pace, harness.Say(math))
	model.On("fail", harness.Fail(400, "The scripted model was told to fail."))
}

const menu = `This is a **scripted** model, so it knows only a few lines. Everything else is real. Say:

- *write a file* for a thought, a tool call and a table
- *run a command* for an approval
- *show markdown* or *show math* for the text engine
- *fail* for a provider's error`

const plan = "Saved as `kyoto.md`. Three days, each starting early to beat the crowds:\n\n" +
	"| Day | Place | Walk |\n|---|---|---:|\n| Friday | Fushimi Inari 伏見稲荷大社 | 4.0 km |\n" +
	"| Saturday | Arashiyama 嵐山 | 6.5 km |\n| Sunday | Philosopher's Path 哲学の道 | 2.0 km |\n\n" +
	"That is **12.5 km** in all, or about $12.5 / 4 \\approx 3$ hours on foot."

const math = `The roots of $ax^2 + bx + c = 0$ are

$$x = \frac{-b \pm \sqrt{b^2 - 4ac}}{2a}$$

and the Gaussian integral is

$$\int_{-\infty}^{\infty} e^{-x^2}\,dx = \sqrt{\pi}$$`
