// Package channels manages the accounts through which agents are reached in messaging apps.
package channels

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"clawx/config"
	"clawx/gateway"
	"clawx/host/api"
	"clawx/host/runtime"
)

const (
	cause          config.Cause = "channel"
	installTimeout              = 10 * time.Minute
	telegram                    = "telegram"
)

var (
	// popular channels are listed first.
	popular = []string{telegram, "discord", "slack", "whatsapp", "openclaw-weixin", "feishu", "wecom", "qqbot", "dingtalk"}
	byQR    = []string{"whatsapp", "openclaw-weixin"}
	single  = []string{"msteams", "nostr", "synology-chat", "twitch"}
)

// Service implements api.Channels.
type Service struct {
	runtime *runtime.Service
	// schema is 2 MB on the wire, so it is kept until the Gateway or its plugins change.
	schema atomic.Pointer[configSchema]
	// savedAt has when each api.Sender was last saved.
	savedAt sync.Map
}

// New returns the service, which follows rt for as long as that lives.
func New(rt *runtime.Service, publish func(api.Event)) *Service {
	rt.OnEvent(func(event gateway.Event) {
		var progress api.InstallProgressed
		if event.Name == "plugins.install.progress" && json.Unmarshal(event.Payload, &progress) == nil {
			publish(progress)
		}
	})
	s := &Service{runtime: rt}
	rt.OnReady(func(context.Context) { s.schema.Store(nil) })
	return s
}

// listing is a channel in the catalog.
type listing struct {
	id, name, docs string
	// spec has a version only where the catalog pins one, since not every plugin has a release for
	// each OpenClaw, which then picks one that fits. It is "" for a channel that OpenClaw brings along.
	plugin, spec string
	// setup names the fields that OpenClaw's own set-up asks for.
	setup []string
}

// catalog reads the channels that the installed runtime knows.
func (s *Service) catalog() []listing {
	listings := []listing{
		{id: telegram, name: "Telegram", docs: "/channels/telegram", plugin: telegram},
		{id: "dingtalk", name: "DingTalk", plugin: "dingtalk", spec: "@soimy/dingtalk"},
	}
	var file struct {
		Entries []struct {
			OpenClaw struct {
				Plugin  struct{ ID string }
				Install struct{ NpmSpec string }
				Channel struct {
					ID, Label, DocsPath string
					Setup               struct{ Fields []struct{ Key string } }
				}
			}
		}
	}
	data, _ := os.ReadFile(filepath.Join(s.runtime.PackageDir(), "dist", "channel-catalog.json"))
	_ = json.Unmarshal(data, &file) // there is none until the runtime is installed
	for _, entry := range file.Entries {
		c := entry.OpenClaw.Channel
		l := listing{id: c.ID, name: c.Label, docs: c.DocsPath, plugin: cmp.Or(entry.OpenClaw.Plugin.ID, c.ID), spec: entry.OpenClaw.Install.NpmSpec}
		for _, field := range c.Setup.Fields {
			l.setup = append(l.setup, field.Key)
		}
		listings = append(listings, l)
	}
	return listings
}

func (s *Service) listing(id string) listing {
	catalog := append(s.catalog(), listing{id: id, name: id, plugin: id})
	return catalog[slices.IndexFunc(catalog, func(l listing) bool { return l.id == id })]
}

// List implements api.Channels.
func (s *Service) List(ctx context.Context) (channels []api.Channel, err error) {
	doc, err := s.runtime.ReadConfig(ctx)
	if err != nil {
		return nil, err
	}
	catalog := s.catalog()
	for _, id := range doc.ChannelIDs() {
		if !slices.ContainsFunc(catalog, func(l listing) bool { return l.id == id }) {
			catalog = append(catalog, listing{id: id, name: id})
		}
	}
	for _, l := range catalog {
		channel := api.Channel{ID: l.id, Name: l.name, QR: slices.Contains(byQR, l.id), Single: slices.Contains(single, l.id), Accounts: accounts(doc, l.id)}
		if doc.Get("plugins", "entries", l.plugin, "enabled") != true {
			channel.Package = l.spec
		}
		if l.docs != "" {
			channel.DocsURL = "https://docs.openclaw.ai" + l.docs
		}
		channels = append(channels, channel)
	}
	rank := func(c api.Channel) uint { return uint(slices.Index(popular, c.ID)) } // -1 comes last
	slices.SortFunc(channels, func(a, b api.Channel) int {
		return cmp.Or(cmp.Compare(rank(a), rank(b)), strings.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name)))
	})
	return channels, nil
}

// Install implements api.Channels.
func (s *Service) Install(ctx context.Context, channel string) error {
	ctx, cancel := context.WithTimeout(ctx, installTimeout)
	defer cancel()
	defer s.schema.Store(nil)
	type consent struct {
		ReviewToken string `json:"reviewToken"`
	}
	request := struct {
		Source  string  `json:"source"`
		Spec    string  `json:"spec"`
		Consent consent `json:"acknowledgeCapabilities,omitzero"`
	}{Source: "npm", Spec: s.listing(channel).spec}
	err := s.runtime.CallWriting(ctx, cause, "plugins.install", request, nil)
	// The user has agreed to a plugin that can do all that they can.
	if refusal, ok := errors.AsType[*gateway.Error](err); ok && json.Unmarshal(refusal.RawDetails, &request.Consent) == nil && request.Consent.ReviewToken != "" {
		err = s.runtime.CallWriting(ctx, cause, "plugins.install", request, nil)
	}
	return err
}
