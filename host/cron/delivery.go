package cron

import (
	"cmp"
	"context"
	"slices"
	"time"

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

// recipientsFresh is how long a list of recipients is reused: a directory is a call to the vendor.
const recipientsFresh = time.Minute

type foundRecipients struct {
	list []api.Recipient
	at   time.Time
}

// Recipients implements api.Tasks. An empty list is not kept, since the user's next step is to
// write to the bot and look again.
func (s *Service) Recipients(ctx context.Context, sender api.Sender) ([]api.Recipient, error) {
	if known, ok := s.recipients.Load(sender); ok && time.Since(known.(foundRecipients).at) < recipientsFresh {
		return known.(foundRecipients).list, nil
	}
	list, err := s.findRecipients(ctx, sender)
	if len(list) > 0 {
		s.recipients.Store(sender, foundRecipients{list, time.Now()})
	}
	return list, err
}

// findRecipients asks every agent, because the Gateway lists an account's directory and its past
// conversations under the agent that answers them.
func (s *Service) findRecipients(ctx context.Context, sender api.Sender) (recipients []api.Recipient, err error) {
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
