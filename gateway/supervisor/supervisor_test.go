package supervisor

import (
	"context"
	"crypto/ed25519"
	"encoding/json"
	"errors"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/hashicorp/go-hclog"

	"clawx/gateway"
	"clawx/gateway/gatewaytest"
)

// bench is a supervisor with a stand-in Gateway, on a fake clock.
type bench struct {
	*Supervisor
	t      *testing.T
	server *gatewaytest.Server
	device ed25519.PrivateKey
	began  time.Time
	stop   context.CancelFunc
	ended  chan error

	mu        sync.Mutex
	statuses  []Status
	processes []*fakeProcess
	// boot is what a new process does. At first it listens at once.
	boot func(*fakeProcess)
}

type fakeProcess struct {
	server   *gatewaytest.Server
	pid      int
	launched time.Duration
	done     chan struct{}
	once     sync.Once
	cause    error
}

func (p *fakeProcess) PID() int                    { return p.pid }
func (p *fakeProcess) Done() <-chan struct{}       { return p.done }
func (p *fakeProcess) Cause(context.Context) error { return p.cause }
func (p *fakeProcess) Stop(time.Duration)          { p.exit(errors.New("stopped")) }
func (p *fakeProcess) listen()                     { p.server.SetListening(true) }
func (p *fakeProcess) crash()                      { p.exit(errCrash) }

func (p *fakeProcess) exit(cause error) {
	p.once.Do(func() {
		p.server.SetListening(false)
		p.server.SetFrozen(false)
		p.server.Drop()
		p.cause = cause
		close(p.done)
	})
}

var errCrash = errors.New("crashed")

func onBench(t *testing.T, test func(b *bench)) {
	synctest.Test(t, func(t *testing.T) {
		b := &bench{t: t, server: gatewaytest.New(), began: time.Now(), boot: (*fakeProcess).listen}
		_, b.device, _ = ed25519.GenerateKey(nil)
		defer b.server.Close()
		b.Supervisor = New(Options{
			Log: hclog.NewNullLogger(), Prepare: func(*Link) {}, Finish: func(context.Context) {}, OnEvent: func(gateway.Event) {},
			OnStatus: func(status Status, _ *Link) {
				b.mu.Lock()
				defer b.mu.Unlock()
				b.statuses = append(b.statuses, status)
			},
		})
		test(b)
		b.stop()
		synctest.Wait()
	})
}

func (b *bench) run(launch func(context.Context) (Process, error)) {
	ctx, stop := context.WithCancel(b.t.Context())
	ended := make(chan error, 1)
	b.stop, b.ended = stop, ended
	go func() {
		ended <- b.Run(ctx, Target{Launch: launch, Dial: func(context.Context) (gateway.Options, error) {
			return gateway.Options{Endpoint: gateway.Endpoint{URL: gatewaytest.URL, Device: b.device}, DialContext: b.server.DialContext}, nil
		}})
	}()
	synctest.Wait()
}

func (b *bench) attach() { b.run(nil) }

func (b *bench) start() {
	b.server.SetListening(false)
	b.run(func(context.Context) (Process, error) {
		b.mu.Lock()
		defer b.mu.Unlock()
		p := &fakeProcess{server: b.server, pid: len(b.processes) + 1, launched: time.Since(b.began), done: make(chan struct{})}
		b.processes = append(b.processes, p)
		b.boot(p)
		return p, nil
	})
}

func (b *bench) bootWith(boot func(*fakeProcess)) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.boot = boot
}

func (b *bench) pass(d time.Duration) {
	time.Sleep(d)
	synctest.Wait()
}

func (b *bench) status() Status {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.statuses[len(b.statuses)-1]
}

func (b *bench) process() *fakeProcess {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.processes[len(b.processes)-1]
}

func (b *bench) wantLaunchesAt(seconds ...float64) {
	b.t.Helper()
	b.mu.Lock()
	defer b.mu.Unlock()
	var got []float64
	for _, p := range b.processes {
		got = append(got, p.launched.Seconds())
	}
	if !slices.Equal(got, seconds) {
		b.t.Errorf("launched at %v s, want %v", got, seconds)
	}
}

func (b *bench) wantReady(pid, attempt int) {
	b.t.Helper()
	if s := b.status(); !s.Ready || s.State != Running || s.PID != pid || s.Attempt != attempt || s.Err != nil || s.Recovering {
		b.t.Errorf("status %+v, want ready with pid %d after %d attempts", s, pid, attempt)
	}
}

func TestSlowBootIsNotTakenForDead(t *testing.T) {
	onBench(t, func(b *bench) {
		b.bootWith(func(p *fakeProcess) { time.AfterFunc(100*time.Second, p.listen) })
		b.server.Handle("connect", gatewaytest.Refuse(gateway.CodeUnavailable, gateway.Details{Reason: gateway.ReasonBooting}))
		b.start()
		b.pass(124 * time.Second)
		// The first try, and one after each of 0.5, 1, 2, 4, 8 and 8 s.
		if s, tries := b.status(), b.server.Calls("connect"); s.State != Starting || s.Err != nil || tries != 7 {
			t.Errorf("status %+v after %d handshakes", s, tries)
		}
		b.server.Handle("connect", gatewaytest.Accept)
		b.pass(8 * time.Second)
		b.wantReady(1, 0)
	})
}

func TestGatewayThatNeverListensIsGivenUp(t *testing.T) {
	onBench(t, func(b *bench) {
		b.bootWith(func(*fakeProcess) {})
		b.start()
		if err := <-b.ended; !errors.Is(err, ErrUnresponsive) || !isClosed(b.process().done) {
			t.Errorf("ended with %v", err)
		}
		b.wantLaunchesAt(0, 481, 962)
	})
}

func TestUnansweredHandshakesFailATry(t *testing.T) {
	silence := func(ctx context.Context, _ json.RawMessage) (any, error) {
		<-ctx.Done()
		return nil, ctx.Err()
	}
	onBench(t, func(b *bench) {
		b.server.Handle("connect", silence)
		b.start()
		if err := <-b.ended; !errors.Is(err, ErrUnresponsive) || !errors.Is(err, gateway.ErrNoVerdict) {
			t.Errorf("ended with %v", err)
		}
		b.wantLaunchesAt(0, 61.4, 122.8)
	})
	onBench(t, func(b *bench) {
		b.server.Handle("connect", silence)
		b.start()
		b.pass(30 * time.Second)
		b.server.Handle("connect", gatewaytest.Accept)
		b.pass(11 * time.Second)
		b.wantReady(1, 0)
	})
}

func TestEarlyExitGetsThreeTriesAndAHopelessOneGetsOne(t *testing.T) {
	for cause, launches := range map[error][]float64{errCrash: {0, 1, 2}, Permanent(errCrash): {0}} {
		onBench(t, func(b *bench) {
			b.bootWith(func(p *fakeProcess) { p.exit(cause) })
			b.start()
			if err := <-b.ended; !errors.Is(err, errCrash) {
				t.Errorf("ended with %v", err)
			}
			b.wantLaunchesAt(launches...)
		})
	}
}

func TestCrashesShareOneBudget(t *testing.T) {
	for name, boot := range map[string]func(*fakeProcess){
		"before ready": (*fakeProcess).crash,
		"after ready":  func(p *fakeProcess) { p.listen(); go func() { synctest.Wait(); p.crash() }() },
	} {
		t.Run(name, func(t *testing.T) {
			onBench(t, func(b *bench) {
				b.start()
				b.bootWith(boot)
				b.process().crash()
				if err := <-b.ended; err == nil {
					t.Error("ended without an error")
				}
				b.wantLaunchesAt(0, 1, 3, 7, 15, 31, 61, 91, 121, 151, 181)
			})
		})
	}
}

func TestFiveMinutesOfReadinessClearTheCount(t *testing.T) {
	onBench(t, func(b *bench) {
		b.start()
		b.process().crash()
		b.pass(5 * time.Minute)
		b.wantReady(2, 1)
		b.pass(time.Second)
		b.wantReady(2, 0)
	})
}

func TestClosedSocketAndLaterExitAreOneAttempt(t *testing.T) {
	onBench(t, func(b *bench) {
		b.start()
		b.server.SetListening(false)
		b.server.Shutdown(false)
		b.pass(5 * time.Second)
		b.process().crash()
		b.pass(0)
		b.wantReady(2, 1)
		b.wantLaunchesAt(0, 5)
	})
}

func TestClosedSocketKeepsALiveProcess(t *testing.T) {
	onBench(t, func(b *bench) {
		b.start()
		b.server.Drop()
		b.pass(0)
		if s := b.status(); s.State != Reconnecting || s.Ready || s.Err == nil {
			t.Errorf("status %+v", s)
		}
		b.pass(time.Second)
		b.wantReady(1, 1)

		b.server.Handle("connect", gatewaytest.Refuse(gateway.CodeUnavailable, gateway.Details{}))
		b.server.Drop()
		b.pass(2 * socketPatience)
		b.server.Handle("connect", gatewaytest.Accept)
		b.pass(dialInterval)
		b.wantReady(1, 2)
	})
}

func TestReloadInPlaceCostsNothing(t *testing.T) {
	onBench(t, func(b *bench) {
		b.start()
		b.server.SetListening(false)
		b.server.Shutdown(true)
		b.pass(3 * time.Minute)
		b.server.SetListening(true)
		b.pass(dialInterval)
		b.wantReady(1, 0)
	})
}

func TestThreeMissesChangeNothingAndTheFourthRecoversOnce(t *testing.T) {
	onBench(t, func(b *bench) {
		b.start()
		b.server.SetFrozen(true)
		b.pass(30 * time.Second)
		for misses := 1; misses <= 3; misses++ {
			if b.pass(time.Minute); b.status().Misses != misses {
				t.Fatalf("status %+v, want %d misses", b.status(), misses)
			}
			b.wantReady(1, 0)
		}
		b.pass(time.Minute)
		if s := b.status(); !s.Recovering || s.Ready {
			t.Errorf("status %+v", s)
		}
		b.Restart() // it joins the recovery
		b.pass(time.Minute)
		b.wantReady(2, 1)
		b.wantLaunchesAt(0, 271)
	})
}

func TestAnyTrafficClearsTheMisses(t *testing.T) {
	for name, c := range map[string]struct {
		speak  func(*gatewaytest.Server)
		probes int
	}{
		"an event":                {func(s *gatewaytest.Server) { s.Emit("tick", nil) }, 0},
		"the answer to the probe": {func(s *gatewaytest.Server) { s.SetFrozen(false) }, 1},
	} {
		t.Run(name, func(t *testing.T) {
			onBench(t, func(b *bench) {
				b.start()
				b.server.SetFrozen(true)
				b.pass(211 * time.Second)
				c.speak(b.server)
				b.pass(probeTimeout)
				if s, probes := b.status(), b.server.Calls("system-presence"); s.Misses != 0 || probes != c.probes {
					t.Errorf("status %+v after %d probes", s, probes)
				}
				b.pass(3 * time.Minute)
				b.wantReady(1, 0)
			})
		})
	}
}

func TestRestartsJoinAndKeepTheirDistance(t *testing.T) {
	onBench(t, func(b *bench) {
		b.bootWith(func(p *fakeProcess) { time.AfterFunc(3900*time.Millisecond, p.listen) })
		b.start()
		b.Restart() // deferred until ready, at 4 s
		b.Restart()
		b.pass(5 * time.Second)
		b.Restart() // joins the one under way, which ends at 8 s
		b.pass(4 * time.Second)
		b.wantReady(2, 0)
		b.Restart()
		b.pass(time.Minute)
		b.wantLaunchesAt(0, 4, 10.5)
	})
}

func TestStopAbortsRunsAndDropsWhatWasPending(t *testing.T) {
	onBench(t, func(b *bench) {
		b.server.Handle("sessions.list", func(context.Context, json.RawMessage) (any, error) {
			return json.RawMessage(`{"sessions":[{"key":"idle"},{"key":"busy","hasActiveRun":true}]}`), nil
		})
		b.start()
		b.stop()
		if err := <-b.ended; err != nil || b.server.Calls("sessions.abort") != 1 || !isClosed(b.process().done) {
			t.Errorf("ended with %v after %d aborts", err, b.server.Calls("sessions.abort"))
		}
		b.Restart()
		b.pass(time.Minute)
		b.start()
		b.process().crash()
		b.pass(0)
		b.stop() // in the wait for the next attempt
		b.pass(time.Hour)
		b.wantLaunchesAt(0, 60)
	})
}

func TestOnlyOurOwnPairingRequestIsApproved(t *testing.T) {
	onBench(t, func(b *bench) {
		var approved []string
		refuse := gatewaytest.Refuse(gateway.CodeNotPaired, gateway.Details{RequestID: "ours"})
		b.server.Handle("connect", func(ctx context.Context, params json.RawMessage) (any, error) {
			var hello struct{ Device *struct{} }
			if json.Unmarshal(params, &hello) == nil && hello.Device != nil && b.server.Calls("device.pair.approve") == 0 {
				return refuse(ctx, params)
			}
			return gatewaytest.Accept(ctx, params)
		})
		b.server.Handle("device.pair.list", func(context.Context, json.RawMessage) (any, error) {
			return map[string][]PairingRequest{"pending": {{RequestID: "theirs", DeviceID: "other"}, {RequestID: "ours", DeviceID: gateway.DeviceID(b.device)}}}, nil
		})
		b.server.Handle("device.pair.approve", func(_ context.Context, params json.RawMessage) (any, error) {
			approved = append(approved, string(params))
			return nil, nil
		})
		b.start()
		b.wantReady(1, 0)
		if !slices.Equal(approved, []string{`{"requestId":"ours"}`}) {
			t.Errorf("approved %v", approved)
		}
	})
}

func TestAttachedGatewayIsOnlyEverRedialled(t *testing.T) {
	onBench(t, func(b *bench) {
		b.server.Handle("connect", gatewaytest.Refuse(gateway.CodeNotPaired, gateway.Details{RequestID: "r1"}))
		b.attach()
		b.pass(time.Hour)
		if s := b.status(); s.Pairing != "r1" || s.Attempt != 0 {
			t.Errorf("status %+v", s)
		}
		b.server.Handle("connect", gatewaytest.Accept)
		b.pass(pairingInterval)
		b.wantReady(0, 0)

		b.server.SetFrozen(true)
		b.pass(271 * time.Second)
		b.server.SetFrozen(false)
		b.pass(10 * time.Second)
		b.wantReady(0, 1)

		b.server.Handle("connect", gatewaytest.Refuse(gateway.CodeInvalidRequest, gateway.Details{Code: gateway.DetailTokenMismatch}))
		tries := b.server.Calls("connect")
		b.Restart()
		refusal, _ := errors.AsType[*gateway.Error](<-b.ended)
		if refusal == nil || b.server.Calls("connect") != tries+1 || b.server.Calls("sessions.list")+b.server.Calls("device.pair.approve") != 0 {
			t.Errorf("ended with %v", refusal)
		}
	})
}
