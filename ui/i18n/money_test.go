package i18n

import (
	"testing"

	"clawx/host/api"
)

func TestNothingSpentIsNotALittle(t *testing.T) {
	for want, spent := range map[string]api.Tokens{"$0.00": {}, "< $0.01": {Total: 9, Cost: .001}} {
		if got := Cost(spent); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
