package chat

import (
	"context"
	"slices"
	"strings"
	"sync"

	"clawx/gateway/transcript"
	"clawx/host/api"
)

const (
	maxHits = 30
	// maxSearchMemory is how many bytes of text a search keeps for its next query.
	maxSearchMemory = 32 << 20
	// snippetLead is how many characters of a snippet come before the match.
	snippetLead, snippetLength = 24, 120
)

// searcher reads chats itself, since the Gateway's index knows only whole words between spaces and
// still holds the turns that a rewind removed. The index only says which chats to read first.
type searcher struct {
	list *List
	mu   sync.Mutex
	read map[string][]said
	size int
}

// said is the text of a message, and the entry that begins its turn.
type said struct{ entryID, text string }

// NewSearch implements api.Chats.
func (l *List) NewSearch() api.Search { return (&searcher{list: l, read: map[string][]said{}}).search }

func (s *searcher) search(ctx context.Context, query string, found func(api.Hit)) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	sought, hits := api.Fold(strings.TrimSpace(query)), 0
	var failure error
	for _, chat := range s.order(ctx, query) {
		messages, err := s.messages(ctx, chat.Key)
		if ctx.Err() != nil || api.HasCode(err, api.CodeGatewayDown) {
			return err
		}
		if err != nil {
			failure = err // one chat that cannot be read does not hide the others
		}
		for _, message := range slices.Backward(messages) {
			if snippet := snippetOf(message.text, sought); snippet != "" {
				found(api.Hit{Key: chat.Key, Title: chat.Title, EntryID: message.entryID, Snippet: snippet})
				hits++
				break
			}
		}
		if hits == maxHits {
			break
		}
	}
	return explain(failure)
}

// order returns the chats that the index names, and then the rest, each newest first.
func (s *searcher) order(ctx context.Context, query string) []api.Chat {
	params := struct {
		Query string   `json:"query"`
		Limit int      `json:"limit"`
		Scope struct{} `json:"scope"`
	}{Query: query, Limit: 25}
	var answer struct {
		Results []struct {
			Key string `json:"sessionKey"`
		} `json:"results"`
	}
	if err := s.list.Runtime.Call(ctx, "sessions.search", params, &answer); err != nil && ctx.Err() == nil {
		s.list.Log.Warn("searching without the Gateway's index", "error", err)
	}
	named := map[string]int{}
	for _, result := range answer.Results {
		named[result.Key] = 1
	}
	chats := slices.Clone(s.list.List().Chats)
	slices.SortFunc(chats, func(a, b api.Chat) int { return 2*(named[b.Key]-named[a.Key]) + b.Updated.Compare(a.Updated) })
	return chats
}

func (s *searcher) messages(ctx context.Context, key string) ([]said, error) {
	if messages, known := s.read[key]; known {
		return messages, nil
	}
	rows, err := transcript.Newest(ctx, s.list.Runtime, key, transcript.MaxRows)
	var messages []said
	entryID, size := "", 0
	for _, row := range rows {
		text := row.Content.Text()
		if row.StartsTurn() {
			entryID, text = row.Record.ID, transcript.NameLinks(transcript.Typed(text))
		} else if row.Role != transcript.RoleAssistant || row.Hidden() || transcript.Silent(text) {
			continue
		}
		messages, size = append(messages, said{entryID, text}), size+len(text)
	}
	if err == nil && s.size+size <= maxSearchMemory {
		s.read[key], s.size = messages, s.size+size
	}
	return messages, err
}

// snippetOf returns the text around what is sought, or "" if it is not there.
func snippetOf(text, sought string) string {
	at := strings.Index(api.Fold(text), sought)
	if at < 0 {
		text = api.Bare(text)
		if at = strings.Index(api.Fold(text), sought); at < 0 {
			return ""
		}
	}
	lead := []rune(text[:at])
	if len(lead) > snippetLead {
		lead = append([]rune{'…'}, lead[len(lead)-snippetLead:]...)
	}
	return transcript.Headline(string(lead)+text[at:], snippetLength)
}
