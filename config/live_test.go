package config

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"strings"
	"testing"

	"clawx/gateway"
)

// stub is a Gateway on the profile's file, for the faults that a real one cannot be made to have.
type stub struct {
	*profile
	sets int
	// lag is how many more snapshots say that the config is not applied yet.
	lag   int
	onSet func(raw string) error
}

var errDropped = &gateway.ClosedError{Err: io.EOF}

func newStub(t *testing.T, text string) *stub {
	s := &stub{profile: newProfile(t, text)}
	s.conn = s
	return s
}

func (s *stub) Call(_ context.Context, method string, params, result any) error {
	if method == "config.set" {
		s.sets++
		return s.onSet(params.(write).Raw)
	}
	current := snapshot{Valid: true, Revision: "new", Applied: "new"}
	s.check(json.Unmarshal([]byte(strings.ReplaceAll(s.text(), "hunter", Redacted)), &current.Source))
	if current.Parsed = current.Source; s.sets > 0 && s.lag > 0 {
		s.lag, current.Applied = s.lag-1, "old"
	}
	*result.(*snapshot) = current
	return nil
}

func (s *stub) save(raw string) {
	s.write("openclaw.json", strings.ReplaceAll(raw, Redacted, "hunter"))
}

func TestChangeIsReportedOnlyOnceApplied(t *testing.T) {
	s := newStub(t, `{"a":1}`)
	s.lag, s.onSet = 2, func(raw string) error {
		s.save(raw)
		return nil
	}
	if s.check(errors.Join(s.set(1, "a"), s.set(2, "a"))); s.sets != 1 || s.lag != 0 {
		t.Errorf("%d writes, returning %d snapshots early", s.sets, s.lag)
	}
}

func TestLostAnswerIsSettledWithoutASecondWrite(t *testing.T) {
	for _, lost := range []error{errDropped, context.DeadlineExceeded} {
		for _, saved := range []bool{true, false} {
			for _, attached := range []bool{true, false} {
				s := newStub(t, `{"rows":[{"key":"hunter"}]}`)
				s.attached, s.onSet = attached, func(raw string) error {
					if saved {
						s.save(raw)
					}
					return lost
				}
				err := s.Update(t.Context(), "test", func(doc Doc) error {
					doc.Set(append(doc.List("rows"), "more"), "rows")
					return nil
				})
				if s.sets != 1 || saved && err != nil || !saved && !errors.Is(err, ErrLost) {
					t.Errorf("%v, saved %t, attached %t: %d writes, %v", lost, saved, attached, s.sets, err)
				}
			}
		}
	}
}

func TestRefusalNeverFallsBackToTheFile(t *testing.T) {
	for message, tries := range map[string]int{"config changed since last load; retry": 2, "no": 1} {
		s := newStub(t, "{}")
		s.onSet = func(string) error { return &gateway.Error{Message: message} }
		if err := s.set(1, "a"); err == nil || s.sets != tries || s.text() != "{}" {
			t.Errorf("%s: %v after %d writes", message, err, s.sets)
		}
	}
}
