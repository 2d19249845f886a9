package pages

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"clawx/host/api"
	"clawx/test/harness"
)

// The entry of the server's README, with a version and a file of its own.
const memoryReadme = "```json\r\n" + `{
  "mcpServers": {
    "memory": {
      "command": "npx",
      "args": [
        "-y",
        "@modelcontextprotocol/server-memory@2026.8.31"
      ],
      "env": {
        "MEMORY_FILE_PATH": %q
      }
    }
  }
}` + "\r\n```"

// keepNPM lets npx find the user's registry and cache from the new home folder.
func keepNPM(t testing.TB) {
	home, err := os.UserHomeDir()
	check(t, err)
	for name, value := range map[string]string{"NPM_CONFIG_USERCONFIG": filepath.Join(home, ".npmrc"), "NPM_CONFIG_CACHE": filepath.Join(home, ".npm")} {
		if os.Getenv(name) == "" {
			t.Setenv(name, value)
		}
	}
}

// weatherServer is a remote MCP server with one tool, which wants providerKey.
func weatherServer(w http.ResponseWriter, r *http.Request) {
	var call struct {
		ID     json.RawMessage
		Method string
	}
	body, _ := io.ReadAll(r.Body)
	switch {
	case r.Header.Get("Authorization") != "Bearer "+providerKey:
		w.WriteHeader(http.StatusUnauthorized)
	case json.Unmarshal(body, &call) != nil:
		w.WriteHeader(http.StatusMethodNotAllowed)
	case call.ID == nil:
		w.WriteHeader(http.StatusAccepted)
	default:
		fmt.Fprintf(w, `{"jsonrpc":"2.0","id":%s,"result":%s}`, call.ID, map[string]string{
			"initialize": `{"protocolVersion":"2025-06-18","capabilities":{"tools":{}},"serverInfo":{"name":"weather","version":"1"}}`,
			"tools/list": `{"tools":[{"name":"forecast","description":"Tells tomorrow's weather.","inputSchema":{"type":"object"}}]}`,
			"tools/call": `{"content":[{"type":"text","text":"Snow in 札幌"}]}`,
		}[call.Method])
	}
}

// borrow calls a tool of an MCP server, which OpenClaw offers through its own tool_call.
func borrow(tool string, args harness.Args) harness.Step {
	return harness.Call("tool_call", harness.Args{"id": tool, "args": args})
}

// toolResult sends a message whose script makes so many calls, and returns what the last one gave.
func (u *user) toolResult(message string, calls int) (result string) {
	u.T.Helper()
	u.open("agent:main:borrowing", "<Message")
	u.Send(message)
	u.patiently("the tools", func() bool {
		return slices.ContainsFunc(u.model.Requests(message), func(r harness.Request) bool {
			result = r.ToolResult
			return r.Round == calls
		})
	})
	u.AwaitReplies()
	return result
}

func (u *user) saveServer(text, action string, shows ...string) {
	u.T.Helper()
	u.Paste("Definition", text)
	u.Click("Continue")
	u.See(shows...)
	u.Screenshot("mcp-review")
	u.submit(action)
}

func (u *user) awaitChecks() {
	var servers []api.MCPServer
	u.T.Helper()
	u.patiently("the checks", func() bool {
		var err error
		servers, err = u.Host.MCP.List(u.T.Context())
		check(u.T, err)
		return !slices.ContainsFunc(servers, func(s api.MCPServer) bool { return s.State == api.MCPChecking })
	})
	for _, server := range servers {
		if server.Problem != nil {
			u.T.Logf("%s: %v", server.Name, server.Problem)
		}
	}
}

func (u *user) addMCPServers(t *testing.T) {
	weather := httptest.NewServer(http.HandlerFunc(weatherServer))
	defer weather.Close()
	// The name has what makes a value count as a secret, so the server gets it from the secret store.
	graph := filepath.Join(t.TempDir(), "graph=1.jsonl")

	u.open("mcp", "No MCP servers yet")
	u.Click("Add server")
	u.Paste("Definition", `{"mcpServers": {"memory": {"command": "npx" "args": []}}}`)
	u.Click("Continue")
	u.See("not valid JSON", "1:45")
	u.saveServer(fmt.Sprintf(memoryReadme, graph), "Allow and run", "Run this command?", "npx -y @modelcontextprotocol/server-memory@2026.8.31", "MEMORY_FILE_PATH=")
	u.Click("Add server")
	remote := `{"servers": {"weather": {"type": "http", "url": "` + weather.URL + `/mcp", "headers": {"Authorization": "Bearer %s"},}}} // for VS Code`
	u.saveServer(fmt.Sprintf(remote, "expired-key"), "Connect", "Connect to this server?", weather.URL)
	u.awaitChecks()
	u.See("memory", "9 tools", "create_entities", "weather", "Failed", "401")
	u.Screenshot("mcp")

	u.Click("Edit")
	if shown := u.Value("Definition"); strings.Contains(shown, "expired-key") || !strings.Contains(shown, weather.URL) {
		t.Errorf("the form holds %s", shown)
	}
	u.saveServer(fmt.Sprintf(remote, providerKey), "Connect", "Connect to this server?")
	u.See("weather", "1 tool")
	u.Click("weather")
	u.See("Authorization: ••••", "forecast", "Tells tomorrow's weather.")
	u.Click("Close")

	u.model.On("note the cat",
		borrow("memory__create_entities", harness.Args{"entities": []harness.Args{{"name": "Tama", "entityType": "cat", "observations": []string{"naps"}}}}),
		harness.Then(), borrow("weather__forecast", harness.Args{}), harness.Echo())
	if result := u.toolResult("note the cat", 2); !strings.Contains(result, "Snow in 札幌") {
		t.Errorf("the remote tool gave %s", result)
	}
	if stored, err := os.ReadFile(graph); !strings.Contains(string(stored), `"Tama"`) {
		t.Errorf("the server stored %q: %v", stored, err)
	}
}

func (u *user) removeMCPServers(t *testing.T) {
	u.open("mcp", "9 tools")
	u.Click("Enable memory")
	u.See("memory", "Off", "weather")
	u.Click("Remove")
	u.submit("Remove")
	u.SeeNo("weather")
	u.model.On("recall the cat", borrow("memory__read_graph", harness.Args{}), harness.Echo())
	if result := u.toolResult("recall the cat", 1); !strings.Contains(result, "Unknown tool") {
		t.Errorf("a server that is off gave %s", result)
	}
	if servers := u.config().Object("mcp", "servers"); len(servers) != 1 || servers.Get("memory", "enabled") != false {
		t.Errorf("the config has %v", servers)
	}
}
