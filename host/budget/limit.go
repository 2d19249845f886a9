package budget

import (
	"math"
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/text/width"

	"clawx/host/api"
)

const maxAmount = 1e15

// limit is none while Amount is 0.
type limit struct {
	Amount float64
	Tokens bool
}

func (l limit) typed() api.TypedLimit {
	if l.Amount == 0 {
		return api.TypedLimit{Tokens: l.Tokens}
	}
	return api.TypedLimit{Amount: strconv.FormatFloat(l.Amount, 'f', -1, 64), Tokens: l.Tokens}
}

var multiples = map[string]float64{"": 1, "k": 1e3, "m": 1e6, "b": 1e9, "万": 1e4, "亿": 1e8, "億": 1e8}

// parseLimit reads an amount as people write it: "$1,200.50", "2,5", "1.5M", "50万".
func parseLimit(period api.Period, typed api.TypedLimit) (limit, error) {
	text := strings.ToLower(strings.Join(strings.Fields(width.Fold.String(typed.Amount)), ""))
	if text == "" {
		return limit{Tokens: typed.Tokens}, nil
	}
	if !typed.Tokens {
		text = strings.Trim(text, "$")
	}
	var amount float64
	if parts := regexp.MustCompile(`^(?:([1-9]\d{0,2}(?:,\d{3})+(?:\.\d+)?)|(\d*[.,]?\d+))([kmb万亿億]?)$`).FindStringSubmatch(text); parts != nil {
		number, _ := strconv.ParseFloat(strings.ReplaceAll(parts[1], ",", "")+strings.ReplaceAll(parts[2], ",", "."), 64) // too large is refused below
		amount = math.Round(number*multiples[parts[3]]*1e6) / 1e6
	}
	if amount <= 0 || amount > maxAmount || typed.Tokens && amount != math.Trunc(amount) {
		return limit{}, &api.Error{Kind: api.Validation, Code: api.CodeBadBudget, Field: api.Field(period)}
	}
	return limit{amount, typed.Tokens}, nil
}

func (l limit) meter(period api.Period, spent api.Tokens) api.Meter {
	if l.Tokens {
		return api.Meter{Period: period, Tokens: true, Spent: float64(spent.Total), Limit: l.Amount}
	}
	return api.Meter{Period: period, Spent: spent.Cost, Limit: l.Amount, Unpriced: spent.Unpriced}
}

// reached returns the highest of 0, 80 and 100 percent that a meter has come to.
func reached(m api.Meter) int {
	for _, percent := range []int{100, 80} {
		// A sum of prices is off in its last digits.
		if m.Spent*100 >= m.Limit*float64(percent)*(1-1e-12) {
			return percent
		}
	}
	return 0
}
