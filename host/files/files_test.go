package files

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"clawx/host/api"
)

// world stands in for everything around the service, and records what it was asked.
type world struct {
	*Service
	t                *testing.T
	context          Context
	outside, address string
	answer           string
	calls            []string
	listed           []api.App
	duringLookup     func()
}

func newWorld(t *testing.T) *world {
	top, _ := filepath.EvalSymlinks(t.TempDir())
	root := filepath.Join(top, "Zoë 山田")
	w := &world{t: t, context: Context{Generation: 1, Root: root, Cwd: filepath.Join(root, "sub")}, outside: root + "2", address: "ws://127.0.0.1:1", duringLookup: func() {}}
	w.Service = &Service{Sessions: w, Gateway: w, Decoder: w, Desktop: desktop{w}}
	w.write("sub/a.txt", "inside")
	w.write("../Zoë 山田2/secret.txt", "secret")
	return w
}

func (w *world) must(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatal(err)
	}
}

func (w *world) write(name, content string) string {
	path := filepath.Join(w.context.Root, name)
	w.must(errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(content), 0o600)))
	return path
}

func (w *world) record(words ...string) error {
	w.calls = append(w.calls, strings.ReplaceAll(filepath.ToSlash(strings.Join(words, " ")), filepath.ToSlash(w.context.Root), ""))
	return nil
}

func (w *world) FileContext(key string) (Context, bool)           { return w.context, key == "agent:main:a" }
func (w *world) Endpoint(context.Context) (string, string, error) { return w.address, "token", nil }

func (w *world) Call(_ context.Context, method string, params, result any) error {
	_ = w.record(method, fmt.Sprint(params))
	return json.Unmarshal([]byte(w.answer), result)
}

func (w *world) Decode(_ context.Context, format api.Format, _, _ string, data []byte) (*api.Preview, error) {
	return &api.Preview{Format: format, Text: string(data)}, nil
}

type desktop struct{ *world }

func (d desktop) OpenURL(_ context.Context, url string) error { return d.record("browse", url) }
func (d desktop) OpenPath(path string) error                  { return d.record("open", path) }
func (d desktop) Reveal(_ context.Context, path string) error { return d.record("reveal", path) }
func (d desktop) Launch(_ context.Context, app, path string) error {
	return d.record("launch", app, path)
}

func (d desktop) ChooseSavePath(context.Context, string, string) (string, error) {
	return "", errors.ErrUnsupported
}

func (d desktop) Apps(context.Context, string) ([]api.App, error) {
	d.duringLookup()
	return slices.Clone(d.listed), d.record("apps")
}

var session = api.FileSession{Key: "agent:main:a", Generation: 1}

func ref(source api.FileSource, reference string) api.FileRef {
	return api.FileRef{FileSession: session, Source: source, Reference: reference}
}

// reads checks that a file previews as want, or is refused with that code.
func (w *world) reads(file api.FileRef, want string) {
	w.t.Helper()
	preview, err := w.Preview(w.t.Context(), file, "")
	if err != nil {
		preview = &api.Preview{Text: string(api.AsError(err).Code)}
	}
	if preview.Text != want {
		w.t.Errorf("%.60q gives %.60q, want %.60q", file.Reference, preview.Text, want)
	}
}

// refuses checks that every way to a file is closed, and that the desktop hears nothing.
func (w *world) refuses(file api.FileRef, want api.Code) {
	w.t.Helper()
	ctx, before := w.t.Context(), len(w.calls)
	second := func(_ any, err error) error { return err }
	for i, err := range []error{
		second(w.Stat(ctx, file)), second(w.Preview(ctx, file, "")), second(w.Thumbnail(ctx, file, 64)), second(w.SaveAs(ctx, file, "")),
		second(w.Apps(ctx, file)), w.Open(ctx, file), w.Reveal(ctx, file), w.OpenWith(ctx, file, "x"),
	} {
		if !api.HasCode(err, want) || len(w.calls) > before {
			w.t.Errorf("call %d on %.60q: %v, want %s; calls %q", i, file.Reference, err, want, w.calls)
		}
	}
}

func (w *world) called(want ...string) {
	w.t.Helper()
	if !slices.Equal(w.calls, want) {
		w.t.Errorf("calls are %q, want %q", w.calls, want)
	}
	w.calls = nil
}

func TestReferences(t *testing.T) {
	w := newWorld(t)
	slashed := "/" + strings.TrimPrefix(filepath.ToSlash(w.context.Cwd), "/")
	for _, good := range []string{"a.txt", " ./a.txt\n", filepath.Join(w.context.Cwd, "a.txt"), "FILE://localhost" + strings.ReplaceAll(slashed, " ", "%20") + "/a.txt"} {
		w.reads(ref(api.FromAttachment, good), "inside")
	}
	w.reads(ref(api.FromAttachment, filepath.Join(w.outside, "secret.txt")), "secret")
	for _, bad := range []string{
		"", " ", "../sub/a.txt", `..\sub\a.txt`, "%2e%2E/sub/a.txt", "x%2f..%2fa.txt", "%252e%252e/a.txt", "a.txt\x00", "a%00.txt", strings.Repeat("a", 4097),
		`\\server\share\a.txt`, "//server/share/a.txt", `/\server/a`, "file://server/a.txt", "file:////server/a.txt", "https://user:pw@example.test/a", "ftp://example.test/a", "javascript:alert(1)",
	} {
		w.refuses(ref(api.FromAttachment, bad), api.CodeFileRefused)
	}
	for _, bad := range []string{"../Zoë 山田2/secret.txt", "sub/../sub/a.txt", filepath.Join(w.outside, "secret.txt")} {
		w.refuses(ref(api.FromWorkspace, bad), api.CodeFileRefused)
	}
	w.refuses(ref(api.FromAttachment, "gone.txt"), api.CodeFileMissing)
}

func TestNames(t *testing.T) {
	for name, want := range map[string]string{
		`C:\x\photo` + "\u202egnp.exe\n": "photognp.exe", "/a/b/": "b", strings.Repeat("山", 200) + ".pdf": strings.Repeat("山", 143) + "…" + strings.Repeat("山", 12) + ".pdf",
	} {
		if got := api.SafeName(name); got != want {
			t.Errorf("%q became %q", name, got)
		}
	}
}

func TestAnEarlierSuccessGrantsNothing(t *testing.T) {
	file := ref(api.FromWorkspace, "sub/a.txt")
	swap := func(path, target string) error { return errors.Join(os.RemoveAll(path), os.Symlink(target, path)) }
	for name, c := range map[string]struct {
		change func(w *world)
		want   api.Code
	}{
		"a new generation": {func(w *world) { w.context.Generation++ }, api.CodeFileStale},
		"a remote Gateway": {func(w *world) { w.context.Remote = true }, api.CodeFileRemote},
		"the file swapped for a link": {func(w *world) {
			w.must(swap(filepath.Join(w.context.Cwd, "a.txt"), filepath.Join(w.outside, "secret.txt")))
		}, api.CodeFileOutside},
		"its folder swapped": {func(w *world) { w.write("../Zoë 山田2/a.txt", "secret"); w.must(swap(w.context.Cwd, w.outside)) }, api.CodeFileOutside},
		"the root swapped": {func(w *world) {
			w.write("../Zoë 山田2/sub/a.txt", "secret")
			w.must(swap(w.context.Root, w.outside))
		}, api.CodeFileOutside},
		"a folder in its place": {func(w *world) {
			w.must(os.Remove(filepath.Join(w.context.Cwd, "a.txt")))
			w.write("sub/a.txt/x", "")
		}, api.CodeFileNotPlain},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			w.reads(file, "inside")
			c.change(w)
			w.refuses(file, c.want)
		})
	}
	w := newWorld(t)
	w.refuses(api.FileRef{FileSession: api.FileSession{Key: "agent:main:b", Generation: 1}, Reference: "a.txt"}, api.CodeFileStale)
	w.context.Remote = true
	w.refuses(ref(api.FromAttachment, filepath.Join(w.context.Cwd, "a.txt")), api.CodeFileRemote)
}

func TestAFolderOpensButIsNeverRead(t *testing.T) {
	w := newWorld(t)
	folder := ref(api.FromAttachment, filepath.Dir(w.write("photos.png/x", "")))
	info, _ := w.Stat(t.Context(), folder)
	if _, err := w.Thumbnail(t.Context(), folder, 64); !info.Folder || info.Action != api.ActionOpen || !api.HasCode(err, api.CodeFileNotPlain) {
		t.Error(info, err)
	}
	w.reads(folder, string(api.CodeFileNotPlain))
	w.must(w.Open(t.Context(), folder))
	w.called("open /photos.png")
}

func TestLimitsAndKinds(t *testing.T) {
	w := newWorld(t)
	for _, c := range []struct {
		name, mimeType string
		size           int64
		previews       bool
	}{
		{"a.MD", "", 2 << 20, true},
		{"a.md", "", 2<<20 + 1, false},
		{"a.docx", "", 20 << 20, true},
		{"a.pptx", "", 20<<20 + 1, false},
		{"a.pdf", "", 50 << 20, true},
		{"a.png", "", 50<<20 + 1, false},
		{"a.doc", "text/plain", 1, false},
		{"a", "Text/Plain; charset=utf-8", 1, true},
		{"b", "application/vnd.openxmlformats-officedocument.wordprocessingml.document", 1, false},
	} {
		file := ref(api.FromAttachment, w.write(c.name, ""))
		file.MimeType = c.mimeType
		w.must(os.Truncate(file.Reference, c.size))
		if info, err := w.Stat(t.Context(), file); err != nil || (info.Action == api.ActionPreview) != c.previews {
			t.Errorf("%s of %d bytes: %+v, %v", c.name, c.size, info, err)
		}
	}
	full := strings.Repeat("x", 2<<20)
	grows, err := w.resolve(t.Context(), ref(api.FromAttachment, w.write("grows.txt", full)))
	w.must(err)
	w.reads(grows.ref, full)
	w.write("grows.txt", full+"x")
	if _, err := w.decode(t.Context(), grows, ""); !api.HasCode(err, api.CodeFileTooLarge) {
		t.Errorf("a file that grew: %v", err)
	}
}

func TestOpenNeverRunsAProgram(t *testing.T) {
	w := newWorld(t)
	for _, reference := range []string{w.write("a.zip", ""), w.write("Setup.EXE", ""), w.write("a.desktop", ""), "https://example.test/a.pdf"} {
		w.must(w.Open(t.Context(), ref(api.FromAttachment, reference)))
	}
	w.called("open /a.zip", "reveal /Setup.EXE", "reveal /a.desktop", "browse https://example.test/a.pdf")
}

func TestOpenWith(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w, file := newWorld(t), ref(api.FromWorkspace, "sub/a.txt")
		w.listed = []api.App{{ID: "/b", Name: "B"}, {ID: "/z", Name: "Z", Default: true}, {ID: "/a", Name: "a"}}
		_, _ = w.Apps(t.Context(), file)
		apps, _ := w.Apps(t.Context(), file)
		if apps[0].Name+apps[1].Name+apps[2].Name != "ZaB" || apps[0].ID == "/z" {
			t.Error(apps)
		}
		w.must(w.OpenWith(t.Context(), file, apps[1].ID))
		time.Sleep(appsLife)
		_, _ = w.Apps(t.Context(), file)
		w.called("apps", "apps", "launch /a /sub/a.txt", "apps")

		w.listed = w.listed[:2]
		uninstalled, byPath := w.OpenWith(t.Context(), file, apps[1].ID), w.OpenWith(t.Context(), file, "/b")
		w.duringLookup = func() { w.context.Generation++ }
		if late := w.OpenWith(t.Context(), file, apps[0].ID); !api.HasCode(uninstalled, "app-missing") || !api.HasCode(byPath, "app-missing") || !api.HasCode(late, api.CodeFileStale) {
			t.Error(uninstalled, byPath, late)
		}
		w.called("apps", "apps", "apps")
	})
}

func TestArtifactsComeFromTheGatewayAloneAndWithoutTheToken(t *testing.T) {
	other := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("another server was asked") }))
	defer other.Close()
	gateway := httptest.NewServer(http.HandlerFunc(func(out http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/moved" {
			http.Redirect(out, r, other.URL, http.StatusFound)
		}
		fmt.Fprint(out, cmp.Or(r.Header.Get("Authorization"), r.URL.Query().Get("ticket")))
	}))
	defer gateway.Close()
	w := newWorld(t)
	w.address = "ws" + strings.TrimPrefix(gateway.URL, "http")
	for source, want := range map[string]string{
		`"url":"/media?ticket=ok"`: "ok", `"data":"aGk="`: "hi", `"url":"/moved"`: "file-unreadable",
		`"url":"` + other.URL + `"`: "file-unreadable", `"url":"` + strings.TrimPrefix(other.URL, "http:") + `"`: "file-unreadable",
	} {
		w.answer = `{"artifact":{"title":"a.txt"},` + source + `}`
		w.reads(ref(api.FromArtifact, "id"), want)
		w.called("artifacts.download map[artifactId:id sessionKey:agent:main:a]")
	}
}

func TestSkill(t *testing.T) {
	w := newWorld(t)
	path, _ := json.Marshal(w.write("SKILL.md", "# Skill"))
	w.answer = `{"skills":[{"name":"weather","filePath":` + string(path) + `}]}`
	w.reads(ref(api.FromSkill, "weather"), "# Skill")
	w.reads(ref(api.FromSkill, "other"), string(api.CodeFileMissing))
	w.address = "wss://example.test"
	w.reads(ref(api.FromSkill, "weather"), string(api.CodeFileRemote))
}

func TestSavingWithoutADialogOverwritesNothing(t *testing.T) {
	w := newWorld(t)
	t.Setenv("HOME", w.outside)
	t.Setenv("USERPROFILE", w.outside)
	for _, want := range []string{"a_b.png", "a_b (2).png"} {
		path, err := w.SaveAs(t.Context(), api.FileRef{Source: api.FromData, Reference: want, Name: "../a?b", MimeType: "image/png"}, "")
		if saved, _ := os.ReadFile(path); err != nil || path != filepath.Join(w.outside, "Downloads", want) || string(saved) != want {
			t.Error(path, err)
		}
	}
}

func TestTree(t *testing.T) {
	w := newWorld(t)
	list := func() (paths []string, truncated bool) {
		tree, err := w.Tree(t.Context(), session)
		w.must(err)
		for _, entry := range tree.Entries {
			paths = append(paths, entry.Path)
		}
		return paths, tree.Truncated
	}
	for _, name := range []string{".env", "B.txt", "build", "node_modules/x", "sub/.git/x", "1/2/3/4/5/6"} {
		w.write(name, "")
	}
	w.must(os.Symlink(w.outside, filepath.Join(w.context.Root, "away")))
	if paths, truncated := list(); strings.Join(paths, " ") != "1 1/2 1/2/3 1/2/3/4 1/2/3/4/5 1/2/3/4/5/6 sub sub/a.txt .env away B.txt build" || truncated {
		t.Error(paths, truncated)
	}
	w.write("1/2/3/4/5/deep/7", "")
	if paths, truncated := list(); len(paths) != 13 || !truncated {
		t.Error(paths, truncated)
	}
	for i := range api.TreeEntries {
		w.write(fmt.Sprint("sub/", i), "")
	}
	if paths, truncated := list(); len(paths) != api.TreeEntries || !truncated || !slices.Contains(paths, "build") {
		t.Error(len(paths), truncated)
	}
}
