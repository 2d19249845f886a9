package pages

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"fyne.io/fyne/v2"

	"clawx/host/api"
	"clawx/test/harness"
	"clawx/ui/i18n"
)

const providerKey = "sk-typed-into-the-form-0123456789"

// usage follows the one turn of addAgent.
func (u *user) usage(t *testing.T) {
	u.open("models", "Usage", "Total tokens", i18n.Number(harness.InputTokens+harness.OutputTokens),
		"Input", i18n.Number(harness.InputTokens), "Output", i18n.Number(harness.OutputTokens), "No price")
	u.Click("By day")
	u.Click("By model")
	u.See("By day", "mock/"+harness.OtherModelID, i18n.Number(harness.InputTokens+harness.OutputTokens))
	u.Scroll(fyne.KeyEnd)
	u.See("Export CSV", harness.OtherModelID, researcher)
	u.Screenshot("usage")
	report, err := u.Host.Usage.Report(t.Context(), "30d")
	if check(t, err); report.Total.Total != harness.InputTokens+harness.OutputTokens {
		t.Errorf("the total lags: %+v", report.Total)
	}
	if len(report.ByDay) == 0 || report.ByDay[len(report.ByDay)-1].Total+report.ByDay[0].Total < report.Total.Total {
		t.Errorf("the days are %+v", report.ByDay)
	}
}

func (u *user) addProvider(name, address, protocol string) {
	u.T.Helper()
	u.open("models", "Add provider")
	u.Click("Add provider")
	u.Click("Custom")
	u.Fill("Base URL", address)
	u.Fill("API key", providerKey)
	u.Fill("Model", harness.ModelID)
	u.Fill("Name", name)
	u.choose("Protocol", protocol)
	u.submit("Save")
	u.makeDefault(name)
}

func (u *user) makeDefault(name string) {
	u.T.Helper()
	u.open("models", "Add provider", "["+name+"]")
	u.Hover(name)
	u.Click("Make default")
	u.See(name + "\nDefault")
}

// chatAnew asks in a new chat of the default agent.
func (u *user) chatAnew(phrase string) harness.Request {
	u.T.Helper()
	u.open("agent:main:"+strings.ReplaceAll(phrase, " ", "-"), "<Message")
	return u.ask(phrase, phrase)
}

func (u *user) providers(t *testing.T) {
	for i, c := range [][2]string{{"Anthropic Messages", harness.Anthropic}, {"OpenAI Responses", harness.Responses}, {"OpenAI Chat Completions", harness.Completions}} {
		u.addProvider(fmt.Sprint("Lab ", i), u.model.URL(), c[0])
		if request := u.chatAnew(fmt.Sprint("protocol ", i)); request.Protocol != c[1] || request.Key != providerKey {
			t.Errorf("%s was asked over %s with the key %s", c[0], request.Protocol, request.Key)
		}
	}

	// A second server takes Lab 2 over, and then stops knowing its key.
	moved := harness.NewModel()
	defer moved.Close()
	u.open("models", "Add provider", "[Lab 2]")
	u.ClickFirst("Lab 2")
	u.save()
	u.ClickFirst("Lab 2")
	u.Fill("Base URL", moved.URL())
	u.Fill("Other models", harness.OtherModelID)
	u.choose("From an account", "Lab 0")
	u.Screenshot("provider-edit")
	u.save(".baseUrl", ".models", "defaults.model.fallbacks")
	u.See("Lab 2", "then Lab 0/")
	u.Screenshot("models")
	moved.RequireKey("another")
	if request := u.chatAnew("fall back"); request.Protocol != harness.Anthropic || len(moved.Requests("fall back")) == 0 {
		t.Errorf("the fallback was asked over %s, after %d tries of the first", request.Protocol, len(moved.Requests("fall back")))
	}
	accounts, err := u.Host.Providers.Accounts(t.Context())
	if check(t, err); !slices.Equal(accounts[0].Models, []string{harness.ModelID, harness.OtherModelID}) {
		t.Errorf("Lab 2 has the models %v", accounts[0].Models)
	}

	u.makeDefault(harness.Provider)
	if _, fallbacks := u.config().Model("agents", "defaults", "model"); len(fallbacks) > 0 {
		t.Errorf("the new default kept the fallbacks %v", fallbacks)
	}
	u.Hover("Lab 0")
	u.Click("Delete")
	u.submit("Delete")
	u.SeeNo("then Lab 0/")
	if accounts, _ = u.Host.Providers.Accounts(t.Context()); slices.ContainsFunc(accounts, func(a api.Account) bool { return a.Name == "Lab 0" }) {
		t.Error("Lab 0 is still there")
	}
}

// signIn goes as far as OpenRouter's login goes with no request to it: up to pasting the redirect.
func (u *user) signIn(*testing.T) {
	for range 2 { // a cancelled login must not block the next
		u.open("models", "Sign in")
		u.Click("Sign in")
		u.Fill("Search", "openrouter")
		u.Press(fyne.KeyReturn)
		u.WaitFor("the question for the redirect", func() bool {
			if !u.Shows("<Your answer") && u.Shows("[Continue]") {
				u.Click("Continue")
			}
			return u.Shows("<Your answer")
		})
		u.Click("Open login page")
		u.Screenshot("sign-in")
		u.WaitFor("the browser", func() bool { return strings.Contains(fmt.Sprint(u.Desktop.Calls()), "open https://openrouter.ai/auth") })
		u.Click("Cancel")
	}
}
