package scenarios

import (
	"bytes"
	"encoding/json"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"fyne.io/fyne/v2"

	"clawx/host/api"
	"clawx/test/driver"
	"clawx/test/harness"
)

// picture returns a PNG: a smooth one, or noise that does not compress.
func picture(side int, noise bool) []byte {
	pixels, random := image.NewRGBA(image.Rect(0, 0, side*3/2, side)), rand.New(rand.NewPCG(1, 1))
	for i := range len(pixels.Pix) / 4 {
		x, y := i%pixels.Rect.Dx(), i/pixels.Rect.Dx()
		c := color.RGBA{uint8(170 * x / side), uint8(255 * y / side), 200, 0xFF}
		if n := random.Uint32(); noise {
			c.R, c.G, c.B = uint8(n), uint8(n>>8), uint8(n>>16)
		}
		pixels.SetRGBA(x, y, c)
	}
	var encoded bytes.Buffer
	_ = (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&encoded, pixels) // a buffer cannot fail
	return encoded.Bytes()
}

func put(t *testing.T, dir, name string, content []byte) {
	t.Helper()
	if err := os.WriteFile(filepath.Join(dir, name), content, 0o600); err != nil {
		t.Fatal(err)
	}
}

// imageServer plays an image provider that refuses to draw dogs. It answers once gate is open.
func imageServer(t *testing.T, gate <-chan struct{}) (config string) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var asked struct{ Prompt string }
		_ = json.NewDecoder(r.Body).Decode(&asked)
		select {
		case <-gate:
		case <-r.Context().Done():
		}
		w.Header().Set("Content-Type", "application/json")
		if strings.Contains(asked.Prompt, "dog") {
			http.Error(w, `{"error":{"message":"no dogs today"}}`, http.StatusBadRequest)
			return
		}
		_ = json.NewEncoder(w).Encode(map[string][]map[string][]byte{"data": {{"b64_json": picture(200, false)}}})
	}))
	t.Cleanup(server.Close)
	return fmt.Sprintf(`{"models": {"providers": {"openai": {"baseUrl": "%s/v1", "apiKey": "k", "models": []}}},
		"agents": {"defaults": {"mediaModels": {"image": {"primary": "openai/gpt-image-2"}}}},
		"browser": {"ssrfPolicy": {"dangerouslyAllowPrivateNetwork": true}}}`, server.URL)
}

type withFiles struct {
	*driver.App
	model     *harness.Model
	gateway   *harness.Gateway
	workspace string
	drawing   chan struct{}
}

func TestFilesInAConversation(t *testing.T) {
	u := withFiles{model: newModel(t), drawing: make(chan struct{})}
	home := driver.NewProfile(t)
	var err error
	if u.gateway, err = harness.StartGateway(t.Context(), u.model.Config(), imageServer(t, u.drawing)); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(u.gateway.Close)
	driver.Setenv(t, u.gateway.AttachEnv())
	u.App, u.workspace = driver.Start(t, home), u.gateway.Workspace
	u.Resize(1400, 2400)
	u.See("What can I do for you?")

	step(t, u.App, "tools give rows and diffs", u.changes)
	step(t, u.App, "the agent sends files", u.media)
	step(t, u.App, "the agent draws", u.images)
	step(t, u.App, "the user sends files", u.attach)
	before := u.Host.Conversations.Get(u.Host.Conversations.Last())
	u.Quit()
	u.App = driver.Start(t, home)
	u.Resize(1400, 2400)
	step(t, u.App, "a restart shows the same", func(t *testing.T) {
		u.seeChanges()
		u.seeOnce("[report.pdf]", "[page.html]", "gone.txt", "Here is your cat.", "[Save image as]", "no dogs today", "[photo.png]", "[議事録 1.txt]")
		u.WaitFor("every turn's duration", func() bool { return strings.Count(u.Screen(), "Took ") == len(before.Timeline.Turns) })
		u.See("huge.bin")
		u.Screenshot("files")
	})
	step(t, u.App, "an earlier load grants nothing", func(t *testing.T) {
		key := u.Host.Conversations.Last()
		ref := api.FileRef{FileSession: api.FileSession{Key: key, Generation: u.Host.Conversations.Get(key).Generation}, Source: api.FromWorkspace, Reference: "report.pdf"}
		if _, err := u.Host.Files.Stat(t.Context(), ref); err != nil {
			t.Fatal(err)
		}
		u.Host.Conversations.Reload(key)
		u.WaitFor("the new load", func() bool { return u.Host.Conversations.Get(key).Generation != ref.Generation })
		if _, err := u.Host.Files.Stat(t.Context(), ref); !api.HasCode(err, api.CodeFileStale) {
			t.Errorf("a stale reference gave %v", err)
		}
	})
	step(t, u.App, "a schedule's long reply shows whole", u.schedule)
	step(t, u.App, "a folder from outside takes the message to a chat of its own", u.workIn)
}

func (u withFiles) seeOnce(texts ...string) {
	u.T.Helper()
	for _, text := range texts {
		if u.See(text); strings.Count(u.Screen(), text) != 1 {
			u.T.Errorf("%q shows more than once:\n%s", text, u.Screen())
		}
	}
}

func (u withFiles) changes(t *testing.T) {
	u.Send("Hello") // the Gateway makes the workspace
	u.AwaitReplies()
	for _, name := range []string{"old.txt", "update.txt", "delete.txt"} {
		put(t, u.workspace, name, []byte("one\ntwo\n"))
	}
	u.model.On("change some files",
		harness.Call("write", harness.Args{"path": "main.go", "content": "package main\n\nconst answer = 41\n"}), harness.Then(),
		harness.Call("edit", harness.Args{"path": "main.go", "edits": []harness.Args{{"oldText": "41", "newText": "42"}}}), harness.Then(),
		harness.Call("edit", harness.Args{"path": "absent.txt", "edits": []harness.Args{{"oldText": "a", "newText": "b"}}}), harness.Then(),
		harness.Call("apply_patch", harness.Args{"input": "*** Begin Patch\n*** Add File: added.md\n+# Added\n*** Update File: update.txt\n@@\n one\n-two\n+deux\n" +
			"*** Update File: old.txt\n*** Move to: new.txt\n@@\n-one\n+uno\n*** Delete File: delete.txt\n*** End Patch"}),
		harness.Say("All changed."))
	u.Send("Change some files")
	u.See("All changed.")
	u.AwaitReplies()
	u.seeChanges()
}

func (u withFiles) seeChanges() {
	u.T.Helper()
	u.See("main.go", "Created  +4  -1", "added.md", "Created  +1  -0", "update.txt", "Modified  +1  -1", "old.txt", "Deleted", "new.txt", "Created  +1  -1", "delete.txt", "Deleted")
	if u.Shows("[absent.txt]") {
		u.T.Error("a failed call has a row")
	}
	u.Click("Show changes")
	u.See("not Git output", "const answer = 42", "# Added", "two", "deux", "uno", "delete.txt")
	u.Screenshot("changes")
	u.Click("main.go")
	u.SeeNo("not Git output")
	u.See("const answer = 42")
	u.Click("Files and changes")
}

func (u withFiles) media(t *testing.T) {
	put(t, u.workspace, "report.pdf", []byte("%PDF-1.4\n%%EOF\n"))
	put(t, u.workspace, "page.html", []byte("<h1>Hi</h1>"))
	put(t, u.workspace, "prose.txt", []byte("only mentioned"))
	u.model.On("send the files", harness.Say(fmt.Sprintf("I also wrote %[1]s/prose.txt.\nMEDIA:%[1]s/report.pdf\nMEDIA:%[1]s/page.html\nMEDIA:%[1]s/gone.txt\nEnjoy.", u.workspace)))
	u.Send("Send the files")
	u.AwaitReplies()
	u.seeOnce("[report.pdf]", "[page.html]", "gone.txt")
	if u.Shows("[prose.txt]") || u.Shows("[gone.txt]") || u.Shows("MEDIA:") {
		t.Errorf("the window shows:\n%s", u.Screen())
	}
	letMediaSettle()
}

// letMediaSettle waits as a reader would. The Gateway rewrites a reply's media just after storing
// it, and can fail a turn that begins in that moment.
func letMediaSettle() { time.Sleep(3 * time.Second) }

func (u withFiles) images(t *testing.T) {
	draw := func(animal string) {
		u.model.On("draw a "+animal, harness.Call("tool_call", harness.Args{"id": "image_generate", "args": harness.Args{"prompt": "a " + animal}}), harness.Say("Started on the "+animal+"."))
		u.Send("Draw a " + animal)
		u.See("Started on the " + animal)
	}
	u.model.Otherwise(harness.Say("Here is your cat."))
	draw("cat")
	u.See("Generating an image…")
	close(u.drawing)
	u.seeOnce("Here is your cat.", "[Save image as]")
	u.SeeNo("Generating an image…")
	u.AwaitReplies()
	letMediaSettle()
	u.Click("Copy image")
	u.WaitFor("the copy", func() bool { return slices.Contains(u.Desktop.Calls(), "copy image/png") })

	u.model.Otherwise(harness.Say("It failed: no dogs today."))
	draw("dog")
	u.seeOnce("no dogs today", "[Save image as]")
	u.SeeNo("Generating an image…")
	u.AwaitReplies()
	u.model.Otherwise(harness.Say(harness.DefaultReply))
}

func (u withFiles) attach(t *testing.T) {
	outside := t.TempDir()
	put(t, outside, "議事録 1.txt", []byte("from outside"))
	put(t, outside, "photo.png", picture(1500, true))
	put(t, outside, "huge.bin", make([]byte, 19<<20))
	choose := func(names ...string) {
		u.Click("Attach files")
		u.Fill("Folder", outside)
		u.Press(fyne.KeyReturn)
		for _, name := range names {
			u.Click(name)
		}
		u.Click("Attach")
	}
	choose("議事録 1.txt", "photo.png", "huge.bin")
	u.See("12 B", "MB", "Too large for one message", "18 MB")
	u.SeeNo("Preparing…")
	u.Screenshot("chips")
	u.Send("Look at these")
	u.See("An attachment is not ready")
	u.Click("Remove huge.bin")
	u.Click("Send")
	u.See("Look at these", harness.DefaultReply)
	u.AwaitReplies()
	u.seeOnce("[photo.png]", "[議事録 1.txt]")

	copies, _ := filepath.Glob(filepath.Join(u.workspace, ".clawx", "*", "議事録 1.txt"))
	ignored, _ := os.ReadFile(filepath.Join(u.workspace, ".clawx", ".gitignore"))
	request := u.model.Requests("Look at these")[0]
	if len(copies) != 1 || string(ignored) != "*\n" || request.Images != 1 || !strings.Contains(request.Message, filepath.Base(filepath.Dir(copies[0]))) {
		t.Errorf("the copies are %q, and the model got %d images with %q", copies, request.Images, request.Message)
	}
	choose("huge.bin") // stays in the draft
}

func (u withFiles) schedule(t *testing.T) {
	long := strings.Repeat("A long report. ", 200) + "THE END"
	u.model.On("nightly report", harness.Say(long))
	var job struct{ ID string }
	err := u.gateway.Call(t.Context(), "cron.add", json.RawMessage(`{"name": "n", "agentId": "main", "schedule": {"kind": "cron", "expr": "0 0 1 1 *"},
		"sessionTarget": "isolated", "wakeMode": "now", "payload": {"kind": "agentTurn", "message": "Nightly report"}, "delivery": {"mode": "none"}}`), &job)
	if err == nil {
		err = u.gateway.Call(t.Context(), "cron.run", map[string]string{"id": job.ID, "mode": "force"}, nil)
	}
	if err != nil {
		t.Fatal(err)
	}
	var log struct{ Entries []struct{ SessionKey string } }
	u.WaitFor("the run", func() bool {
		return u.gateway.Call(t.Context(), "cron.runs", map[string]string{"id": job.ID}, &log) == nil && len(log.Entries) > 0
	})
	// The run's own session replays empty, so this comes from the log of runs.
	if err := u.Command.Show(t.Context(), log.Entries[0].SessionKey); err != nil {
		t.Fatal(err)
	}
	u.See("Nightly report", "THE END", "Took", harness.ModelID)
	u.WaitFor("the schedule in the sidebar", func() bool { return u.Host.Chats.List().Chat("agent:main:cron:"+job.ID).Key != "" })
}

func (u withFiles) workIn(t *testing.T) {
	chats, folder := u.Host.Conversations, t.TempDir()
	left := chats.Last()
	u.Fill("Message", "Tidy this up")
	chats.SetDraftFiles(left, []string{folder})
	u.Click("Work in it")
	u.SeeNo("Work in it")
	key := chats.Last()
	u.WaitFor("the workspace", func() bool { return chats.Get(key).Generation != 0 && chats.Get(key).Workspace == folder })
	if key == left || u.Value("Message") != "Tidy this up" || !slices.Equal(chats.DraftFiles(key), []string{folder}) || chats.Draft(left) != "" {
		t.Errorf("the new chat has %q and %q, and the old one %q", u.Value("Message"), chats.DraftFiles(key), chats.Draft(left))
	}
}
