package i18n

import (
	"time"

	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"clawx/host/api"
)

// Error words a failure for the user: the catalogue's sentence for its cause, then its detail.
func Error(err error) string {
	failure := api.AsError(err)
	switch key := "error." + string(failure.Code); {
	case failure.Code == "":
		return failure.Detail
	case failure.Detail == "":
		return T(key)
	default:
		return T(key) + "\n" + failure.Detail
	}
}

// Ago says briefly how long before now a time was.
func Ago(then, now time.Time) string {
	const day = 24 * time.Hour
	switch age := now.Sub(then); {
	case age < time.Minute:
		return T("time.now")
	case age < time.Hour:
		return T("time.minutes", int(age/time.Minute))
	case age < day:
		return T("time.hours", int(age/time.Hour))
	case age < 30*day:
		return T("time.days", int(age/day))
	case age < 365*day:
		return T("time.months", int(age/(30*day)))
	default:
		return T("time.years", int(age/(365*day)))
	}
}

// Moment writes a date and a time of day in the local zone.
func Moment(t time.Time) string { return t.Local().Format(T("time.layout")) }

// Workspace returns what to call a workspace.
func Workspace(workspace api.Workspace) string {
	if workspace.Default {
		return T("workspace.default")
	}
	return workspace.Name
}

// Number writes n with the language's separator of thousands.
func Number(n int) string { return message.NewPrinter(language.Make(current)).Sprint(n) }

// Size writes a number of bytes in the unit that suits it.
func Size(bytes int64) string {
	printer := message.NewPrinter(language.Make(current))
	switch {
	case bytes < 1<<10:
		return T("size.bytes", bytes)
	case bytes < 1<<20:
		return T("size.kb", bytes>>10)
	}
	return T("size.mb", printer.Sprintf("%.1f", float64(bytes)/(1<<20)))
}
