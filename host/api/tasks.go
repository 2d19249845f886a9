package api

import (
	"context"
	"time"
)

// Tasks manages the Gateway's scheduled jobs. All but Upcoming and Zone need it to be ready.
type Tasks interface {
	List(ctx context.Context) ([]Task, error)
	// Save stores what differs between the two forms, or for the id "" a new task.
	Save(ctx context.Context, id string, was, now TaskForm) error
	SetEnabled(ctx context.Context, id string, on bool) error
	// Run starts a run now. TasksChanged follows its start and its end.
	Run(ctx context.Context, id string) error
	Delete(ctx context.Context, id string) error
	// Runs lists the latest runs, newest first.
	Runs(ctx context.Context, id string) ([]TaskRun, error)
	Output(ctx context.Context, agentID string, run TaskRun) (TaskOutput, error)
	// Senders lists the channel accounts that can deliver a result.
	Senders(ctx context.Context) ([]Sender, error)
	// Recipients lists those whom a sender is known to reach.
	Recipients(ctx context.Context, sender Sender) ([]Recipient, error)
	// Upcoming returns the next run of a schedule, or the zero time if only the Gateway can tell.
	Upcoming(schedule Schedule) (time.Time, error)
	// Zone names this computer's time zone.
	Zone() string
}

// TaskForm is what can be edited of a task.
type TaskForm struct {
	Name, Prompt, AgentID string
	Enabled               bool
	Schedule              Schedule
	// Sender is zero when the result stays in the app.
	Sender Sender
	To     string
}

// Sender is an account of a channel.
type Sender struct{ Channel, AccountID string }

// Recipient is a person or a group on a channel.
type Recipient struct{ To, Label string }

// Schedule says when a task runs, as the user typed it. Each kind reads only the fields it names.
type Schedule struct {
	Kind                     ScheduleKind
	Minute, Time, Date, Expr string
	Weekday                  time.Weekday
	Every                    time.Duration
	// Zone is an IANA name, or "" for the Gateway's zone.
	Zone string
}

// ScheduleKind is a form of Schedule.
type ScheduleKind string

// The kinds of schedule. The last two are made elsewhere, and can only be kept or replaced.
const (
	Hourly     ScheduleKind = "hourly"   // Minute
	Daily      ScheduleKind = "daily"    // Time
	Weekdays   ScheduleKind = "weekdays" // Time
	Weekly     ScheduleKind = "weekly"   // Weekday, Time
	Expression ScheduleKind = "custom"   // Expr
	Once       ScheduleKind = "once"     // Date, Time
	Interval   ScheduleKind = "every"    // Every
	Triggered  ScheduleKind = "event"
)

// Task is a scheduled job.
type Task struct {
	TaskForm
	ID string
	// System marks a job of the runtime's own, which cannot be changed. Editable is false for
	// it, and for any other that does something else than give an agent a prompt.
	System, Editable bool
	Running          bool
	// Next and Last.Time may be zero.
	Next time.Time
	Last TaskRun
}

// TaskRun is one run of a task.
type TaskRun struct {
	Time     time.Time
	Duration time.Duration
	// Status is "ok", "error" or "skipped".
	Status string
	// Problem is untranslated. A run that is "ok" can have one too.
	Problem string
	// Denied is set on a run that reports success, though a command did not run for want of approval.
	Denied bool
	// Summary is the start of the output.
	Summary    string
	SessionKey string
}

// TaskOutput is all that a run said.
type TaskOutput struct {
	Text string
	// Denied lists the commands that did not run for want of approval.
	Denied []string
}

// TasksChanged says that Tasks.List would now answer differently.
type TasksChanged struct{}

func (TasksChanged) event() {}

// The fields that an Error about a TaskForm can name, besides FieldName.
const (
	FieldPrompt Field = "prompt"
	FieldMinute Field = "minute"
	FieldTime   Field = "time"
	FieldDate   Field = "date"
	FieldExpr   Field = "expr"
	FieldZone   Field = "zone"
	FieldTo     Field = "to"
)

// The causes for which a TaskForm is refused.
const (
	CodeBadMinute Code = "bad-minute"
	CodeBadTime   Code = "bad-time"
	CodeBadDate   Code = "bad-date"
	CodeBadExpr   Code = "bad-expression"
	CodeBadZone   Code = "bad-zone"
	CodeTimePast  Code = "time-past"
	CodeNotRun    Code = "task-not-run"
)
