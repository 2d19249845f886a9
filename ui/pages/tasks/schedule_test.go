package tasks

import (
	"testing"
	"time"

	"clawx/ui/i18n"
)

func TestTheWeekdayStandsWhereTheLanguageHasIt(t *testing.T) {
	defer i18n.Use(i18n.Current())
	for language, want := range map[string]string{"en": "Saturday, Jan 2, 2027 22:15", "zh": "2027年1月2日星期六 22:15", "ja": "2027年1月2日 土曜日 22:15"} {
		i18n.Use(language)
		if got := dayAndTime(time.Date(2027, 1, 2, 22, 15, 0, 0, time.Local)); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
