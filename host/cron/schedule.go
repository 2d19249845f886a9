package cron

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"
	_ "time/tzdata" // Windows has no IANA zones

	parser "github.com/robfig/cron/v3"
	"github.com/thlib/go-timezone-local/tzlocal"
	"golang.org/x/text/width"

	"clawx/host/api"
)

// schedule is an api.Schedule as the Gateway has it.
type schedule struct {
	Kind    string    `json:"kind"`
	Expr    string    `json:"expr,omitempty"`
	Zone    string    `json:"tz,omitempty"`
	At      time.Time `json:"at,omitzero"`
	EveryMs int64     `json:"everyMs,omitempty"`
}

// Zone implements api.Tasks.
func (s *Service) Zone() string {
	name, _ := tzlocal.RuntimeTZ()
	return cmp.Or(name, "UTC")
}

// Upcoming implements api.Tasks.
func (s *Service) Upcoming(typed api.Schedule) (time.Time, error) {
	if typed.Kind == api.Interval || typed.Kind == api.Triggered {
		return time.Time{}, nil
	}
	_, next, err := encode(typed, time.Now())
	return next, err
}

func refuse(field api.Field, code api.Code) error {
	return &api.Error{Kind: api.Validation, Code: code, Field: field}
}

func tidy(typed string) string { return strings.Join(strings.Fields(width.Fold.String(typed)), " ") }

// encode checks a schedule, and returns it with its first run after now.
func encode(typed api.Schedule, now time.Time) (_ schedule, next time.Time, _ error) {
	name := strings.ReplaceAll(tidy(typed.Zone), " ", "_")
	zone, err := time.LoadLocation(name)
	if err != nil || name == "Local" {
		return schedule{}, next, refuse(api.FieldZone, api.CodeBadZone)
	}
	clock, err := time.Parse("15:04", strings.ReplaceAll(tidy(typed.Time), ".", ":"))
	if err != nil && typed.Kind != api.Hourly && typed.Kind != api.Expression {
		return schedule{}, next, refuse(api.FieldTime, api.CodeBadTime)
	}
	expr := tidy(typed.Expr)
	switch typed.Kind {
	case api.Once:
		day, err := time.Parse("2006-1-2", strings.NewReplacer("/", "-", ".", "-", "年", "-", "月", "-", "日", "").Replace(tidy(typed.Date)))
		if err != nil {
			return schedule{}, next, refuse(api.FieldDate, api.CodeBadDate)
		}
		if next = time.Date(day.Year(), day.Month(), day.Day(), clock.Hour(), clock.Minute(), 0, 0, zone); !next.After(now) {
			return schedule{}, next, refuse(api.FieldDate, api.CodeTimePast)
		}
		return schedule{Kind: "at", At: next}, next, nil
	case api.Hourly:
		minute, err := strconv.Atoi(tidy(typed.Minute))
		if err != nil || minute < 0 || minute > 59 {
			return schedule{}, next, refuse(api.FieldMinute, api.CodeBadMinute)
		}
		expr = fmt.Sprint(minute, " * * * *")
	case api.Daily, api.Weekdays, api.Weekly:
		days := map[api.ScheduleKind]any{api.Daily: "*", api.Weekdays: "1-5", api.Weekly: int(typed.Weekday)}
		expr = fmt.Sprintf("%d %d * * %v", clock.Minute(), clock.Hour(), days[typed.Kind])
	}
	if fields := len(strings.Fields(expr)); fields != 5 && fields != 6 || strings.Contains(expr, "=") {
		return schedule{}, next, refuse(api.FieldExpr, api.CodeBadExpr)
	}
	// The Gateway knows more forms than this parser, such as L and #, so it has the last word.
	parsed, err := parser.NewParser(parser.SecondOptional | parser.Minute | parser.Hour | parser.Dom | parser.Month | parser.Dow).Parse(expr)
	if err == nil && name != "" {
		next = parsed.Next(now.In(zone))
	}
	return schedule{Kind: "cron", Expr: expr, Zone: name}, next, nil
}

var plainExpr = regexp.MustCompile(`^([0-5]?\d) (\*|[01]?\d|2[0-3]) \* \* (\*|1-5|[0-7])$`)

// decode finds the form that would give a schedule. A single run is shown in the zone named local.
func (s schedule) decode(local string) api.Schedule {
	switch s.Kind {
	case "at":
		zone, err := time.LoadLocation(local)
		if err != nil {
			zone = time.UTC
		}
		at := s.At.In(zone)
		return api.Schedule{Kind: api.Once, Date: at.Format(time.DateOnly), Time: at.Format("15:04"), Zone: zone.String()}
	case "every":
		return api.Schedule{Kind: api.Interval, Every: time.Duration(s.EveryMs) * time.Millisecond}
	case "cron":
	default:
		return api.Schedule{Kind: api.Triggered}
	}
	form := api.Schedule{Kind: api.Expression, Expr: s.Expr, Zone: s.Zone}
	parts := plainExpr.FindStringSubmatch(s.Expr)
	if parts == nil || parts[2] == "*" && parts[3] != "*" {
		return form
	}
	if parts[2] == "*" {
		form.Kind, form.Minute = api.Hourly, parts[1]
		return form
	}
	form.Time = fmt.Sprintf("%02s:%02s", parts[2], parts[1])
	switch parts[3] {
	case "*":
		form.Kind = api.Daily
	case "1-5":
		form.Kind = api.Weekdays
	default:
		form.Kind, form.Weekday = api.Weekly, time.Weekday(parts[3][0]-'0')%7
	}
	return form
}
