package api

import "slices"

// Chat returns the chat with that key, or the zero Chat.
func (l ChatList) Chat(key string) Chat {
	for i := range l.Chats {
		if l.Chats[i].Key == key {
			return l.Chats[i]
		}
	}
	return Chat{}
}

// AgentName returns what to call an agent.
func (l ChatList) AgentName(id string) string {
	if i := slices.IndexFunc(l.Agents, func(a Agent) bool { return a.ID == id && a.Name != "" }); i >= 0 {
		return l.Agents[i].Name
	}
	return id
}

// Failure returns what keeps the runtime from starting until the user acts, or nil.
func (s RuntimeStatus) Failure() *Error {
	for _, part := range []Component{s.Node, s.OpenClaw} {
		if part.State == ComponentFailed && !s.Gateway.Attached {
			return part.Err
		}
	}
	if s.Gateway.State == GatewayError {
		return s.Gateway.Err
	}
	return nil
}
