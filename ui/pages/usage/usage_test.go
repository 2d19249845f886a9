package usage

import (
	"context"
	"testing"

	"clawx/host/api"
)

type fixedReport struct {
	api.Usage
	report api.UsageReport
}

func (f fixedReport) Report(context.Context, string) (api.UsageReport, error) { return f.report, nil }

func TestFiguresStayWhileTheGatewayCountsAgain(t *testing.T) {
	s := &section{}
	for _, c := range []struct {
		period         string
		counting       bool
		reported, want int
	}{{"7d", false, 900, 900}, {"7d", true, 0, 900}, {"30d", true, 5, 5}, {"7d", true, 950, 950}, {"7d", false, 300, 300}} {
		s.Usage = fixedReport{report: api.UsageReport{Refreshing: c.counting, Total: api.Tokens{Total: c.reported}}}
		if got, _ := s.read(t.Context(), c.period); got.Total.Total != c.want || got.Refreshing != c.counting {
			t.Errorf("%+v gave %+v", c, got)
		}
	}
}
