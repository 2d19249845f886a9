package pages

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"clawx/config"
	"clawx/host/api"
	"clawx/test/harness"
)

func (u *user) budgetNotices() []string {
	return slices.DeleteFunc(slices.Clone(u.Desktop.Calls()), func(call string) bool { return !strings.Contains(call, "budget") })
}

func (u *user) awaitTasks(want map[string]bool) {
	u.T.Helper()
	u.WaitFor(fmt.Sprint("the tasks to be ", want), func() bool {
		tasks, err := u.Host.Tasks.List(u.T.Context())
		check(u.T, err)
		on := map[string]bool{}
		for _, task := range tasks {
			if _, ours := want[task.Name]; ours {
				on[task.Name] = task.Enabled
			}
		}
		return maps.Equal(on, want)
	})
}

// awaitSpent waits for a count of the month that is over a number, and returns it.
func (u *user) awaitSpent(over float64) (spent float64) {
	u.T.Helper()
	u.WaitFor("the count", func() bool {
		meters := u.Host.Budgets.Status().Meters
		spent = meters[len(meters)-1].Spent
		return meters[len(meters)-1].Counted && spent > over
	})
	return spent
}

// priceModels makes each response of the scripted model cost ten cents.
func (u *user) priceModels() {
	was, err := u.Host.Settings.RawConfig(u.T.Context())
	check(u.T, err)
	var doc config.Doc
	check(u.T, json.Unmarshal([]byte(was), &doc))
	for name := range doc.Object("models", "providers") {
		for _, model := range doc.Objects("models", "providers", name, "models") {
			model.Set(map[string]float64{"input": .1 * 1e6 / harness.InputTokens, "output": 0, "cacheRead": 0, "cacheWrite": 0}, "cost")
		}
	}
	now, err := json.Marshal(doc)
	check(u.T, err)
	check(u.T, u.Host.Settings.SaveRawConfig(u.T.Context(), was, string(now)))
}

func (u *user) budgets(t *testing.T) {
	u.priceModels()
	for name, on := range map[string]bool{"Digest": true, "Dormant": false} {
		check(t, u.Host.Tasks.Save(t.Context(), "", api.TaskForm{}, api.TaskForm{
			Name: name, Prompt: "Report.", AgentID: "main", Enabled: on, Schedule: api.Schedule{Kind: api.Expression, Expr: "0 0 29 2 *", Zone: "UTC"},
		}))
	}
	u.open("models", "Budgets")
	u.Click("Set budgets")
	u.See("not a hard cap")
	u.Fill("Monthly budget", "lots")
	u.Click("Save")
	u.See("Enter an amount above zero")
	u.Fill("Monthly budget", "１００M")
	u.Click("Tokens")
	u.Click("Pause scheduled tasks at 100%")
	u.Screenshot("budget-form")
	u.submit("Save")
	u.See("This month", "of 100,000,000 tokens")

	u.open("agent:main:spending", "<Message")
	before := u.awaitSpent(-1)
	u.ask("A first expense", "first expense")
	u.See("$0.10")
	u.awaitSpent(before + harness.InputTokens)

	form := u.Host.Budgets.Status().Form
	form.Month = api.TypedLimit{Amount: "$1,000"}
	check(t, u.Host.Budgets.Save(t.Context(), form))
	// One more turn uses this up, and the spending so far is over 80% of it.
	spent := u.awaitSpent(.09)
	form.Month.Amount = fmt.Sprintf("%.2f", spent+.02)
	check(t, u.Host.Budgets.Save(t.Context(), form))
	u.WaitFor("the warning", func() bool { return len(u.budgetNotices()) > 0 })
	u.awaitTasks(map[string]bool{"Digest": true, "Dormant": false})
	u.ask("A second expense", "second expense")
	u.See("$0.20")
	u.awaitTasks(map[string]bool{"Digest": false, "Dormant": false})
	u.open("models", "The budget has paused", "This month")
	u.Screenshot("budget")

	u.open("cron", "The budget has paused")
	u.Click("Resume")
	u.SeeNo("[Resume]")
	// What a task spends counts too.
	tasks, err := u.Host.Tasks.List(t.Context())
	check(t, err)
	check(t, u.Host.Tasks.Run(t.Context(), tasks[slices.IndexFunc(tasks, func(task api.Task) bool { return task.Name == "Digest" })].ID))
	u.awaitSpent(spent + .15)
	u.awaitTasks(map[string]bool{"Digest": true, "Dormant": false})
	if told := u.budgetNotices(); len(told) != 2 || !strings.HasPrefix(told[0], "notify 80% of this month's") || !strings.Contains(told[1], "is used up") {
		t.Errorf("the notifications were %q", told)
	}
	check(t, u.Host.Budgets.Save(t.Context(), api.BudgetForm{}))
}
