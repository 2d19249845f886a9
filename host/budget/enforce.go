package budget

import (
	"cmp"
	"context"
	"slices"
	"time"

	"clawx/host/api"
)

// ledger is what has been done about the budgets on one Gateway.
type ledger struct {
	Marks map[api.Period]mark
	// Paused has the tasks to resume. Each is stored before it is switched off, so that a crash strands none.
	Paused []string
}

// mark belongs to one limit in one day or month. Another of either starts afresh.
type mark struct {
	Dates string
	Limit limit
	// Told is the highest percentage announced.
	Told int
	// Held is set once the tasks were paused, so that those which the user switches on stay on.
	Held bool
}

var layouts = map[api.Period]string{api.Day: time.DateOnly, api.Month: "2006-01"}

func (s *Service) save(ctx context.Context) error { return stored.Set(ctx, s.Store, s.state) }

// enforce acts on a count. The caller holds turn.
func (s *Service) enforce(ctx context.Context, l *ledger, now time.Time) (err error) {
	var news []api.BudgetCrossed
	var usedUp, toHold, changed bool
	marks := map[api.Period]mark{}
	for _, meter := range s.meters() {
		m := l.Marks[meter.Period]
		if fresh := (mark{Dates: now.Format(layouts[meter.Period]), Limit: s.state.Limits[meter.Period]}); m.Dates != fresh.Dates || m.Limit != fresh.Limit {
			m = fresh
		}
		if percent := reached(meter); percent > m.Told {
			m.Told, news = percent, append(news, api.BudgetCrossed{Meter: meter, Percent: percent})
		}
		// Deleting a chat can lower the count, but gives no money back.
		hold := m.Told == 100 && s.state.Pause
		usedUp, toHold = usedUp || hold, toHold || hold && !m.Held
		m.Held = m.Held && hold
		marks[meter.Period], changed = m, changed || m != l.Marks[meter.Period]
	}
	changed, l.Marks = changed || len(marks) != len(l.Marks), marks
	switch {
	case toHold:
		err = s.pause(ctx, l)
	case len(l.Paused) == 0:
	case usedUp:
		err = s.forgetResumed(ctx, l)
	default:
		err = s.resume(ctx, l)
	}
	if changed {
		err = cmp.Or(s.save(ctx), err)
	}
	s.show()
	for _, crossed := range news {
		crossed.Paused = len(l.Paused)
		s.Publish(crossed)
	}
	return err
}

func (s *Service) pause(ctx context.Context, l *ledger) error {
	tasks, err := s.Tasks.List(ctx)
	if err != nil {
		return err
	}
	tasks = slices.DeleteFunc(tasks, func(task api.Task) bool { return task.System || !task.Enabled })
	for _, task := range tasks {
		if !slices.Contains(l.Paused, task.ID) {
			l.Paused = append(l.Paused, task.ID)
		}
	}
	if err := s.save(ctx); err != nil {
		return err
	}
	for _, task := range tasks {
		err = cmp.Or(err, s.Tasks.SetEnabled(ctx, task.ID, false))
	}
	if err != nil {
		return err
	}
	for period, m := range l.Marks {
		m.Held = m.Told == 100
		l.Marks[period] = m
	}
	return s.save(ctx)
}

// forgetResumed lets go of the tasks that the user has deleted or switched on.
func (s *Service) forgetResumed(ctx context.Context, l *ledger) error {
	tasks, err := s.Tasks.List(ctx)
	if err != nil {
		return err
	}
	l.Paused = slices.DeleteFunc(l.Paused, func(id string) bool {
		return !slices.ContainsFunc(tasks, func(task api.Task) bool { return task.ID == id && !task.Enabled })
	})
	return s.save(ctx)
}

func (s *Service) resume(ctx context.Context, l *ledger) (err error) {
	if err := s.forgetResumed(ctx, l); err != nil {
		return err
	}
	l.Paused = slices.DeleteFunc(l.Paused, func(id string) bool {
		failure := s.Tasks.SetEnabled(ctx, id, true)
		err = cmp.Or(err, failure)
		return failure == nil
	})
	return cmp.Or(err, s.save(ctx))
}
