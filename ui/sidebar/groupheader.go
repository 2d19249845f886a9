package sidebar

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"clawx/host/api"
	"clawx/ui/i18n"
	"clawx/ui/theme"
	w "clawx/ui/widgets"
)

// groupHeader is the row that names and folds a group.
type groupHeader struct {
	*w.Box
	list    *chatList
	id      string
	control *w.Pressable
	words   *w.Box
	shown   groupLook
}

type groupLook struct {
	workspace      api.Workspace
	count          int
	folded, asking bool
}

func newGroupHeader(list *chatList, id string) *groupHeader {
	h := &groupHeader{list: list, id: id, words: w.Row(6)}
	content := w.Row(4, w.Grow(h.words)).Inset(0, 4, 0, 8)
	h.control = w.NewPressable("", w.Ghost(8), content, func() {
		list.state.fold(id, !list.state.folded(id))
		list.refresh()
	})
	if workspace := list.group(id).workspace; workspace.Path != "" && !workspace.Default {
		var more *w.Pressable
		more = w.IconButton("ellipsis", i18n.T("common.more"), 24, func() { h.showMenu(w.Below(more)) })
		more.Within = h.control
		more.Hide()
		content.Add(more)
		h.control.OnMenu = h.showMenu
		h.control.OnActive = func(active bool) { w.SetVisible(more, active) }
	}
	h.Box = line(h.control)
	h.update()
	return h
}

func (h *groupHeader) update() {
	g, c := h.list.group(h.id), theme.Colors()
	asking := slices.ContainsFunc(g.chats, func(chat *api.Chat) bool { return chat.Asking })
	look := groupLook{g.workspace, len(g.chats), h.list.state.folded(h.id), asking}
	if look == h.shown {
		return
	}
	h.shown = look
	name, chevron := i18n.Workspace(g.workspace), theme.Icon("chevron-down")
	switch h.id {
	case pinnedGroup:
		name = i18n.T("sidebar.pinned")
	case archivedGroup:
		name = i18n.T("sidebar.archived")
	}
	if look.folded {
		chevron = "chevron-right"
	}
	h.control.Name, h.control.Tip = name, g.workspace.Path
	h.words.Set(w.Icon(chevron, 14, c.Muted), w.Shrink(w.Text(name, w.Semibold(13, theme.Alpha(c.Text, .85)))),
		w.Text(strconv.Itoa(look.count), w.Sans(11, c.Muted)))
	if g.workspace.Missing {
		h.words.Add(w.Pill(i18n.T("sidebar.unavailable"), c.Warning, theme.Alpha(c.Warning, .1)))
	}
	if look.folded && asking {
		h.words.Add(w.Icon("shield", 14, c.Warning))
	}
}

func (h *groupHeader) showMenu(at w.Anchor) {
	items := []w.Item{{Label: i18n.T("sidebar.nameWorkspace"), Icon: "pencil", Do: h.rename}}
	if h.shown.workspace.Missing {
		items = append(items, w.Item{Label: i18n.T("sidebar.deleteWorkspace"), Icon: "trash-2", Danger: true, Do: h.delete})
	}
	w.ShowMenu(items, 260, at)
}

func (h *groupHeader) rename() {
	workspace := h.shown.workspace
	field := w.NewField(i18n.T("sidebar.workspaceName"), workspace.Name, "")
	field.SetNote(workspace.Path)
	dialog := w.ShowDialog(i18n.T("sidebar.nameWorkspace"), 460, field)
	field.OnSubmit = func() {
		h.list.chats.NameWorkspace(workspace.Path, strings.TrimSpace(field.Text()))
		dialog.Close()
	}
	dialog.AddCancel()
	dialog.AddButton(i18n.T("common.save"), w.Primary, field.OnSubmit)
	w.Focus(field.Editor)
}

// delete removes the chats of a missing folder one by one. Those that fail stay, and are named.
func (h *groupHeader) delete() {
	path := h.shown.workspace.Path
	remaining := func() []api.Chat {
		return slices.DeleteFunc(slices.Clone(h.list.chats.List().Chats), func(chat api.Chat) bool { return chat.Workspace != path })
	}
	message := i18n.N("sidebar.deleteWorkspaceMessage", len(remaining())) + "\n" + path
	w.Confirm(i18n.T("sidebar.deleteWorkspace"), message, i18n.T("common.delete"), i18n.T("sidebar.deleted"),
		func(ctx context.Context) error {
			var failures []error
			for _, chat := range remaining() {
				if err := h.list.remove(ctx, chat); err != nil {
					failures = append(failures, fmt.Errorf("%s: %w", chat.Title, err))
				}
			}
			if err := errors.Join(failures...); err != nil {
				return &api.Error{Kind: api.Internal, Code: "chats-not-deleted", Detail: err.Error(), Err: err}
			}
			return nil
		})
}
