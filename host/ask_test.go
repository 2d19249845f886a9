package host

import (
	"slices"
	"testing"

	"clawx/acp/model"
	"clawx/host/local"
)

func TestAReplacedReplyIsNeverSplicedOnTheCommandLine(t *testing.T) {
	var printed string
	var notes []string
	p := replyPrinter{told: map[string]bool{}, emit: func(out local.Output) {
		if printed += out.Text; out.Note != "" {
			notes = append(notes, out.Note)
		}
	}}
	turn := &model.Turn{}
	for _, texts := range [][]string{{"Before"}, {"Before", "First att"}, {"Before"}, {"Before", "Second attempt"}} {
		turn.Items = nil
		for _, text := range texts {
			turn.Items = append(turn.Items, &model.Item{Kind: model.ItemText, Text: text}, &model.Item{Kind: model.ItemThought, Text: "hidden"})
		}
		p.print(turn)
	}
	if err := p.finish(turn); err != nil || printed != "Before\n\nFirst att\n\nSecond attempt\n" {
		t.Errorf("got %q, %v", printed, err)
	}
	if !slices.Equal(notes, []string{"the reply was cut and starts again"}) {
		t.Errorf("the notes are %q", notes)
	}
}
