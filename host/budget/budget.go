// Package budget tells the user as spending nears a limit, and pauses scheduled tasks past it.
//
// It counts when a run has ended, and has a timer only for the turn of the day.
package budget

import (
	"cmp"
	"context"
	"reflect"
	"sync"
	"time"

	"github.com/hashicorp/go-hclog"

	"clawx/config/store"
	"clawx/host/api"
)

const (
	// gather lets the events of one run, or of a burst of them, share one count.
	gather     = 500 * time.Millisecond
	retryAfter = time.Minute
	// longestSleep bounds how late midnight is noticed on a computer that was suspended.
	longestSleep = 15 * time.Minute
)

const stored store.Setting[state] = "budgets"

type state struct {
	Limits map[api.Period]limit
	Pause  bool
	// Ledgers has one for each Gateway that has been used.
	Ledgers map[string]*ledger
}

// Tasks is the part of api.Tasks that pausing needs.
type Tasks interface {
	List(ctx context.Context) ([]api.Task, error)
	SetEnabled(ctx context.Context, id string, on bool) error
}

// Options configure a Service.
type Options struct {
	Store   *store.Store
	Tasks   Tasks
	Log     hclog.Logger
	Publish func(api.Event)
	// Spent counts the day and the month of a time.
	Spent func(context.Context, time.Time) (map[api.Period]api.Tokens, error)
	// Zone returns the IANA name of the local time zone.
	Zone func() string
	// Gateway names the Gateway in use.
	Gateway func() string
}

// Service implements api.Budgets.
type Service struct {
	Options
	due  chan struct{}
	end  context.CancelFunc
	done chan struct{}

	// turn guards state and spent, and is held while tasks are switched.
	turn  sync.Mutex
	state state
	spent map[api.Period]api.Tokens

	mu     sync.Mutex
	status api.BudgetStatus
}

// Open reads the budgets. Nothing is counted until Recount is called.
func Open(options Options) (*Service, error) {
	s := &Service{Options: options, due: make(chan struct{}, 1), done: make(chan struct{})}
	var err error
	if s.state, err = stored.Get(context.Background(), s.Store); err != nil {
		return nil, err
	}
	s.show()
	var life context.Context
	life, s.end = context.WithCancel(context.Background())
	go s.watch(life)
	return s, nil
}

// Close stops counting.
func (s *Service) Close() {
	s.end()
	<-s.done
}

// Recount says that the spending or the tasks may have changed. It does not block.
func (s *Service) Recount() {
	select {
	case s.due <- struct{}{}:
	default:
	}
}

// Status implements api.Budgets.
func (s *Service) Status() api.BudgetStatus {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.status
}

// Save implements api.Budgets.
func (s *Service) Save(ctx context.Context, form api.BudgetForm) error {
	day, dayErr := parseLimit(api.Day, form.Day)
	month, monthErr := parseLimit(api.Month, form.Month)
	if err := cmp.Or(dayErr, monthErr); err != nil {
		return err
	}
	s.turn.Lock()
	defer s.turn.Unlock()
	next := state{Limits: map[api.Period]limit{api.Day: day, api.Month: month}, Pause: form.Pause, Ledgers: s.state.Ledgers}
	if err := stored.Set(ctx, s.Store, next); err != nil {
		return api.AsError(err)
	}
	s.state = next
	s.show()
	s.Recount()
	return nil
}

// Resume implements api.Budgets.
func (s *Service) Resume(ctx context.Context) error {
	s.turn.Lock()
	defer s.turn.Unlock()
	defer s.show()
	return s.resume(ctx, s.ledger())
}

func (s *Service) ledger() *ledger {
	if s.state.Ledgers == nil {
		s.state.Ledgers = map[string]*ledger{}
	}
	name := s.Gateway()
	if s.state.Ledgers[name] == nil {
		s.state.Ledgers[name] = &ledger{Marks: map[api.Period]mark{}}
	}
	return s.state.Ledgers[name]
}

func (s *Service) meters() (meters []api.Meter) {
	for _, period := range api.Periods {
		if l := s.state.Limits[period]; l.Amount > 0 {
			m := l.meter(period, s.spent[period])
			m.Counted = s.spent != nil
			meters = append(meters, m)
		}
	}
	return meters
}

// show brings Status up to date. The caller holds turn.
func (s *Service) show() {
	form := api.BudgetForm{Day: s.state.Limits[api.Day].typed(), Month: s.state.Limits[api.Month].typed(), Pause: s.state.Pause}
	status := api.BudgetStatus{Form: form, Meters: s.meters(), Paused: len(s.ledger().Paused)}
	s.mu.Lock()
	same := reflect.DeepEqual(status, s.status)
	s.status = status
	s.mu.Unlock()
	if !same {
		s.Publish(api.BudgetChanged{})
	}
}

func (s *Service) now() time.Time {
	zone, err := time.LoadLocation(s.Zone())
	if err != nil {
		zone = time.UTC
	}
	return time.Now().In(zone)
}

func (s *Service) watch(life context.Context) {
	defer close(s.done)
	var wake <-chan time.Time
	// next is when to count with no prompting. It has no monotonic reading, so it counts a suspension.
	var next time.Time
	for {
		select {
		case <-life.Done():
			return
		case <-wake:
			if left := time.Until(next); left > 0 {
				wake = time.After(min(left, longestSleep))
				continue
			}
		case <-s.due:
			select {
			case <-life.Done():
				return
			case <-time.After(gather):
			}
		}
		select {
		case <-s.due:
		default:
		}
		now := s.now()
		err := s.count(life, now)
		next, wake = time.Date(now.Year(), now.Month(), now.Day()+1, 0, 0, 0, 0, now.Location()), nil
		switch {
		case life.Err() != nil, api.HasCode(err, api.CodeGatewayDown): // its return is a reason to count
		case err != nil:
			s.Log.Warn("the budgets may be out of date", "cause", err)
			next, wake = now.Add(retryAfter), time.After(retryAfter)
		case len(s.Status().Meters) > 0:
			wake = time.After(max(gather, min(time.Until(next), longestSleep)))
		}
	}
}

func (s *Service) count(ctx context.Context, now time.Time) (err error) {
	var spent map[api.Period]api.Tokens
	gateway := s.Gateway()
	if len(s.Status().Meters) > 0 {
		if spent, err = s.Spent(ctx, now); err != nil {
			return err
		}
	}
	s.turn.Lock()
	defer s.turn.Unlock()
	if gateway != s.Gateway() || spent == nil && len(s.meters()) > 0 {
		return nil // another count is due
	}
	defer s.show()
	s.spent = spent
	return s.enforce(ctx, s.ledger(), now)
}
