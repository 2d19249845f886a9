package transcript

import (
	"bytes"
	"image"
	"image/png"
	"strings"
	"testing"
	"time"

	"fyne.io/fyne/v2"

	"clawx/acp/model"
	"clawx/ui/i18n"
)

func TestATurnShowsItsPartsInOrder(t *testing.T) {
	read(t, func(r *reader) {
		turn := turnOf(model.TurnDone,
			&model.Item{ID: "a", Kind: model.ItemThought, Text: "I **wonder**"},
			&model.Item{ID: "b", Text: "First **this**\n"},
			call("read", model.StatusCompleted),
			&model.Item{ID: "c", Kind: model.ItemPlan, Plan: []model.PlanEntry{{Text: "A step", Status: model.StatusPending}}},
			&model.Item{ID: "d", Kind: model.ItemCompaction},
			&model.Item{ID: "e", Kind: model.ItemUnsupported, Text: "audio"},
			&model.Item{ID: "f", Kind: model.ItemAttachment, Attachment: &model.Attachment{Name: "notes.pdf"}},
			said("Then that"))
		turn.User.Text, turn.Took = "Keep **stars**", 2600*time.Millisecond
		r.window.Resize(fyne.NewSize(800, 900))
		r.show(turn)
		r.sees("Keep **stars**", "THOUGHT", "I wonder", "First this", "TOOL", "Completed", "read", "PLAN", "A step", "Pending",
			"summarised", "Unsupported content: audio", "Then that", "notes.pdf", "Took 3 sec")
		r.press("Copy reply")
		r.copied("First **this**\n\nThen that")
		r.press("Thought")
		r.seesNo("I wonder")
	})
}

func TestAToolCallFoldsASecondAfterItEnds(t *testing.T) {
	read(t, func(r *reader) {
		r.show(turnOf(model.TurnRunning, call("read", model.StatusRunning)))
		r.sees("Running", "Input", "path: \na\nb\nn: null", "Output", "result of read")
		r.show(turnOf(model.TurnRunning, call("read", model.StatusFailed)))
		r.wait(900 * time.Millisecond)
		r.sees("Failed", "Error", "result of read")
		r.wait(200 * time.Millisecond)
		r.seesNo("result of read")
	})
}

func TestAManualToggleHasTheLastWord(t *testing.T) {
	read(t, func(r *reader) {
		r.show(turnOf(model.TurnRunning, call("read", model.StatusPending)))
		r.press("read")
		r.show(turnOf(model.TurnRunning, call("read", model.StatusRunning)))
		done := turnOf(model.TurnDone, call("read", model.StatusCompleted))
		r.show(done)
		r.wait(2 * time.Second)
		r.sees("result of read")

		place, timeline := r.view.Place(), &model.Timeline{Turns: []*model.Turn{done}}
		r.view.Open(timeline, Place{})
		r.seesNo("result of read")
		r.view.Open(timeline, place)
		r.sees("result of read")
	})
}

func TestAdjacentCallsFormAGroupThatFoldsWithTheTurn(t *testing.T) {
	read(t, func(r *reader) {
		items := []*model.Item{call("read", model.StatusCompleted), call("edit", model.StatusFailed), said("So"), call("exec", model.StatusCompleted)}
		r.show(turnOf(model.TurnRunning, items...))
		r.sees("2 tool calls", "read", "edit", "So", "exec")
		r.show(turnOf(model.TurnDone, items...))
		r.sees("2 tool calls", "1 failed", "So", "exec")
		r.seesNo("edit")
		r.press("2 tool calls")
		r.sees("edit")
	})
}

func TestLongOutputScrollsInItsBoxAndCopiesWhole(t *testing.T) {
	read(t, func(r *reader) {
		item := call("exec", model.StatusRunning)
		item.Tool.Input, item.Tool.Output = "", "top\n"+strings.Repeat("line\n", 200_000)
		r.show(turnOf(model.TurnRunning, item))
		if height := r.find("Tool details", true).Rect.H; height > maxToolHeight {
			r.Errorf("the box is %v high", height)
		}
		r.press("Copy output")
		r.copied(item.Tool.Output)
		r.wheel(r.middle("Tool details"), 0, 1e4)
		r.seesNo("top")
		r.sees("Only the first 32 KB")
	})
}

func request(p model.Permission) *model.Turn {
	p.ID, p.Options = "p1", []model.PermissionOption{
		{ID: "yes", Name: "Sure", Kind: model.AllowOnce}, {ID: "no", Name: "Nope", Kind: model.RejectOnce},
	}
	return turnOf(model.TurnRunning, &model.Item{ID: "p", Kind: model.ItemPermission, Permission: &p})
}

func TestAPermissionShowsTheWholeCommandAndLocks(t *testing.T) {
	read(t, func(r *reader) {
		command := "echo " + strings.Repeat("long ", 150) + "\u202e; rm -rf ~"
		r.show(request(model.Permission{Title: "exec", Command: command, Folder: "/home/zoë"}))
		r.sees("Waiting for you", strings.Replace(command, "\u202e", "<U+202E>", 1), "/home/zoë")
		r.drag(r.middle("Deny"), r.middle("Allow once"))
		r.window.Canvas().Focus(r.view)
		r.keys(fyne.KeyReturn, fyne.KeySpace)
		r.called()
		r.press("Deny")
		r.called("answer p1 no")

		r.show(request(model.Permission{State: model.PermissionAnswered, Answer: model.Answer{OptionID: "no"}}))
		r.sees("Denied")
		r.seesNo("Allow once")
		r.show(request(model.Permission{State: model.PermissionCancelled}))
		r.sees("Cancelled")
		r.seesNo("Allow once")
	})
}

func TestAQuestionKeepsItsOwnWords(t *testing.T) {
	read(t, func(r *reader) {
		r.show(request(model.Permission{Title: "Which?", Question: true, FreeText: true}))
		r.sees("QUESTION", "Which?", "message box below", "Sure", "Nope")
		r.show(request(model.Permission{Question: true, State: model.PermissionAnswered, Answer: model.Answer{Text: "Both"}}))
		r.sees("Answered", "Your answer: Both")
	})
}

func TestEveryStateOfATurnIsTold(t *testing.T) {
	read(t, func(r *reader) {
		for state, want := range map[model.TurnState]string{
			model.TurnWaiting: "Waiting for the Gateway", model.TurnReconnecting: "Reconnecting", model.TurnStopped: "Stopped",
			model.TurnTruncated: "token limit", model.TurnInterrupted: "interrupted", model.TurnFailed: "The reply failed",
		} {
			r.show(turnOf(state))
			r.sees(want)
		}
		retrying := turnOf(model.TurnRunning)
		retrying.Retry = &model.Retry{Cause: model.CauseRateLimit, Attempt: 3, MaxAttempts: 10}
		r.show(retrying)
		r.sees("rate limit", "attempt 3 of 10")

		failed := turnOf(model.TurnFailed)
		failed.Failure = &model.Failure{Cause: model.CauseAuth, Message: "401 *bad* key"}
		r.show(failed)
		r.sees("refused the API key", "401 *bad* key")
		r.press("Retry")
		r.called("retry live")
		r.show(failed, &model.Turn{ID: "next", User: &model.UserMessage{Text: "Hello"}})
		r.seesNo("Retry")
	})
}

func TestEveryCauseHasWordsInEveryLanguage(t *testing.T) {
	t.Cleanup(func() { i18n.Use("en") })
	for _, language := range i18n.Languages {
		i18n.Use(language.Code)
		for _, cause := range []model.Cause{
			model.CauseAuth, model.CauseBilling, model.CauseRateLimit, model.CauseContext, model.CauseUnreachable, model.CauseModel, "new",
		} {
			if key := causeKey(cause); strings.Contains(i18n.T(key)+i18n.T(key+".advice"), key) {
				t.Errorf("%s lacks %s", language.Code, key)
			}
		}
	}
}

func TestTheClockRunsOnWhileTheReaderIsAway(t *testing.T) {
	read(t, func(r *reader) {
		turn := turnOf(model.TurnRunning)
		turn.Started = time.Now()
		r.show(turn)
		r.sees("0 sec elapsed")
		r.wait(2100 * time.Millisecond)
		r.sees("2 sec elapsed")
		r.view.Open(&model.Timeline{}, Place{})
		r.wait(5 * time.Second)
		r.view.Open(&model.Timeline{Turns: []*model.Turn{turn}}, Place{})
		r.wait(100 * time.Millisecond)
		r.sees("7 sec elapsed")
	})
}

func TestOnlyWebLinksOpenAndShowTheirTarget(t *testing.T) {
	read(t, func(r *reader) {
		r.show(turnOf(model.TurnDone, said("[bank](https://other.example/x)\n\n[file](file:///etc/hosts) [js](javascript:a) [rel](/a)")))
		r.view.MouseMoved(mouse(r.middle("bank")))
		if got := r.view.LinkTarget(); got != "https://other.example/x" {
			r.Errorf("the target shows as %q", got)
		}
		r.click(r.start("file"))
		r.drag(r.start("bank"), r.end("bank"))
		r.selected("bank")
		r.called()
		r.press("bank")
		r.called("open https://other.example/x")
	})
}

func TestARemoteImageWaitsForAClick(t *testing.T) {
	var encoded bytes.Buffer
	if err := png.Encode(&encoded, image.NewGray(image.Rect(0, 0, 300, 200))); err != nil {
		t.Fatal(err)
	}
	const url = "https://a.example/c.png"
	read(t, func(r *reader) {
		r.show(turnOf(model.TurnDone, said("![A cat]("+url+")\n\nAfter")))
		r.wait(time.Second)
		r.sees("A cat", "Click to load from a.example")
		r.called()
		huge := append([]byte("GIF89a"), 0xFF, 0xFF, 0xFF, 0xFF, 0, 0, 0)
		for _, c := range []struct {
			data []byte
			want string
		}{{nil, "404 Not Found"}, {[]byte("<html>"), "not a PNG"}, {huge, "40 million pixels"}, {encoded.Bytes(), "After"}} {
			r.images = map[string][]byte{url: c.data}
			r.press("Load image")
			r.wait(100 * time.Millisecond)
			r.sees(c.want)
		}
		r.seesNo("Load image")
		if y := r.start("After").Y - r.end("Go on").Y; y < 200 {
			r.Errorf("only %v is left for the image", y)
		}
	})
}

func TestAQuestionWithSeveralAnswersSaysSoAndItsCallStaysFolded(t *testing.T) {
	read(t, func(r *reader) {
		question := request(model.Permission{Title: "Which?\nHam: smoked", Question: true, Several: true})
		question.Items = append([]*model.Item{call("ask_user: questions", model.StatusRunning)}, question.Items...)
		r.show(question)
		r.sees("ask_user", "Which?", "Ham: smoked", "Choose all that apply")
		r.seesNo("result of")
	})
}

func TestAMessageOfOnlyFilesCanBeEdited(t *testing.T) {
	read(t, func(r *reader) {
		r.view.callbacks.Edit = func(message *model.UserMessage) { r.calls = append(r.calls, "edit "+message.EntryID) }
		r.show(&model.Turn{ID: "t", User: &model.UserMessage{EntryID: "e", Attachments: []*model.Attachment{{Name: "a.txt"}}}})
		at := mouse(r.middle("Edit and resend"))
		r.view.MouseDown(at)
		r.view.MouseUp(at)
		r.called() // a dialog that opened now would lose the focus to the rest of Fyne's click
		r.wait(time.Second)
		r.called("edit e")
	})
}
