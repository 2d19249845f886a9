package agents

import (
	"slices"
	"strings"
	"testing"

	"clawx/config"
)

func TestEveryNameGetsAnIDOfItsOwn(t *testing.T) {
	var taken []string
	for _, c := range [][2]string{
		{"Data Scout!", "data-scout"},
		{"data scout", "data-scout-2"},
		{"研究員", "agent"},
		{"🦊", "agent-2"},
		{"2024", "agent-3"},
		{"Main", "agent-4"},
		{"Zoë ＡＩ", "zoe-ai"},
		{strings.Repeat("a", 99), strings.Repeat("a", maxSlug)},
	} {
		id := freeID(c[0], func(id string) bool { return slices.Contains(taken, id) })
		if taken = append(taken, id); id != c[1] {
			t.Errorf("%q got %q, want %q", c[0], id, c[1])
		}
	}
}

func TestAnOwnModelKeepsOrCopiesFallbacks(t *testing.T) {
	doc := config.Doc{}
	doc.Set([]string{"a/spare"}, "agents", "defaults", "model", "fallbacks")
	doc.Set("a/old", "agents", "entries", "plain", "model")
	doc.Set([]string{"b/own"}, "agents", "entries", "picky", "model", "fallbacks")
	for id, want := range map[string]string{"plain": "a/spare", "picky": "b/own"} {
		err := setModel(doc, id, "a/new")
		if primary, fallbacks := doc.Model("agents", "entries", id, "model"); err != nil || primary != "a/new" || !slices.Equal(fallbacks, []string{want}) {
			t.Errorf("%s has %q, %q (%v)", id, primary, fallbacks, err)
		}
	}
	if setModel(doc, "gone", "a/new") == nil {
		t.Error("a deleted agent came back")
	}
}

func TestAnOnlyAgentAnswersAccountsWithNoBinding(t *testing.T) {
	doc := config.Doc{}
	doc.Set(true, "channels", "telegram", "accounts", "work", "enabled")
	doc.Set("Main", "agents", "entries", "main", "name")
	if got := channelsOf(doc, "main"); !slices.Equal(got, []string{"telegram/work"}) {
		t.Errorf("alone, it answers %q", got)
	}
	doc.Set("Scout", "agents", "entries", "scout", "name")
	if got := channelsOf(doc, "main"); got != nil {
		t.Errorf("as one of two, it answers %q", got)
	}
}
