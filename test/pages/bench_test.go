package pages

import (
	"context"
	"fmt"
	"slices"
	"testing"
	"time"

	"fyne.io/fyne/v2"

	"clawx/host"
	"clawx/host/api"
	"clawx/ui/loop"
)

// stopped returns the app with no Gateway, and 500 agents and skills.
func stopped(b *testing.B) *user {
	agents := `"main":{}`
	for i := range 499 {
		agents += fmt.Sprintf(`,"a%d":{"name":"研究員 %d"}`, i, i)
	}
	u := start(b, `{"agents":{"entries":{`+agents+`}}}`)
	u.Host.Gateways.Stop()
	for i := range 500 {
		u.write(fmt.Sprint("Skill number ", i), "openclaw", "skills", fmt.Sprint("s", i), "SKILL.md")
	}
	u.WaitFor("the stop", func() bool { return u.Shows("[Skills]") && u.Host.Runtime.Status().Gateway.State == api.GatewayStopped })
	return u
}

// BenchmarkPages times the ui thread, less the GPU's share: from a click until a page is laid
// out without its data, and for a step of scrolling through 500 rows.
func BenchmarkPages(b *testing.B) {
	u := stopped(b)
	measure := func(name string, prepare, step func()) {
		b.Run(name, func(b *testing.B) {
			var times []time.Duration
			for b.Loop() {
				prepare()
				began := time.Now()
				step()
				u.Draw()
				times = append(times, time.Since(began))
			}
			slices.Sort(times)
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(times[len(times)/2].Seconds()*1000, "median-ms")
			b.ReportMetric(times[len(times)*99/100].Seconds()*1000, "p99-ms")
		})
	}
	for _, page := range host.Pages {
		measure("open/"+page, func() {
			u.WaitFor("the last page's data", loop.Idle)
			check(b, u.Command.Show(context.Background(), page))
		}, loop.Drain)
	}
	for _, page := range []string{api.PageAgents, api.PageSkills} {
		u.open(page)
		u.WaitFor("the rows", loop.Idle)
		steps := 0
		measure("scroll/"+page, func() {
			if steps++; steps%900 == 0 {
				u.Scroll(fyne.KeyHome)
			}
		}, func() { u.Scroll(fyne.KeyDown) })
	}
}
