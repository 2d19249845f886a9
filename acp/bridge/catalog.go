package bridge

import (
	"context"
	"errors"
	"sync"
	"time"

	"clawx/gateway"
)

// modelInfo is a row of "models.list".
type modelInfo struct {
	ID              string `json:"id"`
	Name            string `json:"name"`
	Provider        string `json:"provider"`
	Available       *bool  `json:"available"`
	ThinkingDefault string `json:"thinkingDefault"`
	ThinkingLevels  []struct {
		ID    string `json:"id"`
		Label string `json:"label"`
	} `json:"thinkingLevels"`
}

func modelRef(provider, id string) string {
	if id == "" {
		return ""
	}
	return provider + "/" + id
}

// catalog remembers what the Gateway's config offers, until that changes.
type catalog struct{ answers sync.Map }

func (c *catalog) forget() { c.answers.Clear() }

// remembered asks once for each name, however many callers want it. A failure is not kept.
func remembered[T any](c *catalog, name string, ask func() (T, error)) (T, error) {
	once, _ := c.answers.LoadOrStore(name, sync.OnceValues(ask))
	value, err := once.(func() (T, error))()
	if err != nil {
		c.answers.Delete(name)
	}
	return value, err
}

func (c *catalog) agents(ctx context.Context, conn *gateway.Conn) (gateway.Agents, error) {
	return remembered(c, "agents", func() (agents gateway.Agents, err error) {
		err = conn.Call(ctx, "agents.list", struct{}{}, &agents)
		return agents, err
	})
}

// offered returns part of the catalog, or nothing if it cannot be had: a chat works without it.
// The Gateway has no list of models while it refreshes that, so the session looks again later.
func offered[T any](s *session, get func(*gateway.Conn) (T, error)) (value T) {
	conn := s.link.current()
	if conn == nil {
		return value
	}
	value, err := get(conn)
	if refused, ok := errors.AsType[*gateway.Error](err); ok && refused.Code != gateway.CodeInvalidRequest && s.lookingAgain.CompareAndSwap(false, true) {
		time.AfterFunc(recheck, func() {
			s.lookingAgain.Store(false)
			s.with(s.key, false, (*session).announce)
		})
	} else if err != nil {
		s.log.Debug("reading what the Gateway offers", "error", err)
	}
	return value
}

func (s *session) agent() gateway.Agent {
	agents := offered(s, func(conn *gateway.Conn) (gateway.Agents, error) { return s.catalog.agents(s.ctx, conn) })
	agent, _ := agents.Find(s.agentID())
	return agent
}

func (s *session) models() []modelInfo {
	return offered(s, func(conn *gateway.Conn) ([]modelInfo, error) {
		return remembered(s.catalog, "models:"+s.agentID(), func() ([]modelInfo, error) {
			var answer struct {
				Models []modelInfo `json:"models"`
			}
			err := conn.Call(s.ctx, "models.list", gateway.AgentRef{ID: s.agentID()}, &answer)
			return answer.Models, err
		})
	})
}

func (s *session) commands() []gateway.Command {
	return offered(s, func(conn *gateway.Conn) ([]gateway.Command, error) {
		return remembered(s.catalog, "commands:"+s.agentID(), func() ([]gateway.Command, error) {
			return gateway.ListCommands(s.ctx, conn, s.agentID())
		})
	})
}
