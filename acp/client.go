// Package acp is the app's client of the Agent Client Protocol. It knows sessions by their keys,
// whatever ids the agent gives them, and works with any agent as far as that agent allows.
package acp

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"

	sdk "github.com/coder/acp-go-sdk"
	"github.com/hashicorp/go-hclog"

	"clawx/acp/jsonrpc"
	"clawx/acp/model"
	"clawx/acp/wire"
)

// ErrNoHistory refuses an agent that cannot replay a session.
var ErrNoHistory = errors.New("the bridge does not support session/load")

// Handler receives what the agent says, in order and on one goroutine. It must not wait for a call.
type Handler interface {
	Update(from *Client, key string, update wire.Update)
	Request(key string, request *Request)
}

// Client is one connection to an agent.
type Client struct {
	peer *jsonrpc.Peer
	done chan struct{}

	mu        sync.Mutex
	extras    bool
	ids, keys map[string]string // of the sessions whose id is not their key
}

// NewClient talks to an agent until in ends.
func NewClient(in io.Reader, out io.Writer, handler Handler, log hclog.Logger) *Client {
	c := &Client{peer: jsonrpc.NewPeer(out, log), done: make(chan struct{}), ids: map[string]string{}, keys: map[string]string{}}
	go func() {
		defer close(c.done)
		c.peer.Serve(in, func(r *jsonrpc.Request) {
			switch r.Method {
			case sdk.ClientMethodSessionUpdate:
				if n := new(wire.Notification); r.Decode(n) {
					handler.Update(c, c.key(n.SessionID), n.Update)
				}
			case sdk.ClientMethodSessionRequestPermission:
				if params := new(sdk.RequestPermissionRequest); r.Decode(params) {
					handler.Request(c.key(string(params.SessionId)), newRequest(r, params))
				}
			default:
				r.Unknown()
			}
		})
	}()
	return c
}

// Done is closed once the agent has gone and every call has failed with jsonrpc.ErrClosed.
func (c *Client) Done() <-chan struct{} { return c.done }

// HasExtras reports whether the agent understands package wire's extras.
func (c *Client) HasExtras() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.extras
}

func (c *Client) key(id string) string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return cmp.Or(c.keys[id], id)
}

func (c *Client) id(key string) sdk.SessionId {
	c.mu.Lock()
	defer c.mu.Unlock()
	return sdk.SessionId(cmp.Or(c.ids[key], key))
}

// Initialize must succeed before any other call.
func (c *Client) Initialize(ctx context.Context, version string) error {
	answer, err := jsonrpc.Call[sdk.InitializeResponse](ctx, c.peer, sdk.AgentMethodInitialize, sdk.InitializeRequest{
		ProtocolVersion:    sdk.ProtocolVersionNumber,
		ClientInfo:         &sdk.Implementation{Name: "clawx", Version: version},
		ClientCapabilities: sdk.ClientCapabilities{Meta: wire.With(struct{}{})},
	})
	switch {
	case err != nil:
		return err
	case answer.ProtocolVersion != sdk.ProtocolVersionNumber:
		return fmt.Errorf("the bridge speaks ACP version %d, and ClawX version %d", answer.ProtocolVersion, sdk.ProtocolVersionNumber)
	case !answer.AgentCapabilities.LoadSession:
		return ErrNoHistory
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	_, c.extras = wire.From[struct{}](answer.AgentCapabilities.Meta)
	return nil
}

// Session is what an agent reports on opening one. The extras are zero if it has none.
type Session struct {
	wire.SessionExtras
	Options []sdk.SessionConfigOption
}

func session(meta sdk.Meta, options []sdk.SessionConfigOption) Session {
	extras, _ := wire.From[wire.SessionExtras](meta)
	return Session{SessionExtras: extras, Options: options}
}

// New starts a session under key.
func (c *Client) New(ctx context.Context, key, cwd string) (Session, error) {
	params := sdk.NewSessionRequest{Cwd: cwd, McpServers: []sdk.McpServer{}}
	if err := params.Meta.Set(wire.SessionKeyMeta, key); err != nil {
		return Session{}, err
	}
	answer, err := jsonrpc.Call(ctx, c.peer, sdk.AgentMethodSessionNew, params, func(answer sdk.NewSessionResponse) {
		c.mu.Lock()
		defer c.mu.Unlock()
		if id := string(answer.SessionId); id != key {
			c.ids[key], c.keys[id] = id, key
		}
	})
	return session(answer.Meta, answer.ConfigOptions), err
}

// Load replays a session to the Handler, with about older messages more than usual.
func (c *Client) Load(ctx context.Context, key, cwd string, older int) (Session, error) {
	params := sdk.LoadSessionRequest{SessionId: c.id(key), Cwd: cwd, McpServers: []sdk.McpServer{}, Meta: wire.With(wire.LoadExtras{Older: older})}
	answer, err := jsonrpc.Call[sdk.LoadSessionResponse](ctx, c.peer, sdk.AgentMethodSessionLoad, params)
	return session(answer.Meta, answer.ConfigOptions), err
}

// Close frees what the agent holds for a session. The session itself stays.
func (c *Client) Close(ctx context.Context, key string) error {
	_, err := jsonrpc.Call[struct{}](ctx, c.peer, sdk.AgentMethodSessionClose, sdk.CloseSessionRequest{SessionId: c.id(key)})
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.keys, c.ids[key])
	delete(c.ids, key)
	return err
}

// List returns the working directory of each session, by key.
func (c *Client) List(ctx context.Context) (map[string]string, error) {
	folders := map[string]string{}
	for params := (sdk.ListSessionsRequest{}); ; {
		page, err := jsonrpc.Call[sdk.ListSessionsResponse](ctx, c.peer, sdk.AgentMethodSessionList, params)
		if err != nil {
			return nil, err
		}
		for _, info := range page.Sessions {
			folders[c.key(string(info.SessionId))] = info.Cwd
		}
		if params.Cursor = page.NextCursor; params.Cursor == nil || len(page.Sessions) == 0 {
			return folders, nil
		}
	}
}

// SetOption changes a setting of a session, and returns them all.
func (c *Client) SetOption(ctx context.Context, key, id, value string) ([]sdk.SessionConfigOption, error) {
	params := sdk.SetSessionConfigOptionValueId{SessionId: c.id(key), ConfigId: sdk.SessionConfigId(id), Value: sdk.SessionConfigValueId(value)}
	answer, err := jsonrpc.Call[sdk.SetSessionConfigOptionResponse](ctx, c.peer, sdk.AgentMethodSessionSetConfigOption, params)
	return answer.ConfigOptions, err
}

// Message is what a user sends.
type Message struct {
	// ID is unique to the message.
	ID, Text string
	Files    []*model.Attachment
	// Rejoin follows the turn of a message that an earlier bridge was given, and sends nothing.
	Rejoin bool
}

// blocks has the text, then the images, then a link to each other file, or its content if it has any.
func (m Message) blocks() []wire.Block {
	blocks, others := []wire.Block{wire.Text(m.Text)}, []wire.Block{}
	for _, file := range m.Files {
		switch {
		case file.Data == nil:
			others = append(others, wire.Block{Type: wire.BlockLink, Name: file.Name, URI: file.URI})
		case strings.HasPrefix(file.MimeType, "image/"):
			blocks = append(blocks, wire.Block{Type: wire.BlockImage, MimeType: file.MimeType, Data: file.Data, URI: file.Name})
		default:
			others = append(others, wire.Block{Type: wire.BlockResource, Resource: &wire.Resource{URI: file.Name, MimeType: file.MimeType, Blob: file.Data}})
		}
	}
	return append(blocks, others...)
}

// Prompt sends a message and returns at once. done is called once, in order with the Handler,
// with how the turn ended, and with the error if there was one.
func (c *Client) Prompt(key string, m Message, done func(wire.Turn, error)) {
	params := wire.Prompt{SessionID: string(c.id(key)), Blocks: m.blocks(), Meta: wire.PromptMeta{
		SessionKey: key, MessageID: m.ID, PrefixCwd: new(!strings.HasPrefix(m.Text, "/")), Extras: wire.PromptExtras{Rejoin: m.Rejoin},
	}}
	jsonrpc.Start(c.peer, sdk.AgentMethodSessionPrompt, params, func(answer sdk.PromptResponse, err error) {
		end := wire.Turn{State: wire.Done}
		switch {
		case err != nil:
			fault := FaultOf(err)
			end = wire.Turn{State: wire.Failed, Cause: fault.Cause, Message: fault.Details}
		case answer.StopReason == sdk.StopReasonCancelled:
			end.State = wire.Stopped
		case answer.StopReason == sdk.StopReasonMaxTokens:
			end.State = wire.Truncated
		case answer.StopReason != sdk.StopReasonEndTurn:
			end = wire.Turn{State: wire.Failed, Message: string(answer.StopReason)}
		}
		done(end, err)
	})
}

// Cancel asks the agent to stop a session's turn.
func (c *Client) Cancel(key string) {
	c.peer.Notify(sdk.AgentMethodSessionCancel, sdk.CancelNotification{SessionId: c.id(key)})
}

// FaultOf returns what an error from the agent says. Details is never empty.
func FaultOf(err error) wire.Fault {
	var fault wire.Fault
	if refusal, ok := errors.AsType[*jsonrpc.Error](err); ok {
		_ = json.Unmarshal(refusal.Data, &fault) // other agents put anything there
	}
	fault.Details = cmp.Or(fault.Details, err.Error())
	return fault
}
