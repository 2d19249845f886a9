package scenarios

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"fyne.io/fyne/v2"

	"clawx/test/driver"
	"clawx/test/harness"
)

func TestANewUserGoesFromNothingToAConversationThatLasts(t *testing.T) {
	const key, newKey = "sk-first-0123456789", "sk-second-0123456789"
	model, home, project := newModel(t), driver.NewProfile(t), t.TempDir()
	t.Setenv("CLAWX_SECRET_STORE", "file")
	model.RequireKey(key)
	app := driver.Start(t, home)
	app.Resize(1280, 1600)

	step(t, app, "the wizard says what is wrong, and takes what is right", func(t *testing.T) {
		app.See("Welcome to ClawX", "Node.js", "OpenClaw", "Gateway")
		app.Click("日本語")
		app.See("ClawX へようこそ")
		app.Click("English")
		app.Click("Next")
		app.Click("Custom")
		app.Click("Next")
		app.See("<Base URL: >", "Fill in this field.")
		app.Fill("Base URL", " "+model.URL()+"/chat/completions/ ")
		app.Fill("API key", "sk-wrong-0123456789")
		if got := app.Value("Base URL"); got != model.URL() {
			t.Errorf("the URL became %q", got)
		}
		app.Fill("Model", harness.ModelID)
		app.Press(fyne.KeyReturn)
		app.See("The provider refused this key")
		app.Fill("API key", key+" ")
		app.Fill("Model", "")
		app.Click("List models")
		app.Click(harness.ModelID)
		app.Fill("Name", "研究室")
		app.Click("Next")
		app.See("You're all set", "研究室", harness.ModelID)
		app.Click("Start chatting")
		app.See("What can I do for you?")
	})

	step(t, app, "a folder that holds the app's own files is refused", func(*testing.T) {
		app.Click("Choose a workspace")
		app.Click("Choose another folder")
		app.Fill("Folder", home)
		app.Click("Use this folder")
		app.See("could change ClawX's own files")
		app.Fill("Folder", project)
		app.Click("Use this folder")
		app.See("What can I do for you?", filepath.Base(project))
	})

	step(t, app, "a thought, text, a tool and text stream in order", func(t *testing.T) {
		gate := harness.NewGate()
		model.On("take a note", harness.Think("A note is wanted."), harness.Say("I will write it."),
			harness.Call("write", harness.Args{"path": "メモ.txt", "content": "alpha\n"}),
			harness.Pace(4, 20*time.Millisecond), harness.Say("It is written, "), harness.Hold(gate), harness.Say("**all** of it."))
		app.Send("Take a note")
		app.See("A note is wanted.", "I will write it.", "write: メモ.txt", "It is written", "sec elapsed", "[Stop]")
		gate.Open()
		app.See("It is written, all of it.", "Took")
		if content, err := os.ReadFile(filepath.Join(project, "メモ.txt")); string(content) != "alpha\n" {
			t.Errorf("the workspace has %q, %v", content, err)
		}
	})

	step(t, app, "one command is denied and another allowed", func(t *testing.T) {
		for _, answer := range []string{"Deny", "Allow once"} {
			name := strings.Fields(answer)[0]
			model.On("touch "+name, harness.Call("exec", harness.Args{"command": "touch " + name}), harness.Say("Over with "+name))
			app.Shell.Away = true
			app.Send("touch " + name)
			app.See("Run this command?", "touch "+name, project, "["+answer+"]")
			if exists(project, name) {
				t.Fatal("the command ran before the answer")
			}
			app.Click(answer)
			app.See("Over with " + name)
			app.AwaitReplies()
			app.WaitFor("both notifications", func() bool {
				calls := app.Desktop.Calls()
				return slices.Contains(calls, "notify Waiting for you: Take a note: touch "+name) && slices.Contains(calls, "notify Take a note: Over with "+name)
			})
		}
		app.Shell.Away = false
		if exists(project, "Deny") || !exists(project, "Allow") {
			t.Errorf("denied ran: %v, allowed ran: %v", exists(project, "Deny"), exists(project, "Allow"))
		}
	})

	step(t, app, "quitting asks while a reply runs, and Stop ends it", func(t *testing.T) {
		model.On("go on forever", harness.Pace(4, 20*time.Millisecond), harness.Say("Once upon a time"), harness.Hold(harness.NewGate()))
		app.Send("Go on forever")
		app.See("Once upon a time")
		app.Shortcut(fyne.KeyQ)
		app.See("Quitting stops the reply")
		if app.Click("Cancel"); app.Shell.QuitAsked {
			t.Error("the app quit")
		}
		app.Click("Stop")
		app.See("Once upon a time", "Stopped")
		app.AwaitReplies()
	})

	step(t, app, "a new key is used without a restart", func(t *testing.T) {
		pid := app.Host.Runtime.Status().Gateway.PID
		model.RequireKey(newKey)
		app.Click("Models")
		app.Click("研究室")
		app.Fill("API key", newKey)
		app.Click("Save")
		app.See("研究室 is saved.")
		app.Shortcut(fyne.Key1)
		app.Send("Which key?")
		app.See("Which key?", harness.DefaultReply)
		app.AwaitReplies()
		if got, now := model.Requests("Which key?")[0].Key, app.Host.Runtime.Status().Gateway.PID; got != newKey || now != pid {
			t.Errorf("the model got %q from pid %d, want %q from %d", got, now, newKey, pid)
		}
	})

	app.Fill("Message", "下書き, not sent")
	app.Quit()
	config := filepath.Join(home, "openclaw", "openclaw.json")
	good, _ := os.ReadFile(config)
	if err := os.WriteFile(config, fmt.Appendf(nil, `{"colour": "red",%s`, good[1:]), 0o600); err != nil {
		t.Fatal(err)
	}
	app = driver.Start(t, home)
	app.Resize(1280, 1600)

	step(t, app, "the list and the draft are there before the Gateway is", func(t *testing.T) {
		if !app.Shows("[Take a note]", "<Message: 下書き, not sent>") || app.Host.Runtime.Status().Gateway.Ready {
			t.Errorf("the first frame shows:\n%s", app.Screen())
		}
	})
	step(t, app, "a broken config names its key and is restored with one click", func(*testing.T) {
		app.See("does not accept the config", "colour")
		app.Click("Restore last good config")
		app.See("Gateway ready")
	})
	step(t, app, "the conversation is as it was, with its tool cards", func(*testing.T) {
		app.See("Take a note", "A note is wanted.", "I will write it.", "Completed", "write: メモ.txt", "It is written, all of it.",
			"Failed", "exec: touch Deny", "Completed", "exec: touch Allow", "Once upon a time", "Stopped", "Which key?")
	})
	step(t, app, "the history shows the edit as a diff", func(*testing.T) {
		app.Click("Settings")
		app.See("Config history", "[Restored]", "[Changed outside ClawX]")
		app.Click("Restored")
		app.See(`- {"colour": "red",`)
	})
}
