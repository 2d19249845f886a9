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
)

// connect is one attempt. It launches the Gateway if need be, and dials until that answers.
func (r *run) connect(ctx context.Context, patience time.Duration) (*gateway.Conn, error) {
	began, launched, busyWait := time.Now(), false, 500*time.Millisecond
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
		if time.Since(began) >= patience {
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

// PairingRequest is a device that wants to use the Gateway.
type PairingRequest struct {
	RequestID   string   `json:"requestId"`
	DeviceID    string   `json:"deviceId"`
	DisplayName string   `json:"displayName"`
	Platform    string   `json:"platform"`
	RemoteIP    string   `json:"remoteIp"`
	Scopes      []string `json:"scopes"`
}

// PairingRequests lists the devices that await approval.
func PairingRequests(ctx context.Context, conn gateway.Caller) ([]PairingRequest, error) {
	var list struct{ Pending []PairingRequest }
	err := conn.Call(ctx, "device.pair.list", struct{}{}, &list)
	return list.Pending, err
}

// AnswerPairing approves or rejects a request.
func AnswerPairing(ctx context.Context, conn gateway.Caller, requestID string, approve bool) error {
	method := "device.pair.reject"
	if approve {
		method = "device.pair.approve"
	}
	return conn.Call(ctx, method, map[string]string{"requestId": requestID}, nil)
}

// approveSelf approves the requests of our own device key, and no others, on our own Gateway.
func approveSelf(ctx context.Context, options gateway.Options) error {
	own := gateway.DeviceID(options.Device)
	options.Backend, options.Device = true, nil
	conn, err := gateway.Dial(ctx, options)
	if err != nil {
		return err
	}
	defer conn.Close()
	requests, err := PairingRequests(ctx, conn)
	for _, request := range requests {
		if request.DeviceID == own {
			err = errors.Join(err, AnswerPairing(ctx, conn, request.RequestID, true))
		}
	}
	return err
}
