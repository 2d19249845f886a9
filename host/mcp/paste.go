package mcp

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"path"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/kballard/go-shellquote"
	"golang.org/x/net/http/httpguts"

	"clawx/config"
	"clawx/host/api"
	"clawx/host/form"
)

const maxPaste = 64 << 10

type patterns struct{ fence, ellipsis, member, unfilled, secretName, harmless, variable, token, origin *regexp.Regexp }

var known = sync.OnceValue(func() patterns {
	return patterns{
		fence:    regexp.MustCompile("(?s)```(?:[\\w ]*\\r?\\n)?(.*?)(?:```|\\z)"),
		ellipsis: regexp.MustCompile(`(?m)^[ \t]*(?:\.\.\.|…),?[ \t]*\r?$`),
		member:   regexp.MustCompile(`^(?:\s|//.*\n)*["'][^"'\n]+["']\s*:`),
		// Editors fill these in, and OpenClaw would not.
		unfilled:   regexp.MustCompile(`\$\{(?:(?:input|env|config):[^}]*|workspace(?:Folder|Root)|userHome)\}`),
		secretName: regexp.MustCompile(`(?i)(?:key|token|secret|pass(?:word|phrase|wd)?|pwd|pin|authorization|bearer|cookie|credentials?)$`),
		// A path, a short number, a switch, or an address with no password and no query.
		harmless: regexp.MustCompile(`^(?:(?:[~.]*/|[A-Za-z]:[\\/])[^+=]*|\d{1,5}|(?i:true|false)|https?://[^@?#]*)$`),
		variable: regexp.MustCompile(`^(?:\w+ )?\$\{[A-Z_][A-Z0-9_]*\}$`),
		token:    regexp.MustCompile(`[A-Za-z0-9]{24}|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}`),
		origin:   regexp.MustCompile(`^(?:--?[\w-]+=)?(?:[a-z][a-z0-9+]*://(?:[^/?#@]*(?:[/?]|$))?)?`),
	}
})

func refuse(code api.Code, detail string) error {
	return &api.Error{Kind: api.Validation, Code: code, Field: api.FieldDefinition, Detail: detail}
}

// parse returns the servers in what a README gives, by name. name, if not blank, names a single one.
func parse(name, text string) (map[string]definition, error) {
	name, err := form.Line(api.FieldName, name)
	if err != nil {
		return nil, err
	}
	root, err := decode(text)
	if err != nil {
		return nil, err
	}
	for _, wrapper := range []string{"mcp", "mcpServers", "mcp_servers", "context_servers", "servers"} {
		for _, key := range root.Keys() {
			if inner := root.Object(key); strings.EqualFold(key, wrapper) && inner != nil && !isEntry(inner) {
				root = inner
			}
		}
	}
	if isEntry(root) {
		root = config.Doc{strings.TrimSpace(root.String("name")): map[string]any(root)}
	}
	servers := map[string]definition{}
	for _, key := range root.Keys() {
		if !isEntry(root.Object(key)) {
			return nil, refuse(api.CodeMCPNoServer, key)
		}
		d, err := normalise(root.Object(key))
		if err != nil {
			return nil, err
		}
		if key = strings.Join(strings.Fields(key), " "); len(root) == 1 {
			key = cmp.Or(name, key)
		}
		servers[cmp.Or(key, d.suggestName())] = d
	}
	if len(servers) == 0 {
		return nil, refuse(api.CodeMCPNoServer, "")
	}
	return servers, nil
}

// decode reads JSON with its usual trimmings, or else one address or command line.
func decode(text string) (config.Doc, error) {
	if len(text) > maxPaste {
		return nil, refuse(api.CodeMCPTooLong, "")
	}
	text = strings.NewReplacer("\uFEFF", "", "\u200B", "", "\u00A0", " ").Replace(text)
	if fenced := known().fence.FindStringSubmatch(text); fenced != nil {
		text = fenced[1]
	}
	if !strings.Contains(text, `"`) {
		text = strings.NewReplacer("“", `"`, "”", `"`).Replace(text)
	}
	text = strings.TrimRight(strings.TrimSpace(known().ellipsis.ReplaceAllString(text, "")), ",;")
	if err := form.Require(api.FieldDefinition, text); err != nil {
		return nil, err
	}
	if unfilled := known().unfilled.FindString(text); unfilled != "" {
		return nil, refuse(api.CodeMCPPlaceholder, unfilled)
	}
	switch {
	case known().member.MatchString(text):
		text = "{" + text + "\n}"
	case strings.Contains(text, "\n") || strings.ContainsAny(text[:1], "{[") || strings.HasPrefix(text, "/*"):
	case strings.HasPrefix(text, "http://") || strings.HasPrefix(text, "https://"):
		return config.Doc{"url": text}, nil
	default:
		if runtime.GOOS == "windows" {
			text = strings.ReplaceAll(text, `\`, `\\`)
		}
		words, err := shellquote.Split(text)
		if err != nil {
			return nil, refuse(api.CodeMCPSyntax, err.Error())
		}
		entry := config.Doc{}
		entry.Set(words, "command")
		return entry, nil
	}
	value, err := config.ParseValue(text)
	if syntax, ok := errors.AsType[*config.SyntaxError](err); ok {
		return nil, refuse(api.CodeMCPSyntax, strings.TrimPrefix(syntax.Error(), ":"))
	}
	root, _ := value.(map[string]any)
	return root, err
}

func isEntry(d config.Doc) bool {
	return slices.ContainsFunc(d.Keys(), func(key string) bool {
		return slices.Contains([]string{"command", "url", "serverurl", "httpurl"}, strings.ToLower(key)) && d.Object(key) == nil
	})
}

// words is a list of strings, numbers and booleans, or just one.
type words []word

type word string

func (w *word) UnmarshalJSON(data []byte) error {
	if data[0] != '"' && data[0] != '{' && data[0] != '[' && string(data) != "null" {
		*w = word(data)
		return nil
	}
	return json.Unmarshal(data, (*string)(w))
}

func (w *words) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		*w = make(words, 1)
		return json.Unmarshal(data, &(*w)[0])
	}
	return json.Unmarshal(data, (*[]word)(w))
}

// dialect is an entry as any client writes it. What only concerns that client is left out.
type dialect struct {
	options
	Command, Args             words
	Env, Environment, Headers map[string]word
	Cwd, WorkingDirectory     string
	URL, ServerURL, HTTPURL   string
	Type, Transport           string
	Disabled                  bool
}

func normalise(entry config.Doc) (definition, error) {
	var in dialect
	if err := convert(entry, &in); err != nil {
		if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
			return definition{}, refuse(api.CodeMCPBadEntry, mismatch.Field+": "+mismatch.Value)
		}
		return definition{}, refuse(api.CodeMCPBadEntry, err.Error())
	}
	d := definition{options: in.options}
	if in.Disabled {
		d.Enabled = new(false)
	}
	if len(in.Command) == 0 {
		return d, d.setRemote(in)
	}
	var command []string
	for _, w := range slices.Concat(in.Command, in.Args) {
		command = append(command, string(w))
	}
	// READMEs put this in front for Windows, where the launcher does without it too.
	if len(command) > 2 && strings.EqualFold(command[0]+" "+command[1]+" "+command[2], "cmd /c npx") {
		command = command[2:]
	}
	// Some have the whole line as the command.
	if first := strings.Fields(command[0]); len(first) > 1 && !strings.ContainsAny(first[0], `/\`) {
		command = append(first, command[1:]...)
	}
	if d.Command, d.Args, d.Cwd = strings.TrimSpace(command[0]), command[1:], cmp.Or(in.Cwd, in.WorkingDirectory); d.Command == "" {
		return d, refuse(api.CodeMCPBadEntry, "command")
	}
	d.Env = trimmed(in.Env, in.Environment)
	for name := range d.Env {
		if name == "" || strings.ContainsAny(name, "=\x00") {
			return d, refuse(api.CodeMCPBadEntry, "env: "+name)
		}
	}
	return d, nil
}

func (d *definition) setRemote(in dialect) error {
	d.URL, d.Headers = strings.TrimSpace(cmp.Or(in.URL, in.ServerURL, in.HTTPURL)), trimmed(in.Headers)
	address, err := url.Parse(blank(d.URL, "x"))
	if err != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https" {
		return refuse(api.CodeMCPBadEntry, "url")
	}
	for name, value := range d.Headers {
		if !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(value) {
			return refuse(api.CodeMCPBadEntry, "headers: "+name)
		}
	}
	d.Transport = streamable
	switch kind := strings.ToLower(cmp.Or(in.Transport, in.Type)); {
	case kind == sse, (kind == "" || kind == "remote") && path.Base(address.Path) == sse:
		d.Transport = sse
	case kind != "" && kind != "remote" && !strings.HasSuffix(kind, "http"):
		return refuse(api.CodeMCPBadEntry, fmt.Sprintf("type: %q", kind))
	}
	return nil
}

func trimmed(sources ...map[string]word) map[string]string {
	all := map[string]string{}
	for _, source := range sources {
		for name, value := range source {
			all[strings.TrimSpace(name)] = strings.TrimSpace(string(value))
		}
	}
	return all
}

// suggestName takes a name from the host or from the package that is run.
func (d definition) suggestName() string {
	if address, err := url.Parse(blank(d.URL, "x")); err == nil && d.URL != "" {
		return strings.TrimPrefix(address.Hostname(), "mcp.")
	}
	name := path.Base(strings.ReplaceAll(d.Command, `\`, "/"))
	if len(d.Args) > 0 && slices.Contains([]string{"npx", "uvx", "bunx"}, name) {
		// Only a switch that is known to take no value is passed over, since a value may be a secret.
		if args := slices.DeleteFunc(slices.Clone(d.Args), func(arg string) bool { return arg == "-y" || arg == "--yes" }); len(args) > 0 && !strings.HasPrefix(args[0], "-") {
			name, _, _ = strings.Cut(path.Base(args[0]), "@")
		}
	}
	return cmp.Or(name, "server")
}
