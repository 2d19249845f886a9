package mcp

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"clawx/config"
	"clawx/host/api"
	"clawx/host/mcp/launch"
)

const (
	streamable = "streamable-http"
	sse        = "sse"
	// requestTimeout is OpenClaw's own default. Unless it is written out, a server gets only 1.5 s to list its tools.
	requestTimeout = 60_000
)

// definition is a server as OpenClaw's config would hold it with no launcher in front.
type definition struct {
	Command   string            `json:"command,omitempty"`
	Args      []string          `json:"args,omitempty"`
	Env       map[string]string `json:"env,omitempty"`
	Cwd       string            `json:"cwd,omitempty"`
	URL       string            `json:"url,omitempty"`
	Transport string            `json:"transport,omitempty"`
	Headers   map[string]string `json:"headers,omitempty"`
	options
}

// options are OpenClaw's own, and pass through.
type options struct {
	Enabled             *bool           `json:"enabled,omitempty"`
	ConnectionTimeoutMs float64         `json:"connectionTimeoutMs,omitempty"`
	RequestTimeoutMs    float64         `json:"requestTimeoutMs,omitempty"`
	Parallel            bool            `json:"supportsParallelToolCalls,omitempty"`
	Auth                json.RawMessage `json:"auth,omitempty"`
	OAuth               json.RawMessage `json:"oauth,omitempty"`
	SSLVerify           *bool           `json:"sslVerify,omitempty"`
	ClientCert          string          `json:"clientCert,omitempty"`
	ClientKey           string          `json:"clientKey,omitempty"`
	ToolFilter          json.RawMessage `json:"toolFilter,omitempty"`
	Codex               json.RawMessage `json:"codex,omitempty"`
}

func convert(from, to any) error {
	data, err := json.Marshal(from)
	if err != nil {
		return err
	}
	return json.Unmarshal(data, to)
}

// read returns the definition in an entry of the config, or as much of it as makes sense.
func read(entry config.Doc) definition {
	var in dialect
	_ = convert(entry, &in)
	d := definition{
		Command: entry.String("command"), Args: entry.Strings("args"), Env: trimmed(in.Env), Cwd: in.Cwd,
		URL: in.URL, Headers: trimmed(in.Headers), options: in.options,
	}
	if d.RequestTimeoutMs == requestTimeout {
		d.RequestTimeoutMs = 0
	}
	isSSE := cmp.Or(in.Transport, in.Type, sse) == sse
	if entry.UsesLauncher() {
		if t, err := launch.Parse(d.Args[1:]); err == nil && t.URL == "" {
			d.Command, d.Args = t.Command[0], t.Command[1:]
		} else if err == nil {
			d.Command, d.Args, d.URL, d.Headers, isSSE = "", nil, t.URL, t.Headers, t.SSE
		}
	}
	if d.Command != "" {
		d.URL, d.Headers = "", nil
	} else if d.Transport = streamable; isSSE {
		d.Transport = sse
	}
	return d
}

func (d definition) enabled() bool { return d.Enabled == nil || *d.Enabled }

// launchable is false for a remote server that needs OpenClaw's own sign-in or TLS settings.
func (d definition) launchable() bool {
	return d.URL == "" || d.Auth == nil && d.SSLVerify == nil && d.ClientCert == ""
}

// launcher is this program and the profile that it asks for secrets.
type launcher struct{ program, home string }

// wrap puts the launcher in front of a server.
func (l launcher) wrap(d definition) definition {
	t := launch.Target{Home: l.home, Command: append([]string{d.Command}, d.Args...), URL: d.URL, SSE: d.Transport == sse, Headers: d.Headers}
	return definition{Command: l.program, Args: t.Args(), Env: d.Env, Cwd: d.Cwd, options: d.options}
}

// entry returns what the config gets. A remote server with no secret needs no process.
func (l launcher) entry(d definition) definition {
	if d.URL == "" || len(d.secretIDs()) > 0 {
		return l.wrap(d)
	}
	return d
}

func (d definition) text() string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	_ = encoder.Encode(d) // it was decoded from JSON
	return strings.TrimSpace(text.String())
}

func (d definition) secretIDs() []string { return launch.IDs(d.text()) }

// blank puts a stand-in for each reference to a secret.
func blank(text, standIn string) string {
	return launch.Resolve(strings.ReplaceAll(text, config.Redacted, standIn), func(string) string { return standIn })
}

// visible spells out the characters with which a command could hide a part of itself.
func visible(text string) string {
	var out strings.Builder
	for _, r := range blank(text, "••••") {
		if unicode.IsGraphic(r) {
			out.WriteRune(r)
		} else {
			out.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return out.String()
}

func (d definition) describe(name string) api.MCPServer {
	server := api.MCPServer{Name: name, Enabled: d.enabled(), Remote: d.URL != "", Target: visible(d.URL), State: api.MCPUnchecked}
	if !server.Remote {
		var line []string
		for _, word := range append([]string{d.Command}, d.Args...) {
			if word = visible(word); word == "" || strings.ContainsAny(word, " '") {
				word = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
			}
			line = append(line, word)
		}
		server.Target = strings.Join(line, " ")
	}
	for _, key := range slices.Sorted(maps.Keys(d.Env)) {
		server.Details = append(server.Details, visible(key+"="+d.Env[key]))
	}
	for _, key := range slices.Sorted(maps.Keys(d.Headers)) {
		server.Details = append(server.Details, visible(key+": "+d.Headers[key]))
	}
	if d.Cwd != "" {
		server.Details = append(server.Details, visible("cd "+d.Cwd))
	}
	return server
}
