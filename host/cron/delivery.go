package cron

import (
	"cmp"
	"context"
	"slices"

	"clawx/host/api"
)

// Senders implements api.Tasks.
func (s *Service) Senders(ctx context.Context) (senders []api.Sender, err error) {
	doc, err := s.runtime.ReadConfig(ctx)
	for _, channel := range doc.ChannelIDs() {
		for _, account := range doc.AccountIDs(channel) {
			senders = append(senders, api.Sender{Channel: channel, AccountID: account})
		}
	}
	return senders, err
}

// Recipients implements api.Tasks. The Gateway lists an account's directory and its past
// conversations under the agent that answers them, so every agent is asked.
func (s *Service) Recipients(ctx context.Context, sender api.Sender) (recipients []api.Recipient, err error) {
	doc, err := s.runtime.ReadConfig(ctx)
	if err != nil {
		return nil, err
	}
	for _, agentID := range doc.AgentIDs() {
		var found struct {
			Conversations []struct{ AccountID, Target, Label string }
		}
		query := struct {
			AgentID string `json:"agentId"`
			Channel string `json:"channel"`
			Limit   int    `json:"limit"`
		}{agentID, sender.Channel, 100}
		if err := s.runtime.Ask(ctx, "conversations.list", query, &found); err != nil {
			return nil, err
		}
		for _, c := range found.Conversations {
			if c.AccountID == sender.AccountID && !slices.ContainsFunc(recipients, func(r api.Recipient) bool { return r.To == c.Target }) {
				recipients = append(recipients, api.Recipient{To: c.Target, Label: cmp.Or(c.Label, c.Target)})
			}
		}
	}
	return recipients, nil
}
