//go:build long

package scenarios

import (
	"fmt"
	"testing"
	"time"

	"fyne.io/fyne/v2"

	"clawx/test/driver"
	"clawx/test/harness"
)

func TestThePaletteFindsAMessageAmong500Chats(t *testing.T) {
	gateway, err := harness.NewGateway(newModel(t).Config())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(gateway.Close)
	sessions := make([]harness.Session, 500)
	for i := range sessions {
		sessions[i] = harness.Session{Key: fmt.Sprint("agent:main:chat-", i), Turns: []harness.Exchange{{User: fmt.Sprint("Topic ", i), Assistant: "Noted."}}}
	}
	sessions[0] = harness.LongSession("agent:main:long", 60)
	sessions[0].Turns[5].Assistant, sessions[0].Turns[30].Assistant = "The zyzzyva is a weevil.", "我们明天去北京开会。"
	if err := harness.SeedSessions(t.Context(), gateway.StateDir, sessions...); err != nil {
		t.Fatal(err)
	}
	if err := gateway.Start(t.Context()); err != nil {
		t.Fatal(err)
	}
	u := driver.Start(t, driver.NewProfile(t))
	u.Host.Gateways.Stop()
	u.Click("Attach to a Gateway")
	u.Fill("Address", gateway.URL)
	u.Fill("Token", gateway.Token)
	u.Click("Connect")
	u.See("Gateway ready")
	u.Click("Next")
	u.Click("Start chatting")
	u.WaitFor("the list", func() bool { return len(u.Host.Chats.List().Chats) >= len(sessions) })
	for _, c := range [][2]string{{"zyzzyva", "The zyzzyva is a weevil."}, {"北京", "我们明天去北京开会。"}} {
		began := time.Now()
		u.Shortcut(fyne.KeyK)
		u.Type(c[0])
		u.See("Messages", c[1])
		t.Logf("%s took %v", c[0], time.Since(began))
		u.Press(fyne.KeyReturn)
		u.See("1 of 1", c[1], "[Back to bottom]")
	}
}
