package kit

import "testing"

func TestATokenAtTheEndOfASavedPromptIsOneAgain(t *testing.T) {
	skills := Skills{{Name: "weather"}}
	if tokens := skills.Tokens(Untrimmed("check /weather")); len(tokens) != 1 || tokens[0].Start != len("check ") {
		t.Errorf("the tokens are %v", tokens)
	}
	for _, prompt := range []string{"", "/weather  in Kyoto", "list /var/log"} {
		if got := Untrimmed(prompt); got != prompt {
			t.Errorf("%q became %q", prompt, got)
		}
	}
}
