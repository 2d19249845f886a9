package skills

import (
	"context"
	"path"
	"slices"
	"strings"

	"clawx/host/api"
	"clawx/ui/i18n"
	"clawx/ui/kit"
	"clawx/ui/loop"
	"clawx/ui/preview"
	"clawx/ui/theme"
	w "clawx/ui/widgets"
)

func (p *page) showDetails(skill api.SkillDetails) {
	c := theme.Colors()
	where := w.Row(4, w.Grow(w.Wrapped(skill.Path, w.Mono(12, c.Muted))), w.IconButton("copy", i18n.T("skills.copyPath"), 32, func() { w.Copy(skill.Path) }))
	body := w.Column(12, w.Row(8, source(skill), w.Shrink(kit.Facts(skill.Version, skill.Author))), w.Wrapped(skill.Description, w.Body(c.Text)), where)
	dialog := w.ShowDialog(skill.Name, 640, body)
	if len(skill.Missing) > 0 {
		body.Add(w.Warning(i18n.T("skills.missing", strings.Join(skill.Missing, ", "))))
	}
	for _, installer := range skill.Installers {
		var button *w.Pressable
		button = w.SmallButton(installer.Label, "download", w.Outlined, func() {
			dialog.Run(button, func(ctx context.Context) error { return p.skills.InstallTool(ctx, skill.Key, installer.ID) },
				func() { w.Toast(i18n.T("page.installed", installer.Label)) })
		})
		body.Add(w.Row(0, w.Shrink(button)))
	}
	if skill.Local {
		where.Add(w.IconButton("folder-open", i18n.T("skills.open"), 32, func() { p.openFolder(skill.Key) }))
		loop.Go(func(ctx context.Context) ([]string, error) { return p.skills.Files(ctx, skill.Key) }, func(files []string, err error) {
			dialog.SetError(err)
			body.Add(p.fileGroups(skill.Key, files))
		})
	}
	if skill.Removable {
		dialog.AddButton(i18n.T("skills.uninstall"), w.Outlined, func() {
			dialog.Close()
			w.Confirm(i18n.T("skills.uninstallTitle"), i18n.T("skills.uninstallMessage", skill.Path), i18n.T("skills.uninstall"), i18n.T("skills.uninstalled"),
				func(ctx context.Context) error { return p.skills.Uninstall(ctx, skill.Key) })
		})
	}
	w.Focus(dialog.AddButton(i18n.T("common.close"), w.Primary, dialog.Close))
}

func groupOf(file string) string {
	top, _, _ := strings.Cut(file, "/")
	switch extension := strings.ToLower(path.Ext(file)); {
	case top == "hooks":
		return "hooks"
	case slices.Contains([]string{".md", ".mdx", ".txt"}, extension):
		return "docs"
	case top == "scripts" || slices.Contains([]string{".sh", ".py", ".js", ".mjs", ".ts", ".ps1"}, extension):
		return "scripts"
	}
	return "assets"
}

func (p *page) fileGroups(key string, files []string) *w.Box {
	c, column := theme.Colors(), w.Column(2)
	for _, group := range []string{"docs", "scripts", "hooks", "assets"} {
		members := slices.DeleteFunc(slices.Clone(files), func(file string) bool { return groupOf(file) != group })
		if len(members) > 0 {
			column.Add(w.Gap(6), w.Text(strings.ToUpper(i18n.T("skills.files."+group)), w.Medium(12, c.Muted)))
		}
		for _, file := range members {
			line := w.Row(8, w.Icon("file-text", 14, c.Muted), w.Grow(w.Text(file, w.Mono(12, c.Text)))).Pad(8, 0).Fix(0, 28)
			column.Add(w.NewPressable(file, w.Ghost(8), line, func() {
				kit.Then(func(ctx context.Context) (string, error) { return p.skills.Read(ctx, key, file) }, func(content string) {
					p.showFile(file, content)
				})
			}))
		}
	}
	return column
}

func (p *page) showFile(name, content string) {
	c, pane := theme.Colors(), preview.NewPane(p.previews, "")
	dialog := w.ShowDialog(name, 860, w.Column(0, w.Grow(pane.Box)).Fix(0, 400).Fill(c.Page, 12).Border(c.Hairline, 1))
	dialog.OnClosed = pane.Clear
	pane.Show(api.FileRef{Source: api.FromData, Name: path.Base(name), Reference: content})
	w.Focus(dialog.AddButton(i18n.T("common.close"), w.Primary, dialog.Close))
}
