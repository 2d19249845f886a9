package chat

import (
	"context"
	"image/color"
	"slices"

	"clawx/host/api"
	"clawx/ui/i18n"
	"clawx/ui/pages"
	"clawx/ui/theme"
	w "clawx/ui/widgets"
)

// footer is the line under the composer: the chat's workspace, what extensions add, and the Gateway's state.
type footer struct {
	*w.Box
	host      api.Host
	slot      *w.Box
	status    *w.Pressable
	key       string
	workspace api.Workspace
	editable  bool
	state     string
	tint      color.NRGBA
}

func newFooter(host api.Host, links Links, items []pages.Page) *footer {
	f := &footer{host: host, slot: w.Row(0)}
	f.status = w.NewPressable("", w.Ghost(11), w.Row(0), links.OpenGateway)
	f.status.Tip = i18n.T("composer.gatewayTip")
	f.Box = w.Row(8, w.Grow(f.slot)).Inset(4, 4, 0, 4).Fix(0, 30)
	for _, item := range items {
		f.Add(item)
	}
	f.Add(f.status)
	f.showStatus(host.Runtime.Status())
	return f
}

func (f *footer) showStatus(status api.RuntimeStatus) {
	if state, tint := pages.Summary(status); state != f.state || tint != f.tint {
		f.state, f.tint, f.status.Name = state, tint, state
		f.status.SetContent(w.Row(6, w.Dot(6, tint), w.Text(state, w.Sans(11, theme.Colors().Muted))).Pad(8, 0).Fix(0, 22))
	}
}

func (f *footer) show(conversation api.Conversation) {
	workspace := api.Workspace{Path: conversation.Workspace, Name: conversation.Workspace, Default: conversation.Workspace == ""}
	known := f.host.Chats.List().Workspaces
	if i := slices.IndexFunc(known, func(ws api.Workspace) bool { return ws.Path == workspace.Path }); i >= 0 {
		workspace = known[i]
	}
	f.key = conversation.Key
	if workspace == f.workspace && conversation.Unsent == f.editable {
		return
	}
	f.workspace, f.editable = workspace, conversation.Unsent
	muted := theme.Colors().Muted
	face := w.Row(5, w.Icon("folder", 12, muted), w.Shrink(w.Text(i18n.Workspace(workspace), w.Sans(11, muted)))).Pad(8, 0).Fix(0, 22)
	if !f.editable {
		f.slot.Set(w.Shrink(w.Explained(face, workspace.Path)))
		return
	}
	var chip *w.Pressable
	chip = w.NewPressable(i18n.T("workspace.choose"), w.Ghost(11), face.Add(w.Icon("chevron-down", 12, muted)), func() { f.pick(w.Above(chip)) })
	chip.Tip = workspace.Path
	f.slot.Set(w.Shrink(chip))
}

func (f *footer) pick(at w.Anchor) {
	key := f.key
	use := func(ctx context.Context, path string) error { return f.host.Conversations.SetWorkspace(ctx, key, path) }
	var items []w.Item
	for _, workspace := range f.host.Chats.List().Workspaces {
		if !workspace.Missing {
			items = append(items, w.Item{
				Label: i18n.Workspace(workspace), Detail: workspace.Path, Icon: "folder", Checked: workspace.Path == f.workspace.Path,
				Do: func() { w.Try(func(ctx context.Context) error { return use(ctx, workspace.Path) }) },
			})
		}
	}
	w.ShowMenu(append(items, w.Item{}, w.Item{Label: i18n.T("workspace.another"), Icon: "folder-open", Do: func() { chooseFolder(f.host, use) }}), 320, at)
}
