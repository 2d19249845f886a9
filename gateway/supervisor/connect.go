package supervisor

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"time"

	"clawx/gateway"
)

const (
	dialInterval    = 200 * time.Millisecond
	pairingInterval = 3 * time.Second
	// bootPatience is how long a Gateway may take to boot, drain or reload.
	bootPatience = 8 * time.Minute
	// socketPatience is how long a process that dropped its socket without a word has to return.
	socketPatience = time.Minute
	// unansweredLimit is how many handshakes in a row may time out. One alone proves nothing: a boot
	// on a busy machine can block the Gateway for that long.
	unansweredLimit = 3
)

// connect is one attempt. It launches the Gateway if need be, and dials until that answers.
func (r *run) connect(ctx context.Context, patience time.Duration) (*gateway.Conn, error) {
	began, launched, busyWait, unanswered := time.Now(), false, 500*time.Millisecond, 0
	for {
		// An exit that follows a closed socket is the same failure, and belongs to this attempt.
		if isClosed(r.exited()) {
			if err := r.reap(ctx); launched || isPermanent(err) {
				return nil, err
			}
		}
		if r.process == nil && r.target.Launch != nil {
			process, err := r.target.Launch(ctx)
			if err != nil {
				return nil, err
			}
			r.process, r.status.PID = process, process.PID()
			began, launched, patience = time.Now(), true, bootPatience
			r.report()
		}

		conn, err := r.dial(ctx)
		if err == nil {
			return conn, nil
		}
		if unanswered++; !errors.Is(err, gateway.ErrNoVerdict) {
			unanswered = 0
		}
		wait := dialInterval
		refusal, refused := errors.AsType[*gateway.Error](err)
		switch {
		case refused && isBusy(refusal):
			patience, wait, busyWait = bootPatience, busyWait, min(2*busyWait, 8*time.Second)
		case refused && refusal.Code == gateway.CodeNotPaired && r.process == nil:
			began, wait = time.Now(), pairingInterval
			r.awaitPairing(refusal.Details().RequestID)
		case r.process == nil:
			r.status.Pairing = ""
			return nil, judge(err)
		case refused && refusal.Code == gateway.CodeUnavailable:
			patience = bootPatience // while it drains, it turns new sockets away without a reason
		case refused:
			// Its token was edited, or another Gateway took the port first. A launch mends both.
			r.stopProcess(stopGrace)
			return nil, err
		}
		if time.Since(began) >= patience || unanswered == unansweredLimit {
			return nil, fmt.Errorf("%w: %w", ErrUnresponsive, err)
		}
		if !sleep(ctx, wait, r.exited()) {
			return nil, ctx.Err()
		}
	}
}

func isBusy(refusal *gateway.Error) bool {
	reason := refusal.Details().Reason
	return reason == gateway.ReasonBooting || reason == gateway.ReasonDraining
}

func (r *run) awaitPairing(requestID string) {
	if r.status.Pairing != requestID {
		r.status.Pairing = requestID
		r.report()
	}
}

// judge marks the failures of an attached Gateway that only the user can mend.
func judge(err error) error {
	refusal, refused := errors.AsType[*gateway.Error](err)
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	if refused && refusal.Code != gateway.CodeUnavailable || untrusted || errors.Is(err, gateway.ErrBadURL) ||
		errors.Is(err, gateway.ErrInsecure) || errors.Is(err, gateway.ErrNoScopes) {
		return Permanent(err)
	}
	return err
}

func (r *run) dial(ctx context.Context) (*gateway.Conn, error) {
	options, err := r.target.Dial(ctx)
	if err != nil {
		return nil, err
	}
	conn, err := gateway.Dial(ctx, options)
	if refusal, ok := errors.AsType[*gateway.Error](err); ok && refusal.Code == gateway.CodeNotPaired && r.process != nil {
		if err := approveSelf(ctx, options); err != nil {
			r.Log.Warn("could not approve this device", "cause", err)
		}
		return gateway.Dial(ctx, options)
	}
	return conn, err
}
