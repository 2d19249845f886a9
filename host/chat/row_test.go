package chat

import (
	"testing"

	"clawx/config/store"
	"clawx/gateway"
)

func TestBusyAndUnreadFollowTheGatewaysRow(t *testing.T) {
	for name, c := range map[string]struct {
		before       store.Chat
		session      gateway.Session
		onScreen     bool
		busy, unread bool
	}{
		"an ended status beats an active run": {store.Chat{Busy: true}, gateway.Session{Status: "killed", HasActiveRun: new(true)}, false, false, true},
		"no active run beats running":         {store.Chat{}, gateway.Session{Status: "running", HasActiveRun: new(false)}, false, false, false},
		"running alone":                       {store.Chat{}, gateway.Session{Status: "running"}, false, true, false},
		"silence changes nothing":             {store.Chat{Busy: true, Unread: true}, gateway.Session{}, false, true, true},
		"ending on screen":                    {store.Chat{Busy: true}, gateway.Session{Status: "done"}, true, false, false},
	} {
		if got := merge(c.before, c.session, c.onScreen); got.Busy != c.busy || got.Unread != c.unread {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestATitleIsWhatAPersonWrote(t *testing.T) {
	for _, c := range []struct {
		session gateway.Session
		want    string
	}{
		{gateway.Session{Label: "[Working directory: mine]", DerivedTitle: "x"}, "[Working directory: mine]"},
		{gateway.Session{DerivedTitle: "[Working directory: /a] Plan the trip", DisplayName: "x"}, "Plan the trip"},
		{gateway.Session{DerivedTitle: "[Working directory: /a/very/lo…", DisplayName: "Zoë"}, "Zoë"},
		{gateway.Session{DerivedTitle: "Sender (untrusted metadata): ```json {…"}, ""},
		{gateway.Session{DerivedTitle: "[OpenClaw heartbeat poll]"}, ""},
		{gateway.Session{ID: "6deeb3b1-71cc", DerivedTitle: "6deeb3b1 (2027-01-02)"}, ""},
		{gateway.Session{ID: "6deeb3b1-71cc", DerivedTitle: "Birthday (2027-01-02)"}, "Birthday (2027-01-02)"},
	} {
		if got := merge(store.Chat{}, c.session, false).Name; got != c.want {
			t.Errorf("%+v: got %q", c.session, got)
		}
	}
}
