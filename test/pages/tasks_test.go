package pages

import (
	"strings"
	"testing"
	"time"

	"fyne.io/fyne/v2"

	"clawx/host/api"
	"clawx/test/harness"
)

func (u *user) onlyTask() api.Task {
	u.T.Helper()
	tasks, err := u.Host.Tasks.List(u.T.Context())
	check(u.T, err)
	return tasks[0]
}

func (u *user) tasks(t *testing.T) {
	u.model.On("brief me", harness.Say(strings.Repeat("All is well. ", 200)+"The end."))
	u.Shortcut(fyne.Key5)
	u.See("Nothing is scheduled", "Built in")
	u.Click("New task")
	u.Fill("Name", "朝のまとめ")
	u.Fill("Prompt", "brief me")
	u.choose("Schedule", "Every week")
	u.Fill("Time", "７：１５")
	u.Fill("Time zone", "Tokyo")
	u.Click("Save")
	u.See("Enter a time zone")
	u.Fill("Time zone", "Asia/Tokyo")
	u.choose("Deliver to", "telegram")
	u.Click("Save")
	u.See("Recipient", "Fill in this field")
	u.Click("List recipients")
	u.SeeNo("[Save]")
	u.Press(fyne.KeyReturn)
	u.See("<Recipient", "4242")
	u.Screenshot("task-new")
	u.submit("Save")
	u.See("朝のまとめ", "Every Monday at 07:15")
	if next := u.onlyTask().Next.UTC(); next.Weekday() != time.Sunday || next.Format("15:04") != "22:15" {
		t.Errorf("the Gateway will run it at %v", next)
	}

	u.Click("Run now")
	u.patiently("the run", func() bool { return u.Shows("Succeeded") && u.telegram.Got("The end.") })
	u.Screenshot("tasks")
	u.ClickFirst("Past runs")
	u.Click("Succeeded")
	u.See("All is well. The end.")
	u.Screenshot("task-output")
	u.Press(fyne.KeyEscape, fyne.KeyEscape)

	u.Click("Enable 朝のまとめ")
	u.WaitFor("the pause", func() bool { return !u.Shows("Next: ") })
	before := u.onlyTask()
	u.ClickFirst("朝のまとめ")
	u.See("Every week", "Monday", "<Time: 07:15>", "<Time zone: Asia/Tokyo>")
	u.Fill("Prompt", "tidy up")
	u.choose("Deliver to", "In the app only")
	u.save()
	if before.Prompt, before.Sender, before.To = "tidy up", (api.Sender{}), ""; u.onlyTask().TaskForm != before.TaskForm {
		t.Errorf("the edit made %+v of %+v", u.onlyTask().TaskForm, before.TaskForm)
	}

	u.model.On("tidy up", harness.Call("exec", harness.Args{"command": "touch tidy"}), harness.Say("Could not."))
	u.runAndDeny()
	u.patiently("the second run", func() bool { return u.onlyTask().Last.Time.After(before.Last.Time) && !u.onlyTask().Running })
	u.See("A command was denied")
	u.ClickFirst("Past runs")
	u.Click("A command was denied")
	u.See("because it was not approved", "touch tidy", "Could not.")
	u.Press(fyne.KeyEscape, fyne.KeyEscape)

	u.Click("Delete")
	u.submit("Delete")
	u.See("Nothing is scheduled")
}

// runAndDeny runs the task, and denies the command that it asks for.
func (u *user) runAndDeny() {
	u.T.Helper()
	asked := make(chan api.PermissionRequested, 1)
	defer u.Host.Events.Subscribe(func(event api.Event) {
		if request, ok := event.(api.PermissionRequested); ok && len(asked) == 0 {
			asked <- request
		}
	})()
	u.Click("Run now")
	u.WaitFor("the request", func() bool { return len(asked) > 0 })
	u.open((<-asked).Key, "[Deny]")
	u.Click("Deny")
	u.Shortcut(fyne.Key5)
}
