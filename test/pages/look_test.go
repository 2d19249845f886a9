//go:build long && unix

package pages

import (
	"fmt"
	"slices"
	"syscall"
	"testing"

	"fyne.io/fyne/v2"

	"clawx/host"
	"clawx/host/api"
	"clawx/test/harness"
	"clawx/ui/i18n"
	"clawx/ui/kit"
	"clawx/ui/loop"
	w "clawx/ui/widgets"
)

// tabTo presses Tab until the control with a name has the focus, and then Enter.
func (u *user) tabTo(name string) {
	u.T.Helper()
	for range 200 {
		u.Press(fyne.KeyTab)
		if control, ok := w.Focused().(*w.Pressable); ok && control.Name == name {
			u.Press(fyne.KeyReturn)
			u.WaitFor("the end of the work", loop.Idle)
			return
		}
	}
	u.T.Errorf("Tab never reaches %q:\n%s", name, u.Screen())
}

// inspect fails if a control is cut off at the side, and takes a screenshot.
func (u *user) inspect(name string) {
	u.T.Helper()
	u.WaitFor("the page's data", loop.Idle)
	if cut := u.CutOff(); len(cut) > 0 {
		u.T.Errorf("%s cuts off %q", name, cut)
	}
	u.Screenshot("look-" + name)
}

// Set CLAWX_SCREENSHOTS to look at the result.
func TestEveryPageInTheSmallestWindowByKeyboard(t *testing.T) {
	telegram := harness.NewTelegram()
	defer telegram.Close()
	u := start(t, fmt.Sprintf(`{"channels":{"telegram":{"apiRoot":%q,"botToken":%q,"dmPolicy":"pairing"}}}`, telegram.URL, harness.TelegramToken))
	u.Resize(960, 600)
	u.open(api.PageSettings)
	u.Click("Developer mode")
	const imagesPage = "images"
	// dialogs has, for each page, the keys of the controls that open one.
	dialogs := map[string][]string{
		api.PageModels:   {"models.add", "mock", "budget.set"},
		api.PageAgents:   {"agents.add", "main"},
		api.PageChannels: {"channels.addAccount", "Discord"},
		api.PageSkills:   {"skills.find", "1password"},
		api.PageTasks:    {"tasks.add", "tasks.runs"},
		api.PageMCP:      {"mcp.add"},
		imagesPage:       {"images.set"},
		api.PageSettings: {"approval.full", "proxy.change", "runtime.showLog", "gateway.changePort", "attach.title", "config.cause.seed", "developer.editRaw"},
	}
	visit := func(state, look string) {
		for _, page := range append(slices.Clone(host.Pages), imagesPage) {
			if page == imagesPage {
				u.Click(i18n.T("images.title"))
			} else {
				u.open(page)
			}
			u.inspect(state + "-" + look + "-" + page)
			if state != "up" {
				continue
			}
			for screen := range map[string]int{api.PageModels: 1, api.PageSettings: 5}[page] {
				u.Scroll(fyne.KeyPageDown)
				u.inspect(fmt.Sprint(state, "-", look, "-", page, screen+2))
			}
			for _, key := range dialogs[page] {
				if u.tabTo(kit.Known(key, key)); !w.Modal() {
					t.Errorf("%s opened nothing", key)
				}
				u.inspect("dialog-" + look + "-" + key)
				u.Press(fyne.KeyEscape)
			}
		}
	}
	tour := func(state string) {
		for _, language := range i18n.Languages {
			for _, theme := range []string{"light", "dark"} {
				u.open(api.PageSettings, "[English]")
				u.Click(i18n.T("settings." + theme))
				u.Click(language.Name)
				visit(state, language.Code+"-"+theme)
			}
		}
	}

	u.WaitFor("the process", func() bool { return u.Host.Runtime.Status().Gateway.PID != 0 })
	pid := u.Host.Runtime.Status().Gateway.PID
	check(t, syscall.Kill(pid, syscall.SIGSTOP))
	tour("booting")
	check(t, syscall.Kill(pid, syscall.SIGCONT))
	u.awaitGateway()
	check(t, u.Host.Tasks.Save(t.Context(), "", api.TaskForm{}, api.TaskForm{
		Name: "朝のまとめ", Prompt: "Summarise the news.", AgentID: "main", Enabled: true, Schedule: api.Schedule{Kind: api.Weekly, Time: "7:15", Zone: "Asia/Tokyo"},
	}))
	tour("up")
	u.Host.Gateways.Stop()
	u.WaitFor("the stop", func() bool { return u.Host.Runtime.Status().Gateway.State == api.GatewayStopped })
	tour("stopped")
}
