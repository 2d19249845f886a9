package local

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gofrs/flock"
)

// These names are the same in every release, so that mixed versions see each other.
const (
	lockName    = "clawx.lock"    // empty; the system releases the lock when its owner dies
	addressName = "clawx.address" // the path of the socket, which on Windows is a named pipe
)

// ErrRunning means that another app has the profile, and has been asked to show its window.
var ErrRunning = errors.New("ClawX is already running")

// Instance is the claim of this process on a profile.
type Instance struct {
	home     string
	lock     *flock.Flock
	listener net.Listener
	tempDir  string
	ctx      context.Context
	cancel   context.CancelFunc
	serving  sync.WaitGroup
	handlers atomic.Pointer[Handlers]
}

// Claim makes this process the app of the profile in home. If another one is, Claim returns
// ErrRunning, having raised its window if raise is set. While that other app is still opening or
// closing, Claim waits until ctx ends.
func Claim(ctx context.Context, home string, raise bool) (*Instance, error) {
	if err := os.MkdirAll(home, 0o700); err != nil {
		return nil, err
	}
	greeting := request{Verb: verbStatus}
	if raise {
		greeting.Verb = verbShow
	}
	lock := flock.New(filepath.Join(home, lockName))
	for {
		if _, err := (Client{home}).call(ctx, greeting, nil); err == nil {
			return nil, ErrRunning
		}
		if locked, err := lock.TryLock(); err != nil {
			return nil, err
		} else if locked {
			break
		}
		select {
		case <-ctx.Done():
			return nil, fmt.Errorf("another ClawX holds %s but does not answer", lock.Path())
		case <-time.After(pollInterval):
		}
	}
	instance := &Instance{home: home, lock: lock}
	instance.ctx, instance.cancel = context.WithCancel(context.Background())
	if err := instance.listen(); err != nil {
		instance.Release()
		return nil, err
	}
	return instance, nil
}

func (i *Instance) listen() error {
	address, err := i.openSocket()
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(i.home, addressName), []byte(address), 0o600)
}

// StopServing closes the socket and waits for the requests under way. The profile stays claimed.
func (i *Instance) StopServing() {
	i.cancel()
	if i.listener != nil {
		i.listener.Close()
	}
	i.serving.Wait()
}

// Release gives the profile up.
func (i *Instance) Release() {
	i.StopServing()
	_ = os.Remove(filepath.Join(i.home, addressName))
	if i.tempDir != "" {
		_ = os.RemoveAll(i.tempDir)
	}
	_ = i.lock.Unlock()
}
