package usage

import (
	"strings"
	"testing"

	"clawx/host/api"
)

func TestCSVKeepsTextInertAndUnknownsEmpty(t *testing.T) {
	got := Service{}.CSV(api.UsageReport{Sessions: []api.SessionUsage{
		{Key: "a", Title: "\t=SUM(1,2)", Tokens: totals{Input: 3, TotalTokens: 3}.tokens()},
		{Key: "b", Title: "会議"},
		{Key: "c", Tokens: totals{Output: 4, TotalTokens: 4, TotalCost: .5}.tokens()},
	}})
	for _, want := range []string{",a,\"'\t=SUM(1,2)\",,,3,0,0,0,3,\n", ",b,会議,,,,,,,,\n", ",c,,,,0,4,0,0,4,0.500000\n"} {
		if !strings.Contains(got, want) {
			t.Errorf("%q is not in\n%s", want, got)
		}
	}
}
