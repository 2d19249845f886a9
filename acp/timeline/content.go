package timeline

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"time"

	"clawx/acp/model"
	"clawx/acp/wire"
)

func (e *editor) userChunk(u *wire.Update, now time.Time) {
	if u.Content.Block == nil {
		return
	}
	last := e.last()
	same := last != nil && last.User != nil &&
		(u.MessageID == last.ID || u.MessageID == "" && len(last.Items) == 0 && (last.State == model.TurnDone || last.State.Active()))
	if same && last.State.Active() {
		return // the echo of a message that is on screen already
	}
	if !same {
		if last != nil && last.State.Active() {
			e.setState(wire.Turn{State: wire.Done}, now)
		}
		id := u.MessageID
		if slices.ContainsFunc(e.Turns, func(turn *model.Turn) bool { return turn.ID == id }) {
			id = ""
		}
		e.add(id).User = &model.UserMessage{}
	}
	turn := e.turn()
	user := *turn.User
	user.EntryID = cmp.Or(u.Meta.Extras.EntryID, user.EntryID)
	user.Text += u.Content.Block.String()
	if file := attachment(u.Content.Block); file != nil {
		user.Attachments = append(slices.Clip(user.Attachments), file)
	}
	turn.User = &user
}

func (e *editor) agentChunk(u *wire.Update, kind model.ItemKind) {
	block := u.Content.Block
	if block == nil {
		return
	}
	if block.Type != wire.BlockText {
		item := &model.Item{ID: e.freeID("content"), Kind: model.ItemAttachment, Attachment: attachment(block)}
		if item.Attachment == nil {
			item.Kind, item.Text = model.ItemUnsupported, block.Type
		}
		e.put(item)
		return
	}
	id, text := "message:"+u.MessageID, block.String()
	if u.Meta.Extras.Replace {
		if item := e.find(id); item != nil {
			e.rewrite(item, text, true)
			return
		}
	}
	if items := e.turn().Items; len(items) > 0 {
		open := items[len(items)-1]
		if open.Kind == kind && (open.ID == id || strings.HasPrefix(open.ID, id+"#")) {
			e.rewrite(open, text, false)
			return
		}
	}
	if text = strings.TrimLeft(text, "\r\n"); text != "" {
		e.put(&model.Item{ID: e.freeID(id), Kind: kind, Text: text})
	}
}

// rewrite adds to the text of an item, or replaces it. An item without text goes.
func (e *editor) rewrite(item *model.Item, text string, replace bool) {
	if !replace {
		text = item.Text + text
	}
	if text != "" {
		e.put(&model.Item{ID: item.ID, Kind: item.Kind, Text: text})
		return
	}
	i, turn := e.index(item.ID), e.turn()
	turn.Items = slices.Delete(turn.Items, i, i+1)
}

func attachment(block *wire.Block) *model.Attachment {
	file := &model.Attachment{Name: block.Name, MimeType: block.MimeType, URI: block.URI, Data: block.Data}
	switch {
	case block.Type == wire.BlockImage, block.Type == wire.BlockLink:
	case block.Type == wire.BlockResource && block.Resource != nil:
		file.MimeType, file.URI, file.Data = block.Resource.MimeType, block.Resource.URI, block.Resource.Blob
	default:
		return nil
	}
	if file.Name == "" && file.URI != "" {
		file.Name = path.Base(file.URI)
	}
	return file
}

func (e *editor) tool(u *wire.Update) {
	id := "tool:" + u.ToolCallID
	call := model.ToolCall{ID: u.ToolCallID, Status: model.StatusPending}
	if item := e.find(id); item != nil {
		call = *item.Tool
	} else if u.Kind == wire.ToolUpdate && u.Title == "" {
		return // news of a call from a turn that is over
	}
	call.Title = cmp.Or(u.Title, call.Title)
	call.Status = cmp.Or(model.Status(u.Status), call.Status)
	if input := string(u.RawInput); input != "" && input != "null" {
		call.Input = input
	}
	if u.Content.List != nil {
		var texts []string
		for _, entry := range u.Content.List {
			if entry.Content.Type == wire.BlockText {
				texts = append(texts, entry.Content.String())
			}
		}
		call.Output = strings.Join(texts, "\n")
	}
	e.put(&model.Item{ID: id, Kind: model.ItemTool, Tool: &call})
}

func (e *editor) plan(u *wire.Update) {
	item := &model.Item{ID: "plan", Kind: model.ItemPlan}
	for _, entry := range u.Entries {
		item.Plan = append(item.Plan, model.PlanEntry{Text: entry.Content, Status: model.Status(entry.Status)})
	}
	e.put(item)
}
