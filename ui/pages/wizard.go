package pages

import (
	"context"
	"slices"
	"strconv"

	"fyne.io/fyne/v2"

	"clawx/host/api"
	"clawx/ui/i18n"
	"clawx/ui/kit"
	"clawx/ui/loop"
	"clawx/ui/theme"
	w "clawx/ui/widgets"
)

const (
	stepWelcome = iota
	stepProvider
	stepDone
)

// WizardState is what the wizard keeps when it is built anew.
type WizardState struct {
	step   int
	values api.ProviderForm
	// account is the default one, once there is one.
	account api.Account
	// showing is the newest wizard, which takes the answers that an older one was waiting for.
	showing *Wizard
}

// Wizard takes a new user from nothing to a model that answers.
type Wizard struct {
	*w.Box
	host       api.Host
	state      *WizardState
	offers     func() (found, restore fyne.CanvasObject)
	onLanguage func(code string)
	onFinish   func()
	// follow updates the present step for a new status.
	follow func(api.RuntimeStatus)
}

// NewWizard returns the wizard. offers builds the ways to bring a profile along, and onFinish follows
// both Skip and the last step.
func NewWizard(host api.Host, state *WizardState, offers func() (found, restore fyne.CanvasObject), onLanguage func(code string), onFinish func()) *Wizard {
	z := &Wizard{Box: w.Column(18).Across(w.Center).Along(w.Center).Pad(24, 16), host: host, state: state, offers: offers, onLanguage: onLanguage, onFinish: onFinish}
	z.Fill(theme.Colors().Sidebar, 0)
	state.showing = z
	z.show(state.step)
	return z
}

// Handle implements Page.
func (z *Wizard) Handle(event api.Event) {
	if changed, ok := event.(api.RuntimeChanged); ok {
		z.follow(changed.Status)
	}
}

func (z *Wizard) show(step int) {
	if z.state.step = step; z.state.showing != z {
		z.state.showing.show(step)
		return
	}
	buttons := w.Row(8).Pad(32, 0)
	if step > stepWelcome {
		buttons.Add(w.Button(i18n.T("wizard.back"), w.Outlined, func() { z.show(step - 1) }))
	}
	body := []func(*w.Box) *w.Box{z.welcome, z.provider, z.done}[step](buttons)
	card := w.Column(16, w.Shrink(w.NewScroll(body.Pad(32, 4))), buttons).Pad(0, 26).Cap(660)
	z.Set(stepIndicator(step), w.Shrink(w.Raise(card, 24, 0)))
}

func heading(title, sentence string) *w.Box {
	c := theme.Colors()
	return w.Column(4, w.Wrapped(title, w.Serif(30, c.Text)), w.Wrapped(sentence, w.Body(c.Muted)))
}

func (z *Wizard) skip() fyne.CanvasObject {
	return w.Button(i18n.T("wizard.skip"), w.Quiet, z.onFinish)
}

func (z *Wizard) welcome(buttons *w.Box) *w.Box {
	c := theme.Colors()
	next := w.Button(i18n.T("wizard.next"), w.Primary, z.leaveWelcome)
	found, restore := z.offers()
	buttons.Add(restore, w.Spacer(), z.skip(), next)

	panel, choices := newComponents(z.host), w.Row(8).Across(w.Stretch)
	choose := func(attached bool) {
		own := kit.OptionCard(w.Icon("cpu", 18, c.Text), i18n.T("wizard.own"), i18n.T("wizard.ownDetail"), !attached, func() {
			if attached {
				w.Try(func(ctx context.Context) error { return z.host.Gateways.Use(ctx, "") })
			}
		})
		other := kit.OptionCard(w.Icon("plug", 18, c.Text), i18n.T("attach.title"), i18n.T("wizard.attachDetail"), attached, func() {
			var tried api.GatewayProfile
			if attached {
				tried.URL = z.host.Runtime.Status().Gateway.URL
			}
			showAttachDialog(z.host, tried)
		})
		choices.Set(w.Grow(own), w.Grow(other))
	}
	attached := z.host.Runtime.Status().Gateway.Attached
	choose(attached)
	z.follow = func(status api.RuntimeStatus) {
		panel.show(status)
		if attached != status.Gateway.Attached {
			attached = !attached
			choose(attached)
		}
	}
	return w.Column(14,
		w.Row(16, w.Logo(52), w.Grow(heading(i18n.T("wizard.welcomeTitle"), i18n.T("wizard.welcomeSentence")))),
		w.Choice(languageOptions(), i18n.Current(), z.onLanguage), found, choices, panel)
}

// leaveWelcome passes over the provider step for a Gateway that has its own model.
func (z *Wizard) leaveWelcome() {
	if !z.host.Runtime.Status().Gateway.Attached {
		z.show(stepProvider)
		return
	}
	loop.Go(z.host.Providers.Accounts, func(accounts []api.Account, _ error) {
		if account, ok := DefaultAccount(accounts); ok {
			z.state.account = account
			z.show(stepDone)
		} else {
			z.show(stepProvider)
		}
	})
}

// DefaultAccount returns the account of the default model.
func DefaultAccount(accounts []api.Account) (api.Account, bool) {
	if i := slices.IndexFunc(accounts, func(a api.Account) bool { return a.Default }); i >= 0 {
		return accounts[i], true
	}
	return api.Account{}, false
}

func (z *Wizard) provider(buttons *w.Box) *w.Box {
	form := newProviderForm(z.host, &z.state.values, z.state.account.MaskedKey)
	form.Button = w.Button(i18n.T("wizard.next"), w.Primary, func() {
		form.save(func(account api.Account) {
			// Going back now edits this account, and the key is not kept in the window.
			z.state.account, z.state.values.AccountID, z.state.values.Key = account, account.ID, ""
			z.show(stepDone)
		})
	})
	progress := w.Row(0).Pad(4, 0)
	z.follow = func(status api.RuntimeStatus) { progress.Set(w.Shrink(kit.StatePill(Summary(status)))) }
	z.follow(z.host.Runtime.Status())
	buttons.Add(w.Grow(progress), z.skip(), form.Button)
	loop.Post(form.focusFirst)
	return w.Column(18, heading(i18n.T("wizard.providerTitle"), i18n.T("wizard.providerSentence")), form)
}

func (z *Wizard) done(buttons *w.Box) *w.Box {
	c, account := theme.Colors(), z.state.account
	start := w.Button(i18n.T("wizard.start"), w.Primary, z.onFinish)
	buttons.Add(w.Spacer(), start)
	loop.Post(func() { w.Focus(start) })

	panel := newComponents(z.host)
	z.follow = panel.show
	logo := presetLogo(findPreset(z.host.Providers, account.PresetID), 20)
	words := w.Column(1, w.Text(account.Name, w.Semibold(14, c.Text)), w.Text(account.Model, w.Sans(12, c.Muted)))
	provider := w.Row(12, logo, w.Grow(words), kit.StatePill(i18n.T("models.configured"), c.OK)).Pad(14, 12).Fill(c.Hover, 14)
	sentence := i18n.T("wizard.doneSentence")
	if z.host.Runtime.Status().Gateway.Attached {
		sentence = i18n.T("wizard.doneAttached")
	}
	return w.Column(12, heading(i18n.T("wizard.doneTitle"), sentence), w.Column(0), provider, panel)
}

func stepIndicator(current int) fyne.CanvasObject {
	c, row := theme.Colors(), w.Row(10)
	for step, name := range []string{i18n.T("wizard.stepWelcome"), i18n.T("wizard.stepProvider"), i18n.T("wizard.stepDone")} {
		paper, ink, label := c.Primary, c.OnAccent, c.Text
		if step > current {
			paper, ink, label = c.Wash, c.Muted, c.Muted
		}
		var mark fyne.CanvasObject = w.Text(strconv.Itoa(step+1), w.Semibold(13, ink))
		if step < current {
			mark = w.Icon("check", 16, ink)
		}
		if step > 0 {
			row.Add(w.Column(0).Fix(44, 2).Fill(paper, 1))
		}
		row.Add(w.Centered(mark).Fix(32, 32).Fill(paper, 16), w.Text(name, w.Medium(13, label)))
	}
	return row
}
