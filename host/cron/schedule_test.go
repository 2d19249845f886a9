package cron

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"clawx/host/api"
)

// now is a Saturday.
var now = time.Date(2027, 1, 2, 8, 0, 0, 0, time.UTC)

func TestSchedulesAsPeopleTypeThem(t *testing.T) {
	const tokyo = "Asia/Tokyo"
	for want, typed := range map[string]api.Schedule{
		"2027-01-02T22:15:00Z": {Kind: api.Daily, Time: " ７：１５", Zone: tokyo},
		"2027-01-04T14:00:00Z": {Kind: api.Weekdays, Time: "09.00", Zone: "America/New York"},
		"2027-01-02T08:35:00Z": {Kind: api.Hourly, Minute: "05", Zone: "Asia/Kolkata"},
		"2027-02-03T00:00:00Z": {Kind: api.Once, Date: "2027年2月3日", Time: "9:00", Zone: tokyo},
		"0001-01-01T00:00:00Z": {Kind: api.Expression, Expr: "0 9 L * *", Zone: tokyo},
		"time-past":            {Kind: api.Once, Date: "2027/1/2", Time: "16:59", Zone: tokyo},
		"bad-date":             {Kind: api.Once, Date: "2027-02-30", Time: "9:00", Zone: tokyo},
		"bad-time":             {Kind: api.Daily, Time: "25:00", Zone: tokyo},
		"bad-minute":           {Kind: api.Hourly, Minute: "60", Zone: tokyo},
		"bad-zone":             {Kind: api.Daily, Time: "9:00", Zone: "Mars/Olympus"},
		"bad-expression":       {Kind: api.Expression, Expr: "every day", Zone: tokyo},
	} {
		_, next, err := encode(typed, now)
		got := next.UTC().Format(time.RFC3339)
		if err != nil {
			got = err.Error()
		}
		if got != want {
			t.Errorf("%+v gave %s, want %s", typed, got, want)
		}
	}
}

func TestEditingRestoresTheForm(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		clock := fmt.Sprintf("%02d:%02d", random.IntN(24), random.IntN(60))
		forms := []api.Schedule{
			{Kind: api.Hourly, Minute: fmt.Sprint(random.IntN(60))},
			{Kind: api.Daily, Time: clock},
			{Kind: api.Weekdays, Time: clock},
			{Kind: api.Weekly, Time: clock, Weekday: time.Weekday(random.IntN(7))},
			{Kind: api.Once, Time: clock, Date: now.AddDate(0, 0, 2+random.IntN(900)).Format(time.DateOnly)},
		}
		typed := forms[random.IntN(len(forms))]
		typed.Zone = "Asia/Tokyo"
		stored, _, err := encode(typed, now)
		restored := stored.decode(typed.Zone)
		if restored.Expr = ""; err != nil || restored != typed {
			t.Fatalf("%+v came back as %+v (%v)", typed, restored, err)
		}
	}
}
