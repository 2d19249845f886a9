package api

import "context"

// Budgets watches what the agents spend. It counts after each run, and so is no hard cap.
type Budgets interface {
	// Status is as of the last count.
	Status() BudgetStatus
	Save(ctx context.Context, form BudgetForm) error
	// Resume switches on the tasks that a budget paused, which then run for the rest of its period.
	Resume(ctx context.Context) error
}

// Period is what a budget covers, in the local time zone.
type Period string

// The periods, which also name the fields of a BudgetForm.
const (
	Day   Period = "day"
	Month Period = "month"
)

// Periods lists them in order.
var Periods = []Period{Day, Month}

// BudgetForm is the budgets as the user typed them.
type BudgetForm struct {
	Day, Month TypedLimit
	// Pause has the scheduled tasks paused while a budget is used up.
	Pause bool
}

// TypedLimit is an amount of US dollars or of tokens, or "" for no limit.
type TypedLimit struct {
	Amount string
	Tokens bool
}

// BudgetStatus is the budgets that are set, and what has become of them.
type BudgetStatus struct {
	Form   BudgetForm
	Meters []Meter
	// Paused counts the tasks that wait to be resumed.
	Paused int
}

// Meter is one budget, in US dollars or in tokens.
type Meter struct {
	Period       Period
	Tokens       bool
	Spent, Limit float64
	// Counted is false until the Gateway has said what was spent.
	Counted bool
	// Unpriced is set where Spent leaves out tokens whose price is unknown.
	Unpriced bool
}

// BudgetChanged says that Budgets.Status would now answer differently.
type BudgetChanged struct{}

// BudgetCrossed is sent once in a period for each of 80 and 100 percent.
type BudgetCrossed struct {
	Meter
	Percent int
	// Paused counts the tasks that wait to be resumed.
	Paused int
}

func (BudgetChanged) event() {}
func (BudgetCrossed) event() {}

// CodeBadBudget refuses an amount.
const CodeBadBudget Code = "bad-budget"
