package pages

import (
	"context"
	"encoding/json"
	"net/http/httptest"
	"strings"
	"testing"

	"fyne.io/fyne/v2"

	"clawx/gateway/gatewaytest"
	"clawx/test/driver"
)

func TestAnAttachedGatewayIsNotTakenForOurOwn(t *testing.T) {
	server := gatewaytest.New()
	front := httptest.NewServer(server)
	t.Cleanup(front.Close)
	t.Cleanup(server.Close)
	configure := func(source string) {
		server.Handle("config.get", func(context.Context, json.RawMessage) (any, error) {
			return json.RawMessage(`{"valid":true,"hash":"h","sourceConfig":` + source + `}`), nil
		})
	}
	configure(`{}`)
	address := strings.Replace(front.URL, "http", "ws", 1)
	u := &user{home: driver.NewProfile(t)}
	driver.Setenv(t, []string{"CLAWX_GATEWAY_URL=" + address, "CLAWX_GATEWAY_TOKEN=a-token", "CLAWX_SECRET_STORE=memory"})
	u.App = driver.Start(t, u.home)
	if u.See("Welcome", "Gateway ready"); u.Shows("Show log") {
		t.Error("the log of the app's own Gateway is offered")
	}
	u.Click("Attach to a Gateway")
	u.See("<Address: " + address + ">")
	u.Press(fyne.KeyEscape)

	configure(`{"agents":{"defaults":{"model":"lab/m"}},"models":{"providers":{"lab":{"baseUrl":"http://127.0.0.1:1/v1","models":[{"id":"m"}]}}}}`)
	u.Click("Next")
	u.See("This Gateway keeps its own settings")
	u.Click("Start chatting")
	u.See("Full access")

	u.open("models", "lab")
	u.Click("lab")
	u.See("keeps this key, unencrypted")
	u.Fill("•••• (leave blank to keep it)", "")
	u.Press(fyne.KeyEscape)

	u.open("settings", "Developer mode", "[OpenClaw Documentation]")
	u.Click("Developer mode")
	u.Click("Image generation")
	u.Click("Set endpoint")
	u.See("keeps this key, unencrypted")
}
