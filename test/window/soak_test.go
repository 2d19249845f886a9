//go:build linux && long

package window

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"clawx/test/harness"
	"clawx/test/replies"
)

var soakTime = flag.Duration("soak", 30*time.Minute, "how long TestSoak runs")

// greenPage is a PDF of one page in the colour of the green mark.
const greenPage = `%PDF-1.4
1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj
2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj
3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 200 200]/Contents 4 0 R>>endobj
4 0 obj<</Length 36>>stream
.486 .702 .259 rg 0 0 200 200 re f
endstream endobj
trailer<</Root 1 0 R>>
%%EOF`

// TestSoak streams, switches chats, previews files and opens pages, round after round. The last
// quarter of the rounds must hold no more than the second did.
func TestSoak(t *testing.T) {
	d := newDesk(t)
	var sessions []harness.Session
	for i, turns := range []int{5, 80, 300, 1000} {
		sessions = append(sessions, harness.LongSession(fmt.Sprint("agent:main:old", i), turns))
		sessions[i].Turns[turns-1].Assistant += purple.text
	}
	model, gateway := d.attach(t, sessions)
	// The green files and the others alternate in the tree, so that each click can be seen to work.
	files := map[string]string{"a.pdf": greenPage, "c.md": green.text + "\n\n" + replies.Reply(50_000, 3), "e.html": "<h1>" + green.text}
	for name, sample := range map[string]string{"b.docx": "report.docx", "d.xlsx": "book.xlsx", "f.pptx": "deck.pptx"} {
		content, err := os.ReadFile(filepath.Join("..", "..", "host", "preview", "testdata", sample))
		d.check(err)
		files[name] = string(content)
	}
	for name, content := range files {
		d.check(os.WriteFile(filepath.Join(gateway.Workspace, name), []byte(content), 0o600))
	}
	d.launch()
	d.awaitGateway()
	pixels, window := d.screen(), d.window()
	click := func(x, y int) { d.xdotool("mousemove", "--window", window, fmt.Sprint(x), fmt.Sprint(y), "click", "1") }

	samples := map[string][]float64{}
	for round, end := 1, time.Now().Add(*soakTime); time.Now().Before(end); round++ {
		question := fmt.Sprintf("round %d.", round)
		model.On(question, harness.Pace(100, 50*time.Millisecond), harness.Think(replies.Reply(500, round)), harness.Say(replies.Reply(6000, round)+unseenHan(round)))
		if r := d.clawx("ask", question); r.code != 0 {
			t.Fatal(r.stderr)
		}
		for _, session := range sessions {
			d.clawx("open", []string{"models", "agents", "skills", "channels", "cron", "mcp", "settings"}[round%7])
			d.await(pixels, purple, false)
			d.clawx("open", session.Key)
			d.await(pixels, purple, true)
		}
		d.xdotool("key", "--delay", "100", "--repeat", "10", "Prior")
		d.xdotool("key", "--delay", "100", "--repeat", "14", "Next")
		click(1249, 24)
		time.Sleep(time.Second)
		for row := range len(files) {
			click(1000, 109+28*row)
			d.await(pixels, green, row%2 == 0)
			time.Sleep(700 * time.Millisecond)
		}
		click(1249, 24)
		d.clawx("open", sessions[0].Key)
		time.Sleep(3 * time.Second)

		status := d.status()
		handles, _ := filepath.Glob(fmt.Sprintf("/proc/%d/fd/*", status.PID))
		bridgeHandles, _ := filepath.Glob(fmt.Sprintf("/proc/%d/fd/*", status.Bridge.PID))
		samples["anonymous MB"] = append(samples["anonymous MB"], memory("Pss_Anon", status.PID, status.Bridge.PID))
		samples["PSS MB"] = append(samples["PSS MB"], memory("Pss", status.PID, status.Bridge.PID))
		samples["goroutines"] = append(samples["goroutines"], float64(status.Goroutines))
		samples["handles"] = append(samples["handles"], float64(len(handles)+len(bridgeHandles)))
	}
	// PSS also moves with what else on the machine shares the libraries, so it is only reported.
	for name, all := range samples {
		quarter := len(all) / 4
		early, late := median(all[quarter:2*quarter]), median(all[3*quarter:])
		if t.Logf("%s: %.0f, then %.0f; by round %.0f", name, early, late, all); late > early*1.05 && name != "PSS MB" {
			t.Errorf("%s grew from %.0f to %.0f", name, early, late)
		}
	}
}

// unseenHan returns characters that the last rounds did not have. They fill the caches of glyphs
// within the first quarter, and keep them turning over.
func unseenHan(round int) string {
	text := make([]rune, 1000)
	for i := range text {
		text[i] = 0x4E00 + rune((round*len(text)+i)%20_000)
	}
	return string(text)
}
