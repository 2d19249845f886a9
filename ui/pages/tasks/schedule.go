package tasks

import (
	"cmp"
	"strconv"
	"strings"
	"time"

	"clawx/host/api"
	"clawx/ui/i18n"
	"clawx/ui/kit"
	w "clawx/ui/widgets"
)

var kinds = []api.ScheduleKind{api.Hourly, api.Daily, api.Weekdays, api.Weekly, api.Once, api.Expression}

func weekday(day time.Weekday) string { return i18n.T("tasks.day." + strconv.Itoa(int(day))) }

// dayAndTime writes a moment in the local zone, with its weekday at the @ of the layout.
func dayAndTime(t time.Time) string {
	return strings.Replace(t.Local().Format(i18n.T("tasks.layout")), "@", weekday(t.Local().Weekday()), 1)
}

// describe puts a schedule in words, with its zone unless that is the local one.
func describe(s api.Schedule, local string) (words string) {
	switch s.Kind {
	case api.Hourly:
		words = i18n.T("tasks.saysHourly", s.Minute)
	case api.Weekly:
		words = i18n.T("tasks.saysWeekly", weekday(s.Weekday), s.Time)
	case api.Interval:
		words = i18n.T("tasks.saysEvery", i18n.Ago(time.Time{}, time.Time{}.Add(s.Every)))
		if s.Every < time.Minute {
			words = i18n.T("tasks.saysEvery", i18n.T("page.seconds", int(s.Every.Seconds())))
		}
	case api.Expression:
		words = s.Expr
	default:
		words = strings.Join(strings.Fields(i18n.T("tasks.kind."+string(s.Kind))+" "+s.Date+" "+s.Time), " ")
	}
	if s.Zone != "" && s.Zone != local {
		words += " (" + s.Zone + ")"
	}
	return words
}

// scheduleFields returns the part of a form that edits s, and previews its next run.
func (p *page) scheduleFields(f *kit.Form, s *api.Schedule) *w.Box {
	fields, preview := w.Row(12).Across(w.Start), kit.Note("")
	update := func() {
		switch next, err := p.tasks.Upcoming(*s); {
		case err != nil:
			preview.SetText(i18n.Error(err))
		case next.IsZero():
			preview.SetText(i18n.T("tasks.nextUnknown"))
		default:
			preview.SetText(i18n.T("tasks.next", dayAndTime(next)+" ("+p.tasks.Zone()+")"))
		}
	}
	input := func(id api.Field, label string, value *string, usual string) {
		field := f.Field(id, label, usual, value)
		field.OnChanged = func() {
			*value = field.Text()
			update()
		}
		fields.Add(w.Grow(field))
	}
	build := func() {
		fields.Set()
		switch s.Kind {
		case api.Hourly:
			input(api.FieldMinute, i18n.T("tasks.minute"), &s.Minute, "0")
		case api.Expression:
			input(api.FieldExpr, i18n.T("tasks.kind.custom"), &s.Expr, "0 9 * * 1-5")
		case api.Weekly:
			var days []w.Option[time.Weekday]
			for day := range time.Weekday(7) {
				days = append(days, w.Option[time.Weekday]{Value: (day + 1) % 7, Label: weekday((day + 1) % 7)})
			}
			fields.Add(w.Grow(w.Select(i18n.T("tasks.weekday"), days, s.Weekday, func(day time.Weekday) {
				s.Weekday = day
				update()
			})))
		case api.Once:
			input(api.FieldDate, i18n.T("tasks.date"), &s.Date, time.Now().Format(time.DateOnly))
		}
		if s.Kind != api.Interval && s.Kind != api.Triggered {
			if s.Kind != api.Hourly && s.Kind != api.Expression {
				input(api.FieldTime, i18n.T("tasks.time"), &s.Time, "09:00")
			}
			input(api.FieldZone, i18n.T("tasks.zone"), &s.Zone, i18n.T("tasks.gatewayZone"))
		}
		update()
	}
	var options []w.Option[api.ScheduleKind]
	for _, kind := range kinds {
		options = append(options, w.Option[api.ScheduleKind]{Value: kind, Label: i18n.T("tasks.kind." + string(kind))})
	}
	if s.Kind == api.Interval || s.Kind == api.Triggered {
		options = append(options, w.Option[api.ScheduleKind]{Value: s.Kind, Label: describe(*s, "")})
	}
	original := *s
	build()
	return w.Column(14, w.Select(i18n.T("tasks.schedule"), options, s.Kind, func(kind api.ScheduleKind) {
		s.Kind, s.Minute, s.Time, s.Zone = kind, cmp.Or(s.Minute, "0"), cmp.Or(s.Time, "09:00"), cmp.Or(s.Zone, p.tasks.Zone())
		s.Date = cmp.Or(s.Date, time.Now().AddDate(0, 0, 1).Format(time.DateOnly))
		if kind == api.Interval || kind == api.Triggered {
			*s = original
		}
		build()
	}), w.Column(6, fields, preview))
}
