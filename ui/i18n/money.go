package i18n

import (
	"strings"

	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"clawx/host/api"
)

// Dollars writes an amount to the cent, or one below a cent to four places.
func Dollars(amount float64) string {
	printer := message.NewPrinter(language.Make(current))
	if amount >= .00005 && amount < .01 {
		return strings.TrimRight(printer.Sprintf("$%.4f", amount), "0")
	}
	return printer.Sprintf("$%.2f", amount)
}

// Cost words what tokens cost, and never passes an unknown price off as nothing.
func Cost(t api.Tokens) string {
	switch {
	case t.Unpriced && t.Cost == 0:
		return T("usage.noPrice")
	case t.Unpriced:
		return "≥ " + Dollars(t.Cost)
	case t.Cost > 0 && t.Cost < .01:
		return "< " + Dollars(.01)
	}
	return Dollars(t.Cost)
}
