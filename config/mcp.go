package config

import "slices"

// MCPLauncher is the subcommand through which the Gateway starts the app's MCP servers. Its first
// arguments are --home and the profile's folder.
const MCPLauncher = "launch-mcp"

// UsesLauncher reports whether d, an entry of mcp.servers, starts through MCPLauncher.
func (d Doc) UsesLauncher() bool {
	args := d.Strings("args")
	return len(args) > 3 && args[0] == MCPLauncher
}

// repointLaunchers follows a program or a profile that has moved.
func (s Seed) repointLaunchers(doc Doc) {
	servers, home := doc.Object("mcp", "servers"), slices.Index(s.Resolver, "--home")
	for name := range servers {
		if server := servers.Object(name); home > 0 && server.UsesLauncher() {
			server.Set(s.Resolver[0], "command")
			server.Set(slices.Concat([]string{MCPLauncher}, s.Resolver[home:], server.Strings("args")[3:]), "args")
		}
	}
}

// ParseValue reads JSON5 as leniently as the config is read. It fails with a *SyntaxError.
func ParseValue(text string) (any, error) { return parse("", text) }
