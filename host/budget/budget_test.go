package budget

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"
	_ "time/tzdata"

	"github.com/hashicorp/go-hclog"

	"clawx/config/store"
	"clawx/host/api"
)

// world is a Gateway with tasks and a bill, in a bubble whose clock starts at 09:00 on 1 January in Tokyo.
type world struct {
	*testing.T
	*Service
	db *store.Store

	mu      sync.Mutex
	tasks   []api.Task
	bill    map[string]float64
	refused string
	counts  int
	told    []string
}

func inWorld(t *testing.T, story func(*world)) {
	synctest.Test(t, func(t *testing.T) {
		db, err := store.Open(filepath.Join(t.TempDir(), "db"))
		if err != nil {
			t.Fatal(err)
		}
		defer db.Close()
		w := &world{T: t, db: db, bill: map[string]float64{}}
		for _, id := range []string{"a", "b", "off", "system"} {
			w.tasks = append(w.tasks, api.Task{ID: id, System: id == "system", TaskForm: api.TaskForm{Enabled: id != "off"}})
		}
		w.open()
		defer func() { w.Close() }()
		story(w)
	})
}

func (w *world) check(err error) {
	w.Helper()
	if err != nil {
		w.Fatal(err)
	}
}

func (w *world) open() {
	var err error
	w.Service, err = Open(Options{
		Store: w.db, Tasks: w, Log: hclog.NewNullLogger(), Spent: w.sum,
		Zone: func() string { return "Asia/Tokyo" }, Gateway: func() string { return "" },
		Publish: func(event api.Event) {
			if e, ok := event.(api.BudgetCrossed); ok {
				w.mu.Lock()
				defer w.mu.Unlock()
				w.told = append(w.told, fmt.Sprint(e.Period, e.Percent))
			}
		},
	})
	w.check(err)
	w.Recount()
}

func (w *world) restart() {
	w.Close()
	w.open()
}

func (w *world) sum(_ context.Context, now time.Time) (map[api.Period]api.Tokens, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.counts++
	var month api.Tokens
	for date, cost := range w.bill {
		if strings.HasPrefix(date, now.Format("2006-01")) {
			month.Cost += cost
		}
	}
	return map[api.Period]api.Tokens{api.Day: {Cost: w.bill[now.Format(time.DateOnly)]}, api.Month: month}, nil
}

func (w *world) List(context.Context) ([]api.Task, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	return slices.Clone(w.tasks), nil
}

func (w *world) SetEnabled(_ context.Context, id string, on bool) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	if id == w.refused {
		w.refused = ""
		return errors.New("not now")
	}
	w.tasks[slices.IndexFunc(w.tasks, func(task api.Task) bool { return task.ID == id })].Enabled = on
	w.Recount()
	return nil
}

func (w *world) spend(dollars float64) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.bill[w.now().Format(time.DateOnly)] += dollars
	w.Recount()
}

func (w *world) set(day, month string, pause bool) {
	w.check(w.Save(w.Context(), api.BudgetForm{Day: api.TypedLimit{Amount: day}, Month: api.TypedLimit{Amount: month}, Pause: pause}))
}

// expect lets time pass, and checks what was announced meanwhile and which tasks are on.
func (w *world) expect(after time.Duration, told, on string) {
	w.Helper()
	time.Sleep(after)
	synctest.Wait()
	w.mu.Lock()
	defer w.mu.Unlock()
	var ids []string
	for _, task := range w.tasks {
		if task.Enabled {
			ids = append(ids, task.ID)
		}
	}
	if got, running := strings.Join(w.told, " "), strings.Join(ids, " "); got != told || running != on {
		w.Errorf("announced %q with %q on, want %q with %q", got, running, told, on)
	}
	w.told = nil
}

const soon = 5 * time.Second

func TestEachCrossingIsToldOnceAcrossRestartsAndTasksReturnAtLocalMidnight(t *testing.T) {
	inWorld(t, func(w *world) {
		w.set("1", "2", true)
		w.spend(.7)
		w.expect(soon, "", "a b system")
		w.spend(.1)
		w.expect(soon, "day80", "a b system")
		w.restart()
		w.spend(.1)
		w.expect(soon, "", "a b system")
		w.spend(.1)
		w.expect(soon, "day100", "system")
		w.restart()
		w.expect(15*time.Hour-time.Minute, "", "system")
		w.expect(time.Minute, "", "a b system")
		w.spend(5)
		w.expect(soon, "day100 month100", "system")
		w.expect(29*24*time.Hour, "", "system")
		w.expect(24*time.Hour, "", "a b system")
	})
}

func TestTheUserHasTheLastWordOnTasks(t *testing.T) {
	inWorld(t, func(w *world) {
		w.spend(1)
		w.set("1", "", false)
		w.expect(soon, "day100", "a b system")
		w.set("1", "", true)
		w.expect(soon, "", "system")
		w.check(w.SetEnabled(w.Context(), "a", true))
		w.expect(soon, "", "a system")
		w.check(w.SetEnabled(w.Context(), "a", false))
		w.check(w.Resume(w.Context()))
		w.restart()
		w.spend(1)
		w.expect(soon, "", "b system")
		w.set("2", "", true)
		w.expect(soon, "day100", "system")
		w.set("", "", true)
		w.expect(soon, "", "b system")
	})
}

func TestAFailedPauseIsTriedAgain(t *testing.T) {
	inWorld(t, func(w *world) {
		w.mu.Lock()
		w.refused = "a"
		w.mu.Unlock()
		w.spend(1)
		w.set("1", "", true)
		w.expect(2*retryAfter, "day100", "system")
		w.set("10", "", true)
		w.expect(soon, "", "a b system")
	})
}

func TestAnIdleGatewayIsAskedOnceADayAndNeverWithoutABudget(t *testing.T) {
	inWorld(t, func(w *world) {
		w.spend(1)
		w.expect(48*time.Hour, "", "a b system")
		w.set("5", "", true)
		if w.expect(48*time.Hour, "", "a b system"); w.counts != 3 {
			t.Errorf("it was asked %d times", w.counts)
		}
	})
}

func TestAmountsAsPeopleWriteThem(t *testing.T) {
	for typed, want := range map[string]float64{
		" $1,200.50 ": 1200.5, "2,5": 2.5, "0,125": .125, "1 000": 1000, "１．１Ｍ": 1.1e6, "50万": 5e5, ".5": .5,
		"0": 0, "-1": 0, "NaN": 0, "1e3": 0, "1,2,3": 0, "5€": 0, "$": 0, strings.Repeat("9", 400): 0,
	} {
		if l, err := parseLimit(api.Day, api.TypedLimit{Amount: typed}); l.Amount != want || (want == 0) != api.HasCode(err, api.CodeBadBudget) {
			t.Errorf("%q gave %v, %v", typed, l.Amount, err)
		}
	}
	if _, err := parseLimit(api.Day, api.TypedLimit{Amount: "1.5", Tokens: true}); err == nil {
		t.Error("half a token was accepted")
	}
}
