package panel

import (
	"context"

	"fyne.io/fyne/v2"

	"clawx/host/api"
	"clawx/ui/i18n"
	"clawx/ui/loop"
	"clawx/ui/preview"
	"clawx/ui/theme"
	w "clawx/ui/widgets"
)

// workspace is the tab with the tree of a chat's folder and a preview.
type workspace struct {
	*w.Box
	actions preview.Actions
	session api.FileSession
	agent   string
	reads   loop.Latest[api.FileTree]
	tree    *tree
	pane    *preview.Pane
	// tags names the agent and the folder, and listing holds the tree or says why there is none.
	tags, listing *w.Box
	reveal        *w.Pressable
}

func newWorkspace(actions preview.Actions) *workspace {
	ws := &workspace{actions: actions, tags: w.Row(6), listing: w.Column(0), pane: preview.NewPane(actions, i18n.T("panel.workspaceHint"))}
	ws.tree = newTree(ws.choose)
	ws.reveal = w.IconButton("folder-open", preview.RevealLabel(), 28, func() {
		session := ws.session
		w.Try(func(ctx context.Context) error { return actions.Files.OpenWorkspace(ctx, session) })
	})
	refresh := w.IconButton("refresh-cw", i18n.T("panel.refresh"), 28, func() {
		ws.load()
		ws.choose(ws.tree.chosen)
	})
	columns := &columns{ws: ws, rule: w.Rule()}
	columns.Init(columns)
	ws.Box = w.Column(0, w.Row(2, w.Grow(ws.tags), refresh, ws.reveal).Inset(0, 8, 0, 12).Fix(0, 40), w.Rule(), w.Grow(columns))
	return ws
}

func (ws *workspace) setSession(session api.FileSession, agent string) {
	if session.Key != ws.session.Key {
		ws.tree.reset()
		ws.choose("")
		ws.tags.Set()
		ws.listing.Set()
	}
	ws.pane.Rebind(session)
	ws.session, ws.agent = session, agent
}

// choose previews a file, or none for "".
func (ws *workspace) choose(path string) {
	if ws.tree.setChosen(path); path == "" {
		ws.pane.Clear()
	} else {
		ws.pane.Show(api.FileRef{FileSession: ws.session, Source: api.FromWorkspace, Reference: path})
	}
}

func (ws *workspace) load() {
	session, c := ws.session, theme.Colors()
	ws.reads.Go(func(ctx context.Context) (api.FileTree, error) { return ws.actions.Files.Tree(ctx, session) }, func(tree api.FileTree, err error) {
		if session != ws.session {
			return
		}
		ws.tree.setEntries(tree.Entries)
		ws.reveal.SetEnabled(err == nil)
		if ws.tags.Set(); ws.agent != "" {
			ws.tags.Add(w.Pill(ws.agent, c.Primary, theme.Alpha(c.Primary, .12)))
		}
		switch {
		case api.HasCode(err, api.CodeFileStale):
			ws.listing.Set(w.Grow(preview.Notice("folder", i18n.T("panel.noWorkspace"))))
		case err != nil:
			ws.listing.Set(w.Grow(preview.Notice("folder-x", i18n.Error(err))))
		case len(tree.Entries) == 0:
			ws.listing.Set(w.Grow(preview.Notice("folder", i18n.T("panel.emptyWorkspace"))))
		default:
			ws.listing.Set(w.Gap(6), w.Grow(ws.tree.list))
		}
		if err == nil {
			ws.tags.Add(w.Shrink(w.Explained(w.Pill(tree.Location, c.Muted, c.Wash), tree.Location)))
		}
		if tree.Truncated {
			note := i18n.T("panel.truncated", api.TreeDepth, i18n.Number(api.TreeEntries))
			ws.listing.Add(w.Rule(), w.Column(0, w.Wrapped(note, w.Sans(11, c.Muted))).Pad(12, 8))
		}
	})
}

// columns puts the preview beside the tree, or under it where the panel is narrow.
type columns struct {
	w.Base
	ws   *workspace
	rule *w.Box
}

func (c *columns) beside() bool { return c.Size().Width >= 600 }

func (c *columns) Children() []fyne.CanvasObject {
	if !c.beside() && c.ws.tree.chosen == "" {
		return []fyne.CanvasObject{c.ws.listing}
	}
	return []fyne.CanvasObject{c.ws.listing, c.rule, c.ws.pane.Box}
}

func (c *columns) Arrange(size fyne.Size) {
	switch width, height := size.Width, size.Height; {
	case c.beside():
		x := float32(int(min(280, max(220, width/3))))
		w.Place(c.ws.listing, 0, 0, x, height)
		w.Place(c.rule, x, 0, 1, height)
		w.Place(c.ws.pane.Box, x+1, 0, width-x-1, height)
	case c.ws.tree.chosen != "":
		y := float32(int(min(height*.3, rowHeight*float32(len(c.ws.tree.rows))+12)))
		w.Place(c.ws.listing, 0, 0, width, y)
		w.Place(c.rule, 0, y, width, 1)
		w.Place(c.ws.pane.Box, 0, y+1, width, height-y-1)
	default:
		w.Place(c.ws.listing, 0, 0, width, height)
	}
}
