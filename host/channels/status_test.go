package channels

import (
	"encoding/json"
	"testing"
)

func TestAChannelThatCannotReachItsServiceIsNotConnected(t *testing.T) {
	for reported, want := range map[string]string{
		`{"running":true,"connected":false,"lifecycle":"starting"}`: "connecting",
		`{"running":true,"connected":true,"lifecycle":"ready"}`:     "connected",
		`{"running":true,"lifecycle":"starting"}`:                   "connected",
		`{"running":true,"connected":false,"lastError":"401"}`:      "error",
		`{"running":false,"connected":false}`:                       "disconnected",
	} {
		var r report
		if err := json.Unmarshal([]byte(reported), &r); err != nil || r.state(false, false) != want {
			t.Errorf("%s is %s, want %s (%v)", reported, r.state(false, false), want, err)
		}
	}
}
