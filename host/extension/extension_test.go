package extension

import (
	"context"
	"slices"
	"testing"

	"github.com/hashicorp/go-hclog"

	"clawx/host/api"
)

func TestExtensionsComeAndGoWithoutTouchingOneAnother(t *testing.T) {
	type greeting = api.Action[string, string]
	var tornDown []string
	offering := func(id string, names ...greeting) Extension {
		return Extension{ID: id, Teardown: func() { tornDown = append(tornDown, id) }, Setup: func(scope Scope) error {
			for _, name := range names {
				if err := Handle(scope, name, func(_ context.Context, in string) (string, error) { return id + in, nil }); err != nil {
					return err
				}
			}
			return nil
		}}
	}
	r := NewRegistry(hclog.NewNullLogger())
	r.Add(offering("a", "one.go"), offering("a", "twice.go"), offering("rival", "rival.go", "one.go"), offering("odd", "/http/route"), offering("b", "two.go"))
	expect := func(want map[greeting]string) {
		t.Helper()
		for _, name := range []greeting{"one.go", "twice.go", "rival.go", "/http/route", "two.go"} {
			if got, err := name.Call(t.Context(), r, "!"); got != want[name] || api.HasCode(err, api.CodeNoAction) != (got == "") {
				t.Errorf("%s gave %q, %v", name, got, err)
			}
		}
	}
	expect(map[greeting]string{"one.go": "a!", "two.go": "b!"})
	r.Remove("a")
	expect(map[greeting]string{"two.go": "b!"})
	if r.Close(); !slices.Equal(tornDown, []string{"rival", "odd", "a", "b"}) {
		t.Errorf("torn down: %v", tornDown)
	}
}
