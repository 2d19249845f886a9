//go:build long

package pages

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// qrPlugin stands in for WeChat's plugin. Its first code runs out, its second is scanned once
// the file "scanned" is there, and no later one is.
const qrPlugin = `import { existsSync, writeFileSync } from "node:fs";
const file = (name) => %q + "/" + name, id = "openclaw-weixin";
let codes = 0;
export default { id, register(api) { api.registerChannel({ plugin: {
	id, meta: { id, label: "Weixin", selectionLabel: "Weixin", docsPath: "/channels/wechat", blurb: "A stand-in" },
	capabilities: { chatTypes: ["direct"] }, gatewayMethods: ["web.login.start", "web.login.wait"],
	config: { listAccountIds: () => ["default"], resolveAccount: () => ({ accountId: "default", enabled: true, configured: true }) },
	gateway: {
		async loginWithQrStart() { return { message: "Scan", sessionKey: "s" + ++codes, qrDataUrl: "data:image/png;base64,%s" }; },
		async loginWithQrWait({ sessionKey }) {
			if (sessionKey > "s2") await new Promise(() => {});
			if (sessionKey !== "s2") return { connected: false, message: "Expired" };
			writeFileSync(file("renewed"), "");
			while (!existsSync(file("scanned"))) await new Promise((go) => setTimeout(go, 50));
			return { connected: true, message: "Linked" };
		},
	},
} }); } };`

func TestAQRLoginIsRenewedUntilItIsScannedOrCancelled(t *testing.T) {
	var code bytes.Buffer
	check(t, png.Encode(&code, image.NewGray(image.Rect(0, 0, 21, 21))))
	dir := t.TempDir()
	for name, content := range map[string]string{
		"index.mjs":    fmt.Sprintf(qrPlugin, dir, base64.StdEncoding.EncodeToString(code.Bytes())),
		"package.json": `{"name":"stand-in","version":"1.0.0","type":"module","openclaw":{"extensions":["./index.mjs"]}}`,
		"openclaw.plugin.json": `{"id":"openclaw-weixin","channels":["openclaw-weixin"],"configSchema":{"type":"object"},
			"channelConfigs":{"openclaw-weixin":{"schema":{"type":"object"}}}}`,
	} {
		check(t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600))
	}
	u := start(t, fmt.Sprintf(`{"plugins":{"load":{"paths":[%q]},"entries":{"openclaw-weixin":{"enabled":true}}}}`, dir))
	u.awaitGateway()
	u.open("channels", "Add a channel")
	u.Click("Weixin")
	u.ClickFirst("Save")
	u.See("Scan this code")
	u.WaitFor("the second code", func() bool {
		_, err := os.Stat(filepath.Join(dir, "renewed"))
		return err == nil
	})
	u.Screenshot("qr")
	check(t, os.WriteFile(filepath.Join(dir, "scanned"), nil, 0o600))
	u.See("Weixin", "default", "Connected")

	u.Click("Add account")
	u.Fill("Account ID", "work")
	u.ClickFirst("Save")
	u.See("Scan this code")
	accounts := func() string {
		return fmt.Sprint(u.config().AccountIDs("openclaw-weixin"), u.config().List("bindings"))
	}
	if !strings.Contains(accounts(), "work") {
		t.Fatalf("during the login there are %s", accounts())
	}
	u.Click("Cancel")
	u.patiently("the end of the new account", func() bool { return !strings.Contains(accounts(), "work") })
	if !strings.Contains(accounts(), "[default]") {
		t.Errorf("after cancelling there are %s", accounts())
	}
}
