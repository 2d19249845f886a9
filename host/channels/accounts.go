package channels

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"clawx/config"
	"clawx/host/api"
	"clawx/host/runtime"
)

// accountCall holds the parameters of the RPCs about an account.
type accountCall struct {
	Channel   string `json:"channel,omitempty"`
	AccountID string `json:"accountId,omitempty"`
	RequestID string `json:"requestId,omitempty"`
	Session   string `json:"sessionKey,omitempty"`
	Probe     bool   `json:"probe,omitempty"`
	Force     bool   `json:"force,omitempty"`
	TimeoutMs int64  `json:"timeoutMs,omitempty"`
}

// own returns an account's own settings. Those of a default account can lie in the channel itself.
func own(doc config.Doc, account api.Sender) config.Doc {
	channel := doc.Object("channels", account.Channel)
	if settings := channel.Object("accounts", account.AccountID); settings != nil || !slices.Contains(doc.AccountIDs(account.Channel), account.AccountID) {
		return settings
	}
	return channel
}

// effective returns a setting of an account, or else its channel's.
func effective(doc config.Doc, account api.Sender, key string) any {
	if value := own(doc, account)[key]; value != nil {
		return value
	}
	return doc.Get("channels", account.Channel, key)
}

func entries(value any) (texts []string) {
	list, _ := value.([]any)
	for _, entry := range list {
		texts = append(texts, asText(entry))
	}
	return texts
}

func accounts(doc config.Doc, channel string) (all []api.ChannelAccount) {
	ids := doc.AccountIDs(channel)
	for i, id := range ids {
		account := api.ChannelAccount{Sender: api.Sender{Channel: channel, AccountID: id}}
		account.Default = i == max(0, slices.Index(ids, cmp.Or(doc.String("channels", channel, "defaultAccount"), config.DefaultAccount)))
		account.Paused = doc.Get("channels", channel, "enabled") == false || own(doc, account.Sender)["enabled"] == false
		account.Policy, account.Allowed = asText(effective(doc, account.Sender, "dmPolicy")), entries(effective(doc, account.Sender, "allowFrom"))
		for _, wanted := range []string{id, "*"} {
			for _, binding := range doc.Objects("bindings") {
				if routes(binding, channel, wanted) {
					account.AgentID = cmp.Or(account.AgentID, binding.String("agentId"))
				}
			}
		}
		if agents := doc.AgentIDs(); len(agents) == 1 { // who needs no binding
			account.AgentID = agents[0]
		}
		all = append(all, account)
	}
	return all
}

// mentions reports whether a binding is about an account, and routes whether it is about all its messages.
func mentions(binding config.Doc, channel, accountID string) bool {
	return binding.String("match", "channel") == channel && cmp.Or(binding.String("match", "accountId"), config.DefaultAccount) == accountID
}

func routes(binding config.Doc, channel, accountID string) bool {
	narrowed := slices.ContainsFunc(binding.Object("match").Keys(), func(key string) bool { return key != "channel" && key != "accountId" })
	return mentions(binding, channel, accountID) && !narrowed && binding.String("type") != "acp"
}

func dropBindings(doc config.Doc, goes func(config.Doc) bool) {
	if bindings := doc.Objects("bindings"); slices.ContainsFunc(bindings, goes) {
		doc.Set(slices.DeleteFunc(bindings, goes), "bindings")
	}
}

func bind(doc config.Doc, account api.Sender, agentID string) {
	isIts := func(binding config.Doc) bool { return routes(binding, account.Channel, account.AccountID) }
	switch at := slices.IndexFunc(doc.Objects("bindings"), isIts); {
	case agentID == "":
		dropBindings(doc, isIts)
	case at >= 0:
		doc.Objects("bindings")[at].Set(agentID, "agentId")
	default:
		match := accountCall{Channel: account.Channel, AccountID: account.AccountID}
		doc.Set(append(doc.List("bindings"), config.Doc{"agentId": agentID, "match": match}), "bindings")
	}
}

// change edits the config for an account that must still be there.
func (s *Service) change(ctx context.Context, account api.Sender, edit func(config.Doc)) error {
	return s.runtime.Change(ctx, cause, func(doc config.Doc) error {
		if own(doc, account) == nil {
			return missing(account)
		}
		edit(doc)
		return nil
	})
}

func missing(account api.Sender) error {
	return &api.Error{Kind: api.Validation, Code: api.CodeAccountMissing, Detail: account.Channel + "/" + account.AccountID}
}

// Bind implements api.Channels.
func (s *Service) Bind(ctx context.Context, account api.Sender, agentID string) error {
	return s.change(ctx, account, func(doc config.Doc) { bind(doc, account, agentID) })
}

// Resume implements api.Channels.
func (s *Service) Resume(ctx context.Context, account api.Sender) error {
	defer func() { s.savedAt.Store(account, time.Now()) }()
	return s.change(ctx, account, func(doc config.Doc) {
		doc.Set(true, "channels", account.Channel, "enabled")
		own(doc, account).Set(true, "enabled")
	})
}

// MakeDefault implements api.Channels.
func (s *Service) MakeDefault(ctx context.Context, account api.Sender) error {
	return s.change(ctx, account, func(doc config.Doc) { doc.Set(account.AccountID, "channels", account.Channel, "defaultAccount") })
}

func secretID(account api.Sender, key string) string {
	return fmt.Sprintf("channel/%s/%s/%s", account.Channel, account.AccountID, key)
}

// Delete implements api.Channels.
func (s *Service) Delete(ctx context.Context, account api.Sender) error {
	if slices.Contains(byQR, account.Channel) {
		// Only the plugin knows where the login is.
		if err := s.runtime.CallWriting(ctx, cause, "channels.logout", accountCall{Channel: account.Channel, AccountID: account.AccountID}, nil); api.HasCode(err, api.CodeGatewayDown) {
			return err
		}
	}
	listed, last, attached := s.listing(account.Channel), false, s.runtime.Config().Attached()
	err := s.change(ctx, account, func(doc config.Doc) {
		if last = remove(doc, account); last && listed.spec == "" {
			doc.Delete("plugins", "entries", listed.plugin)
		}
	})
	if err != nil {
		return err
	}
	for _, id := range s.runtime.Vault().IDs() {
		if !attached && strings.HasPrefix(id, secretID(account, "")) {
			err = cmp.Or(err, s.runtime.Vault().Delete(ctx, id))
		}
	}
	if last && listed.spec != "" && s.runtime.Status().Gateway.Ready {
		err = cmp.Or(err, s.runtime.CallWriting(ctx, cause, "plugins.uninstall", map[string]string{"pluginId": listed.plugin}, nil))
	}
	return runtime.Failure(err)
}

// remove takes an account out of the config, and reports whether its channel went with it.
func remove(doc config.Doc, account api.Sender) (last bool) {
	last = len(doc.AccountIDs(account.Channel)) == 1
	dropBindings(doc, func(binding config.Doc) bool {
		return mentions(binding, account.Channel, account.AccountID) || last && binding.String("match", "channel") == account.Channel
	})
	channel := doc.Object("channels", account.Channel)
	if last {
		doc.Delete("channels", account.Channel)
	} else if channel.Object("accounts", account.AccountID) == nil {
		for _, key := range channel.Credentials() {
			channel.Delete(key)
		}
	}
	channel.Delete("accounts", account.AccountID)
	if channel.String("defaultAccount") == account.AccountID {
		channel.Delete("defaultAccount")
	}
	return last
}
