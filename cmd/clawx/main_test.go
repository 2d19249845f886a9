package main

import (
	"errors"
	"flag"
	"slices"
	"testing"
)

func TestFlagsStandAnywhereAndTextStaysText(t *testing.T) {
	for _, c := range []struct {
		args, rest []string
		chat       string
		misused    bool
	}{
		{args: []string{"--chat", "k", "hi", "there"}, rest: []string{"hi", "there"}, chat: "k"},
		{args: []string{"hi", "-chat=my chat"}, rest: []string{"hi"}, chat: "my chat"},
		{args: []string{"- a list item", "-"}, rest: []string{"- a list item", "-"}},
		{args: []string{"--", "--chat", "k"}, rest: []string{"--chat", "k"}},
		{args: []string{"hi", "--chat"}, misused: true},
		{args: []string{"--chta", "k"}, misused: true},
	} {
		var chat string
		rest, err := parse(c.args, -1, func(f *flag.FlagSet) { f.StringVar(&chat, "chat", "", "") })
		if _, misused := errors.AsType[usageError](err); misused != c.misused || chat != c.chat || !slices.Equal(rest, c.rest) {
			t.Errorf("%q gave %q, chat %q, %v", c.args, rest, chat, err)
		}
	}
}
