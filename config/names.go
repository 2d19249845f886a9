package config

import (
	"cmp"
	"slices"
	"strings"
)

// MainAgent is the agent of a config that names none, and DefaultAccount a channel's first account.
const (
	MainAgent      = "main"
	DefaultAccount = "default"
)

// ImageProvider is the provider under which OpenClaw takes any OpenAI-compatible image endpoint.
const ImageProvider = "litellm"

// HasImageEndpoint reports whether ImageProvider is set up for pictures alone, and not for chat.
func (d Doc) HasImageEndpoint() bool {
	provider := d.Object("models", "providers", ImageProvider)
	chat, _ := d.Model("agents", "defaults", "model")
	return provider != nil && len(provider.List("models")) == 0 && !strings.HasPrefix(chat, ImageProvider+"/")
}

// AgentIDs lists the agents, the default one first.
func (d Doc) AgentIDs() []string {
	ids := d.Object("agents", "entries").Keys()
	if len(ids) == 0 {
		return []string{MainAgent}
	}
	first := max(0, slices.Index(ids, cmp.Or(d.String("agents", "defaults", "systemAgent", "agentId"), MainAgent)))
	return slices.Concat(ids[first:first+1], ids[:first], ids[first+1:])
}

// AgentName returns what to call an agent.
func (d Doc) AgentName(id string) string {
	entry := d.Object("agents", "entries", id)
	return cmp.Or(entry.String("name"), entry.String("identity", "name"), id)
}

// AgentWorkspace returns the folder that the config gives an agent, or "".
func (d Doc) AgentWorkspace(id string) string {
	own := d.String("agents", "entries", id, "workspace")
	if id == d.AgentIDs()[0] {
		return cmp.Or(own, d.String("agents", "defaults", "workspace"))
	}
	return own
}

// Model reads a choice of model at path, in either of its forms: a name, or a name with fallbacks.
func (d Doc) Model(path ...string) (primary string, fallbacks []string) {
	choice := d.Object(path...)
	return cmp.Or(d.String(path...), choice.String("primary")), choice.Strings("fallbacks")
}

// Strings returns the strings in the array at path.
func (d Doc) Strings(path ...string) (texts []string) {
	for _, value := range d.List(path...) {
		if text, ok := value.(string); ok {
			texts = append(texts, text)
		}
	}
	return texts
}

// ChannelIDs lists the configured channels.
func (d Doc) ChannelIDs() []string {
	return slices.DeleteFunc(d.Object("channels").Keys(), func(id string) bool { return len(d.AccountIDs(id)) == 0 })
}

// AccountIDs lists the accounts of a channel. Settings with no accounts under them are its default one.
func (d Doc) AccountIDs(channel string) []string {
	settings := d.Object("channels", channel)
	if len(settings) == 0 || channel == "defaults" || channel == "modelByChannel" {
		return nil
	}
	ids := settings.Object("accounts").Keys()
	// Credentials beside the accounts make one more.
	if len(ids) == 0 || len(settings.Credentials()) > 0 && !slices.Contains(ids, DefaultAccount) {
		return append([]string{DefaultAccount}, ids...)
	}
	return ids
}

// IsCredential reports whether a channel's setting of that name is what an account signs in with.
func IsCredential(key string) bool {
	return slices.Contains([]string{"token", "botToken", "accessToken", "secret", "appSecret", "clientSecret", "botSecret"}, key)
}

// Credentials lists the keys of d that are such settings.
func (d Doc) Credentials() []string {
	return slices.DeleteFunc(d.Keys(), func(key string) bool { return !IsCredential(key) })
}

// Objects returns the objects in the array at path. Changes to them are changes to d.
func (d Doc) Objects(path ...string) (objects []Doc) {
	for _, value := range d.List(path...) {
		if object, ok := value.(map[string]any); ok {
			objects = append(objects, object)
		}
	}
	return objects
}
