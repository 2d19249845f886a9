package channels

import (
	"encoding/json"
	"testing"

	"clawx/config"
	"clawx/host/api"
)

func TestOnlyWhatTheUserChangedIsChanged(t *testing.T) {
	var doc config.Doc
	if err := json.Unmarshal([]byte(`{
		"bindings": [{"agentId": "x", "match": {"channel": "telegram", "peer": {"id": "7"}}}, {"agentId": "y", "match": {"channel": "irc"}}],
		"channels": {"telegram": {"botToken": "old", "limit": 777, "allowFrom": [1234567890]}}}`), &doc); err != nil {
		t.Fatal(err)
	}
	first, second := api.Sender{Channel: telegram, AccountID: "default"}, api.Sender{Channel: telegram, AccountID: "work"}
	save := func(account api.Sender, id string, typed map[string]string) error {
		e, err := interpret(api.ChannelForm{Sender: account, Fields: []api.FormField{
			{Key: "botToken", Kind: api.KindSecret, Required: true, Stored: account.AccountID != ""},
			{Key: "dmPolicy", Kind: api.KindChoice, Default: "pairing"},
			{Key: "timeout", Kind: api.KindNumber},
		}}, id, typed)
		if err != nil {
			return err
		}
		return e.apply(doc)
	}
	expect := func(err error, want string, path ...string) {
		t.Helper()
		if got := asText(doc.Get(path...)); err != nil || got != want {
			t.Errorf("%v is %s (%v), want %s", path, got, err, want)
		}
	}
	expect(save(first, "", map[string]string{"dmPolicy": "open", "timeout": "３０"}),
		`{"allowFrom":["1234567890","*"],"botToken":"old","dmPolicy":"open","limit":777,"timeout":30}`, "channels", telegram)
	expect(save(api.Sender{Channel: telegram}, " Work", map[string]string{"botToken": "new\n"}),
		`{"allowFrom":["1234567890"],"botToken":{"id":"channel/telegram/work/botToken","provider":"clawx","source":"exec"},"dmPolicy":"pairing","enabled":true}`,
		"channels", telegram, "accounts", "work")
	for id, want := range map[string]api.Code{"work": api.CodeAccountTaken, "仕事": api.CodeBadAccountID} {
		if err := save(api.Sender{Channel: telegram}, id, map[string]string{"botToken": "third"}); !api.HasCode(err, want) {
			t.Errorf("the id %s gave %v", id, err)
		}
	}
	if bind(doc, first, "z"); remove(doc, first) || len(doc.AccountIDs(telegram)) != 1 || !remove(doc, second) {
		t.Errorf("the channel did not go with its last account: %v", doc)
	}
	expect(nil, `{"bindings":[{"agentId":"y","match":{"channel":"irc"}}],"channels":{}}`)
}
