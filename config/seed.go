package config

import (
	"slices"
	"strings"
)

// TokenID is the secret that opens the managed Gateway.
const TokenID = "gateway/token"

// NoKey is written as the key of a provider that wants none, since OpenClaw insists on one.
const NoKey = "ollama-local"

// resolverName is the app's entry in secrets.providers.
const resolverName = "clawx"

// SecretRef stands in the config for a secret that the app holds.
type SecretRef struct {
	Source   string `json:"source"`
	Provider string `json:"provider"`
	ID       string `json:"id"`
}

// Ref returns the reference to the secret with that id. A running Gateway redacts ids, so derive
// an id from the path where its reference lies.
func Ref(id string) SecretRef { return SecretRef{"exec", resolverName, id} }

// IsRef reports whether the value at path is a reference to a secret that the app holds.
func (d Doc) IsRef(path ...string) bool { return d.Object(path...).String("provider") == resolverName }

// Seed is what the managed Gateway needs in its config.
type Seed struct {
	Workspace, LogFile string
	// Resolver is the program that answers for references, and its arguments.
	Resolver []string
}

// Apply is a Change. It fills in what is absent, and keeps the path of the resolver current.
func (s Seed) Apply(doc Doc) error {
	for path, value := range map[string]any{
		"gateway.mode":              "local",
		"gateway.bind":              "loopback",
		"gateway.controlUi.enabled": false,
		"gateway.auth.mode":         "token",
		"gateway.auth.token":        Ref(TokenID),
		"logging.file":              s.LogFile,
		"agents.defaults.workspace": s.Workspace,
		"session.dmScope":           "per-channel-peer",

		// Nothing reaches outward, and no model is called, unless the user asks.
		"update.checkOnStart":                                 false,
		"telemetry.enabled":                                   false,
		"discovery.mdns.mode":                                 "off",
		"models.catalogRefresh.enabled":                       false,
		"memory.search.provider":                              "none",
		"agents.defaults.heartbeat.every":                     "0m",
		"skills.workshop.autonomous.mode":                     "off",
		"plugins.entries.memory-core.config.dreaming.enabled": false,

		// Each of these closes a way for an agent to run a command, or stop being asked, on its own.
		"tools.fs.workspaceOnly": true,
		"cron.triggers.enabled":  false,
	} {
		doc.Fill(value, strings.Split(path, ".")...)
	}
	// OpenClaw refuses a mode beside the two older keys that it sums up.
	if doc.Get("tools", "exec", "security") == nil && doc.Get("tools", "exec", "ask") == nil {
		doc.Fill("ask", "tools", "exec", "mode")
	}
	doc.Fill([]any{}, "tools", "deny")
	// An agent can give a sub-agent any folder to work in, and so reach every file through it.
	// The setup tool, openclaw, does wait for approval, but of a kind that the app cannot show.
	for _, tool := range []any{"gateway", "nodes", "plugins", "sessions_spawn", "openclaw"} {
		denied := doc.List("tools", "deny")
		if decided := slices.Concat(denied, doc.List("tools", "allow"), doc.List("tools", "alsoAllow")); denied != nil && !slices.Contains(decided, tool) {
			doc.Set(append(denied, tool), "tools", "deny")
		}
	}

	doc.Fill(map[string]any{"source": "exec", "timeoutMs": 30_000}, "secrets", "providers", resolverName)
	if resolver := doc.Object("secrets", "providers", resolverName); resolver != nil {
		resolver.Set(s.Resolver[0], "command")
		resolver.Set(s.Resolver[1:], "args")
	}
	s.repointLaunchers(doc)
	return nil
}
