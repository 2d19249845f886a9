package mcp

import (
	"maps"
	"slices"
	"strings"

	"clawx/config"
	"clawx/host/logging"
	"clawx/host/mcp/launch"
)

// rewrite returns d with each variable, header, argument and the address passed through change,
// which is told the name that the value goes by.
func (d definition) rewrite(named, loose func(name, value string) string) definition {
	d.Env, d.Headers, d.Args = maps.Clone(d.Env), maps.Clone(d.Headers), slices.Clone(d.Args)
	for _, values := range []map[string]string{d.Env, d.Headers} {
		for name, value := range values {
			values[name] = named(name, value)
		}
	}
	flag := ""
	for i, arg := range d.Args {
		d.Args[i] = loose(flag, arg)
		if flag = ""; strings.HasPrefix(arg, "-") && !strings.Contains(arg, "=") {
			flag = arg
		}
	}
	d.URL = loose("", d.URL)
	return d
}

// conceal puts references in place of the secrets in d, and returns those by id. A variable or a
// header is a secret unless it is plainly none; an argument or an address only if it looks like one.
func (d definition) conceal(fingerprint func(string) string) (definition, map[string]string) {
	patterns, secrets := known(), map[string]string{}
	keep := func(shown, value string) string {
		id := launch.SecretPrefix + fingerprint(value)
		secrets[id] = value
		return shown + launch.Reference(id)
	}
	settled := func(value string) bool {
		return value == "" || blank(value, "") != value || patterns.variable.MatchString(value)
	}
	return d.rewrite(func(name, value string) string {
		if settled(value) || patterns.harmless.MatchString(value) && !patterns.secretName.MatchString(name) && !patterns.token.MatchString(value) {
			return value
		}
		return keep("", value)
	}, func(flag, value string) string {
		// What a switch or an address starts with is no secret, and tells the user what is hidden.
		shown := patterns.origin.FindString(value)
		name, _, assigns := strings.Cut(value, "=")
		isSecret := patterns.secretName.MatchString(flag) && !strings.HasPrefix(value, "-") || assigns && patterns.secretName.MatchString(name) ||
			flag == "--header" || logging.Redact(value) != value || patterns.token.MatchString(value) && !isPath(value) ||
			strings.Contains(shown, "://") && strings.ContainsAny(value, "?@")
		if rest := value[len(shown):]; isSecret && !settled(rest) {
			return keep(shown, rest)
		}
		return value
	}), secrets
}

func isPath(value string) bool {
	return known().harmless.MatchString(value) && !strings.Contains(value, "://")
}

// reveal undoes conceal for the secrets that value knows.
func (d definition) reveal(value func(id string) string) definition {
	fill := func(_, text string) string { return launch.Resolve(text, value) }
	return d.rewrite(fill, fill)
}

// Protect has the servers in a config from elsewhere start through program, and takes their secrets
// out. It returns those by id, for the vault that fingerprint belongs to.
func Protect(doc config.Doc, fingerprint func(string) string, program, home string) map[string]string {
	all, servers := map[string]string{}, doc.Object("mcp", "servers")
	for name := range servers {
		if d, secrets := read(servers.Object(name)).conceal(fingerprint); len(secrets) > 0 && d.launchable() {
			maps.Copy(all, secrets)
			write(doc, name, servers.Object(name), launcher{program, home}.entry(d))
		}
	}
	return all
}

// write sets an entry, and keeps what the one before had that a definition has no place for.
func write(doc config.Doc, name string, before config.Doc, d definition) {
	if d.RequestTimeoutMs == 0 {
		d.RequestTimeoutMs = requestTimeout
	}
	var modelled config.Doc
	var typed struct{ options }
	_ = convert(before, &typed)
	_ = convert(typed, &modelled)
	doc.Set(d, "mcp", "servers", name)
	for key, value := range before {
		if modelled[key] == nil && !slices.Contains([]string{"command", "args", "env", "cwd", "url", "transport", "type", "headers"}, key) {
			doc.Fill(value, "mcp", "servers", name, key)
		}
	}
}
