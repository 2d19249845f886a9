// Package cron manages the Gateway's scheduled jobs.
package cron

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"clawx/config"
	"clawx/gateway"
	"clawx/host/api"
	"clawx/host/form"
	"clawx/host/runtime"
)

// pageSize is the most jobs or runs that one call returns.
const pageSize = 200

// Service implements api.Tasks.
type Service struct {
	runtime *runtime.Service
	publish func(api.Event)
	// denials has, for each runID that was checked, whether a command was denied.
	denials sync.Map
	// recipients has the foundRecipients of each sender.
	recipients sync.Map
}

// New returns the service, which follows rt for as long as that lives.
func New(rt *runtime.Service, publish func(api.Event)) *Service {
	rt.OnEvent(func(event gateway.Event) {
		if event.Name == "cron" {
			publish(api.TasksChanged{})
		}
	})
	return &Service{runtime: rt, publish: publish}
}

// definition is a job to add, or the changes to one.
type definition struct {
	Name           string   `json:"name,omitempty"`
	AgentID        string   `json:"agentId,omitempty"`
	Enabled        *bool    `json:"enabled,omitempty"`
	Schedule       schedule `json:"schedule,omitzero"`
	DeleteAfterRun *bool    `json:"deleteAfterRun,omitempty"`
	SessionTarget  string   `json:"sessionTarget,omitempty"`
	WakeMode       string   `json:"wakeMode,omitempty"`
	Payload        payload  `json:"payload,omitzero"`
	Delivery       delivery `json:"delivery,omitzero"`
}

type payload struct {
	Kind    string `json:"kind"`
	Message string `json:"message"`
	Text    string `json:"text,omitempty"`
}

type delivery struct {
	Mode      string `json:"mode"`
	Channel   string `json:"channel,omitempty"`
	AccountID string `json:"accountId,omitempty"`
	To        string `json:"to,omitempty"`
}

type job struct {
	definition
	ID, DisplayName, DeclarationKey string
	CreatedAtMs                     int64
	State                           struct {
		NextRunAtMs, RunningAtMs, LastRunAtMs                              int64
		LastRunStatus, LastError, LastDeliveryError, LastDiagnosticSummary string
	}
}

type jobCall struct {
	ID    string     `json:"id"`
	Patch definition `json:"patch,omitzero"`
	Mode  string     `json:"mode,omitempty"`
	Limit int        `json:"limit,omitempty"`
}

func moment(ms int64) time.Time {
	if ms == 0 {
		return time.Time{}
	}
	return time.UnixMilli(ms)
}

// List implements api.Tasks. The user's jobs come first, newest first.
func (s *Service) List(ctx context.Context) ([]api.Task, error) {
	var jobs []job
	for more := true; more; {
		var page struct {
			Jobs    []job
			HasMore bool
		}
		query := struct {
			IncludeDisabled bool `json:"includeDisabled"`
			Limit           int  `json:"limit"`
			Offset          int  `json:"offset"`
		}{true, pageSize, len(jobs)}
		if err := s.runtime.Ask(ctx, "cron.list", query, &page); err != nil {
			return nil, err
		}
		jobs, more = append(jobs, page.Jobs...), page.HasMore && len(page.Jobs) > 0
	}
	slices.SortFunc(jobs, func(a, b job) int {
		return cmp.Or(strings.Compare(a.DeclarationKey, b.DeclarationKey), cmp.Compare(b.CreatedAtMs, a.CreatedAtMs), strings.Compare(a.ID, b.ID))
	})
	tasks, zone, denials := make([]api.Task, len(jobs)), s.Zone(), s.newDenialCheck()
	for i, j := range jobs {
		tasks[i] = j.task(zone)
		tasks[i].Last.Denied = denials.check(ctx, j.ID, tasks[i].Last)
	}
	return tasks, nil
}

func (j job) task(zone string) api.Task {
	task := api.Task{
		TaskForm: api.TaskForm{
			Name: cmp.Or(j.DisplayName, j.Name), Prompt: cmp.Or(j.Payload.Message, j.Payload.Text), AgentID: j.AgentID,
			Enabled: j.Enabled == nil || *j.Enabled, Schedule: j.Schedule.decode(zone),
		},
		ID: j.ID, System: j.DeclarationKey != "", Editable: j.DeclarationKey == "" && j.Payload.Kind == "agentTurn",
		Running: j.State.RunningAtMs != 0, Next: moment(j.State.NextRunAtMs),
		Last: api.TaskRun{
			Time: moment(j.State.LastRunAtMs), Status: j.State.LastRunStatus,
			Problem: cmp.Or(j.State.LastError, j.State.LastDeliveryError, j.State.LastDiagnosticSummary),
		},
	}
	if j.Delivery.Mode == "announce" {
		task.Sender = api.Sender{Channel: cmp.Or(j.Delivery.Channel, "last"), AccountID: cmp.Or(j.Delivery.AccountID, config.DefaultAccount)}
		task.To = j.Delivery.To
	}
	return task
}

// Save implements api.Tasks.
func (s *Service) Save(ctx context.Context, id string, was, now api.TaskForm) error {
	if id == "" {
		was = api.TaskForm{}
	}
	changes, err := difference(was, now)
	switch {
	case err != nil:
		return err
	case id == "":
		changes.Enabled, changes.SessionTarget, changes.WakeMode = &now.Enabled, "isolated", "next-heartbeat"
		// A job with no delivery would look for a channel to announce on.
		changes.Delivery.Mode = cmp.Or(changes.Delivery.Mode, "none")
		return s.change(ctx, "cron.add", changes, nil)
	case changes == definition{}:
		return nil
	}
	return s.change(ctx, "cron.update", jobCall{ID: id, Patch: changes}, nil)
}

// difference checks a form, and returns what it changes.
func difference(was, now api.TaskForm) (changes definition, err error) {
	name, nameErr := form.Line(api.FieldName, now.Name)
	prompt := strings.TrimSpace(now.Prompt)
	if err := cmp.Or(nameErr, form.Require(api.FieldName, name), form.Require(api.FieldPrompt, prompt)); err != nil {
		return changes, err
	}
	if name != was.Name {
		changes.Name = name
	}
	if now.Prompt != was.Prompt {
		changes.Payload = payload{Kind: "agentTurn", Message: prompt}
	}
	if now.AgentID != was.AgentID {
		changes.AgentID = now.AgentID
	}
	if now.Enabled != was.Enabled {
		changes.Enabled = &now.Enabled
	}
	if now.Schedule != was.Schedule {
		if changes.Schedule, _, err = encode(now.Schedule, time.Now()); err != nil {
			return changes, err
		}
		if once := now.Schedule.Kind == api.Once; once != (was.Schedule.Kind == api.Once) {
			changes.DeleteAfterRun = &once
		}
	}
	switch {
	case now.Sender == was.Sender && now.To == was.To:
	case now.Sender.Channel == "":
		changes.Delivery.Mode = "none"
	default:
		to, err := form.Line(api.FieldTo, now.To)
		changes.Delivery = delivery{"announce", now.Sender.Channel, now.Sender.AccountID, to}
		return changes, cmp.Or(err, form.Require(api.FieldTo, to))
	}
	return changes, nil
}

func (s *Service) change(ctx context.Context, method string, params, result any) error {
	defer s.publish(api.TasksChanged{})
	return s.runtime.Ask(ctx, method, params, result)
}

// SetEnabled implements api.Tasks.
func (s *Service) SetEnabled(ctx context.Context, id string, on bool) error {
	return s.change(ctx, "cron.update", jobCall{ID: id, Patch: definition{Enabled: &on}}, nil)
}

// Run implements api.Tasks.
func (s *Service) Run(ctx context.Context, id string) error {
	var outcome struct {
		Enqueued, Ran bool
		Reason        string
	}
	err := s.change(ctx, "cron.run", jobCall{ID: id, Mode: "force"}, &outcome)
	if err == nil && !outcome.Enqueued && !outcome.Ran {
		return &api.Error{Kind: api.Unsupported, Code: api.CodeNotRun, Detail: outcome.Reason}
	}
	return err
}

// Delete implements api.Tasks.
func (s *Service) Delete(ctx context.Context, id string) error {
	return s.change(ctx, "cron.remove", jobCall{ID: id}, nil)
}
