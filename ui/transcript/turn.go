package transcript

import (
	"maps"
	"strings"
	"time"

	"fyne.io/fyne/v2"

	"clawx/acp/model"
	"clawx/ui/doc"
	"clawx/ui/i18n"
	"clawx/ui/loop"
	"clawx/ui/text"
	"clawx/ui/theme"
)

const (
	turnGap    = 16
	blockGap   = 12
	avatarSize = 32
	lingerTime = time.Second // for which a tool call stays open once it has finished
)

// turnView makes the rows of one turn.
type turnView struct {
	doc.Section
	t       *Transcript
	turn    *model.Turn
	last    bool
	seconds int // elapsed, while the turn runs

	// These are by item ID.
	texts     map[string]*doc.Markdown
	offsets   map[string]*fyne.Position
	lingering map[string]bool

	lookups map[fileKey]*fileLookup

	// passages is the text of the turn indexed, while a search needs it.
	passages []passage
	indexed  *model.Turn
}

func newTurnView(t *Transcript, turn *model.Turn) *turnView {
	v := &turnView{t: t, turn: turn, lingering: map[string]bool{}, lookups: map[fileKey]*fileLookup{}}
	v.Section = doc.Section{Key: keyOf(turn), Rows: v.rows, Unload: v.unload, Height: 2*turnGap + 40}
	if turn.User != nil {
		v.Height += 24 + doc.GuessHeight(len(turn.User.Text))
	}
	for _, item := range turn.Items {
		v.Height += blockGap + doc.GuessHeight(4*len(item.Text)) // Markdown has many short lines
	}
	return v
}

// unload lets go of what takes memory.
func (v *turnView) unload() {
	v.texts = nil
	maps.DeleteFunc(v.lookups, func(key fileKey, _ *fileLookup) bool { return key.picture })
}

// set reports whether anything changed.
func (v *turnView) set(turn *model.Turn, last bool) bool {
	if turn == v.turn && last == v.last {
		return false
	}
	for i, before := range v.turn.Items[:min(len(v.turn.Items), len(turn.Items))] {
		if now := turn.Items[i]; now != before && now.ID == before.ID && isRunning(before) && !isRunning(now) {
			v.linger(now.ID)
		}
	}
	v.turn, v.last = turn, last
	v.Changed()
	return true
}

func isRunning(item *model.Item) bool {
	return item.Kind == model.ItemTool && item.Tool.Status == model.StatusRunning
}

func (v *turnView) linger(id string) {
	v.lingering[id] = true
	loop.After(lingerTime, func() {
		delete(v.lingering, id)
		v.Changed()
		v.t.RefreshSoon()
	})
}

// entry returns the value for an item, which it makes if need be.
func entry[V any](values *map[string]*V, id string) *V {
	if *values == nil {
		*values = map[string]*V{}
	}
	if (*values)[id] == nil {
		(*values)[id] = new(V)
	}
	return (*values)[id]
}

func (v *turnView) ticking() bool { return v.turn.State.Active() && !v.turn.Started.IsZero() }

// fold is the state of something that folds, as a row needs it.
type fold struct {
	v    *turnView
	id   string
	open bool
}

// fold gives the user's choice, if they made one, the last word.
func (v *turnView) fold(id string, open bool) fold {
	if chosen, ok := v.t.folds[foldKey{v.Key, id}]; ok {
		open = chosen
	}
	return fold{v, id, open}
}

func (f fold) toggle() {
	f.v.t.folds[foldKey{f.v.Key, f.id}] = !f.open
	f.v.t.Hold()
	f.v.Changed()
}

func (f fold) chevron() theme.Icon {
	if f.open {
		return "chevron-down"
	}
	return "chevron-right"
}

func (v *turnView) rows() []doc.Row {
	rows := v.appendUser(nil)
	rows = append(rows, doc.Row{ID: doc.RowID{Item: "\x00avatar"}, Gap: turnGap, Content: avatar{}})
	start := len(rows)
	for items := v.turn.Items; len(items) > 0; {
		n := 1
		if items[0].Kind == model.ItemTool {
			for n < len(items) && items[n].Kind == model.ItemTool {
				n++
			}
			rows = v.appendImageTasks(v.appendTools(rows, items[:n]), items[:n])
		} else {
			rows = v.appendItem(rows, items[0], v.turn.State.Active() && len(items) == 1)
		}
		items = items[n:]
	}
	if rows = v.appendEnding(v.appendActivity(v.appendAttachments(rows))); len(rows) == start {
		rows[start-1] = doc.Row{Content: doc.Space(0)}
		return rows
	}
	// The first line sits level with the middle of the avatar.
	rows[start].Gap = 0
	if first, ok := rows[start].Content.(doc.Lined); ok {
		rows[start].Gap = max(0, avatarSize-first.LineHeight()) / 2
	}
	return rows
}

func (v *turnView) appendItem(rows []doc.Row, item *model.Item, growing bool) []doc.Row {
	row := replyRow(item.ID, nil)
	switch item.Kind {
	case model.ItemText:
		return entry(&v.texts, item.ID).AppendRows(rows, item.Text, growing, row)
	case model.ItemThought:
		return v.appendThought(rows, item, growing)
	case model.ItemPlan:
		row.Content = plan{item: item}
	case model.ItemPermission:
		row.Content = permission{t: v.t, request: item.Permission}
	case model.ItemAttachment:
		if !isInlineImage(item.Attachment) {
			return rows // its card follows the prose
		}
		row.Content = inlineImage{v.t, item.Attachment}
	case model.ItemCompaction:
		row.Content = compaction{}
	default:
		row.Content = note{icon: "info", text: i18n.T("transcript.unsupported", item.Text)}
	}
	return append(rows, row)
}

// prose returns what the turn's Copy takes: the Markdown of its replies.
func prose(turn *model.Turn) string {
	var parts []string
	for _, item := range turn.Items {
		if s := strings.TrimSpace(item.Text); item.Kind == model.ItemText && s != "" {
			parts = append(parts, s)
		}
	}
	return strings.Join(parts, "\n\n")
}

// replyRow returns a row of the assistant's side.
func replyRow(id string, content doc.Content) doc.Row {
	return doc.Row{ID: doc.RowID{Item: id}, Gap: blockGap, Height: 28, Frame: indent{}, Content: content}
}

// indent keeps a row clear of the avatar.
type indent struct{}

func (indent) Build(b *doc.Builder) { b.Left += avatarSize + blockGap }

// avatar has no height: it hangs beside the rows that follow.
type avatar struct{}

func (avatar) Build(b *doc.Builder) {
	r := text.Rect{W: avatarSize, H: avatarSize}
	b.Box(r, text.Box{Fill: theme.Colors().Wash, Radius: avatarSize / 2})
	b.Icon("sparkles", 16, r, theme.Colors().Text)
}
