package jsonrpc_test

import (
	"context"
	"errors"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/hashicorp/go-hclog"

	"clawx/acp/jsonrpc"
)

func TestNoLineEndsTheConnection(t *testing.T) {
	note := func(method string, size int) string {
		return `{"jsonrpc":"2.0","method":"` + method + `","params":"` + strings.Repeat("x", size) + `"}`
	}
	input := "\ufeff" + note("after a BOM", 0) + "\r\n\nWarning: not JSON\n[1]\n" + `{"id":9,"result":"to no call"}` + "\n" +
		note("large", 12<<20) + "\n" + note("too large", jsonrpc.MaxLineBytes) + "\n" + note("unterminated", 0)
	var got []string
	jsonrpc.NewPeer(io.Discard, hclog.NewNullLogger()).Serve(strings.NewReader(input), func(r *jsonrpc.Request) { got = append(got, r.Method) })
	if want := []string{"after a BOM", "large", "unterminated"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

// pair connects two peers, and returns the caller and a function that hangs up on it.
func pair(t *testing.T, callerHandles, calleeHandles func(*jsonrpc.Peer, *jsonrpc.Request)) (*jsonrpc.Peer, func()) {
	callerIn, calleeOut := io.Pipe()
	calleeIn, callerOut := io.Pipe()
	caller, callee := jsonrpc.NewPeer(callerOut, hclog.NewNullLogger()), jsonrpc.NewPeer(calleeOut, hclog.NewNullLogger())
	go caller.Serve(callerIn, func(r *jsonrpc.Request) { callerHandles(caller, r) })
	go callee.Serve(calleeIn, func(r *jsonrpc.Request) { calleeHandles(callee, r) })
	hangUp := func() { calleeOut.Close(); callerOut.Close() }
	t.Cleanup(hangUp)
	return caller, hangUp
}

func TestASlowReaderGetsAWholeReplayBeforeItsAnswer(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const count = 5000
		handled := 0
		caller, _ := pair(t, func(*jsonrpc.Peer, *jsonrpc.Request) { time.Sleep(time.Millisecond); handled++ }, func(callee *jsonrpc.Peer, r *jsonrpc.Request) {
			for i := range count {
				callee.Notify("update", i)
			}
			r.Reply("loaded", nil)
		})
		if answer, err := jsonrpc.Call[string](t.Context(), caller, "load", nil); answer != "loaded" || handled != count {
			t.Errorf("got %q, %v after %d updates", answer, err, handled)
		}
	})
}

func TestACallEndsByRefusalWithdrawalOrHangUp(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		held := make(chan *jsonrpc.Request, 2)
		caller, hangUp := pair(t, nil, func(_ *jsonrpc.Peer, r *jsonrpc.Request) {
			switch r.Method {
			case "hold":
				held <- r
			case "count":
				r.Decode(new(int))
			default:
				r.Unknown()
			}
		})
		for method, code := range map[string]int{"count": jsonrpc.CodeInvalidParams, "other": jsonrpc.CodeMethodNotFound} {
			_, err := jsonrpc.Call[int](t.Context(), caller, method, "text")
			if refusal, ok := errors.AsType[*jsonrpc.Error](err); !ok || refusal.Code != code {
				t.Errorf("%s: %v", method, err)
			}
		}
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		if _, err := jsonrpc.Call[int](ctx, caller, "hold", nil); !errors.Is(err, context.DeadlineExceeded) {
			t.Error(err)
		}
		<-(<-held).Context.Done()
		time.AfterFunc(time.Second, hangUp)
		for range 2 {
			if _, err := jsonrpc.Call[int](t.Context(), caller, "hold", nil); !errors.Is(err, jsonrpc.ErrClosed) {
				t.Error(err)
			}
		}
	})
}
