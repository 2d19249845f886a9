// Package chat is the host's side of chatting: the list of chats, the conversations that are in
// memory, their drafts, and the bridge process that carries them over ACP.
package chat

import (
	"context"
	"crypto/ed25519"
	"errors"
	"fmt"
	"sync"

	"github.com/hashicorp/go-hclog"

	"clawx/acp"
	"clawx/acp/jsonrpc"
	"clawx/acp/sessionkey"
	"clawx/config/store"
	"clawx/gateway"
	"clawx/host/api"
)

// Runtime is what chatting needs of whoever runs the Gateway.
type Runtime interface {
	gateway.Caller
	Status() api.RuntimeStatus
	// Endpoint waits until the Gateway is ready.
	Endpoint(ctx context.Context) (url, token string, err error)
	DeviceKey() ed25519.PrivateKey
	OnEvent(func(gateway.Event)) (cancel func())
	OnReady(func(context.Context)) (cancel func())
	DefaultWorkspace() string
	CheckWorkspace(path string) error
}

// Options configure a Service.
type Options struct {
	Runtime Runtime
	Store   *store.Store
	// Files checks and decodes what is attached.
	Files api.Files
	// Publish is called with locks held, so it must neither block nor call back.
	Publish func(api.Event)
	Log     hclog.Logger
	Version string
	// Bridge is the command that runs our own bridge.
	Bridge []string
	// OtherBridge may name a command to run instead.
	OtherBridge func() []string
	// OtherBridgeDir is its state folder. `openclaw acp` would otherwise write in the user's own.
	OtherBridgeDir string
}

// Service ties the parts together.
type Service struct {
	List          *List
	Conversations *Conversations

	*shared
	end         context.CancelFunc
	unsubscribe []func()
}

// shared is what every part uses.
type shared struct {
	Options
	decisions
	// life ends when the service closes.
	life    context.Context
	workers sync.WaitGroup
	saver   *saver
	bridges *bridges
}

// New reads the stored list and drafts. It waits for nothing else.
func New(options Options) (*Service, error) {
	s := &Service{shared: &shared{Options: options}}
	s.life, s.end = context.WithCancel(context.Background())
	s.saver = newSaver(options.Publish)
	var err error
	if s.List, err = newList(s.shared); err == nil {
		s.Conversations, err = newConversations(s.shared, s.List)
	}
	if err != nil {
		s.end()
		s.saver.close()
		return nil, fmt.Errorf("reading the stored chats: %w", err)
	}
	s.List.conversations = s.Conversations
	s.bridges = &bridges{shared: s.shared, conversations: s.Conversations}
	s.unsubscribe = []func(){options.Runtime.OnEvent(s.List.onEvent), options.Runtime.OnEvent(s.Conversations.onGatewayEvent), options.Runtime.OnReady(s.onReady)}
	return s, nil
}

func (s *Service) onReady(ctx context.Context) {
	s.List.refresh()
	s.Conversations.retryLoads()
	// Even with no chat open, a channel or a schedule may need a command approved.
	if _, err := s.bridges.ready(ctx); err != nil && ctx.Err() == nil {
		s.Log.Error("the bridge did not start", "error", err)
	}
}

// BridgePID returns the bridge's process id, or 0 while there is none.
func (s *Service) BridgePID() int { return s.bridges.pid() }

// Key returns the key for a chat as a user typed it. A bare name belongs to the default agent.
func (s *Service) Key(typed string) (string, error) {
	key, err := sessionkey.Normalize(typed, s.List.defaultAgent())
	if err != nil {
		return "", &api.Error{Kind: api.Validation, Code: api.CodeChatKey, Err: err}
	}
	return key, nil
}

// Close stops the turns that were sent from here, ends the bridge and stores what is unsaved.
func (s *Service) Close() {
	for _, cancel := range s.unsubscribe {
		cancel()
	}
	s.Conversations.close()
	s.List.close()
	s.end()
	s.bridges.close()
	s.workers.Wait()
	s.saver.close()
}

// explain gives an error from the bridge or the Gateway its type. It returns nil for nil.
func explain(err error) error {
	if err == nil || errors.As(err, new(*api.Error)) {
		return err
	}
	typed := &api.Error{Kind: api.Internal, Detail: acp.FaultOf(err).Details, Err: err}
	refusal, refused := errors.AsType[*gateway.Error](err)
	switch {
	case refused:
		typed.Detail = refusal.Message
	case acp.FaultOf(err).Offline:
		typed.Kind, typed.Code = api.Unsupported, api.CodeGatewayDown
	case errors.Is(err, jsonrpc.ErrClosed):
		typed.Code = api.CodeBridgeFailed
	}
	return typed
}

func invalid(code api.Code) error { return &api.Error{Kind: api.Validation, Code: code} }

var (
	_ api.Chats         = (*List)(nil)
	_ api.Conversations = (*Conversations)(nil)
)
