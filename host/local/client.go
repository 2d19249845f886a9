package local

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"clawx/gateway"
)

const (
	pollInterval = 25 * time.Millisecond
	callTimeout  = 15 * time.Second
	// slowTimeout is for what may wait on a keychain prompt, or on the Gateway.
	slowTimeout = 2 * time.Minute
)

// Client calls the app that runs on the profile in Home.
type Client struct{ Home string }

// Status reports on the app and its children.
func (c Client) Status(ctx context.Context) (Status, error) {
	r, err := c.call(ctx, request{Verb: verbStatus}, nil)
	return r.Status, err
}

// Endpoint returns the address and token of the app's Gateway.
func (c Client) Endpoint(ctx context.Context) (gateway.Endpoint, error) {
	r, err := c.call(ctx, request{Verb: verbEndpoint}, nil)
	return r.Endpoint, err
}

// Show brings the window forward, on a page or a chat.
func (c Client) Show(ctx context.Context, target string) error {
	_, err := c.call(ctx, request{Verb: verbShow, Target: target}, nil)
	return err
}

// Ask sends a message, and returns when its turn has ended. Cancelling ctx stops the turn.
func (c Client) Ask(ctx context.Context, message Message, emit func(Output)) error {
	_, err := c.call(ctx, request{Verb: verbAsk, Message: message}, emit)
	return err
}

// Quit ends the app and returns once it has stopped its children and let go of the profile.
func (c Client) Quit(ctx context.Context) error {
	if _, err := c.call(ctx, request{Verb: verbQuit}, nil); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, slowTimeout)
	defer cancel()
	lock := flock.New(filepath.Join(c.Home, lockName))
	if _, err := lock.TryLockContext(ctx, pollInterval); err != nil {
		return fmt.Errorf("waiting for ClawX to quit: %w", err)
	}
	return lock.Unlock()
}

func (c Client) call(ctx context.Context, req request, emit func(Output)) (reply, error) {
	address, err := os.ReadFile(filepath.Join(c.Home, addressName))
	if err != nil {
		return reply{}, ErrNotRunning
	}
	conn, err := dial(ctx, string(address))
	if err != nil {
		return reply{}, ErrNotRunning
	}
	defer conn.Close()
	switch req.Verb {
	case verbAsk:
	case verbSecrets, verbEndpoint:
		_ = conn.SetDeadline(time.Now().Add(slowTimeout))
	default:
		_ = conn.SetDeadline(time.Now().Add(callTimeout))
	}
	in, out := json.NewDecoder(conn), json.NewEncoder(conn)
	if err := out.Encode(req); err != nil {
		return reply{}, fmt.Errorf("writing to ClawX: %w", err)
	}
	defer context.AfterFunc(ctx, func() {
		_ = conn.SetDeadline(time.Now().Add(time.Second))
		_ = out.Encode(request{Verb: verbInterrupt})
	})()
	for {
		var r reply
		if err := in.Decode(&r); err != nil {
			return r, fmt.Errorf("ClawX did not finish its answer: %w", err)
		}
		switch {
		case r.Error != "":
			return r, errors.New(r.Error)
		case r.Done:
			return r, nil
		case emit != nil:
			emit(r.Output)
		}
	}
}
