// Package update replaces the app with a newer release from a signed feed.
package update

import (
	"bytes"
	"context"
	"encoding/base64"
	"errors"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"time"

	"github.com/hashicorp/go-hclog"

	"clawx/gateway/install"
	"clawx/host/api"
	"clawx/host/logging"
	"clawx/host/update/feed"
)

// These are set at build time with -ldflags=-X. Without either, updates are off.
var (
	// feedURL is the folder that holds each channel's feed.
	feedURL string
	// publicKey is in base64.
	publicKey string
)

const (
	firstCheck     = 10 * time.Second
	checkTimeout   = 30 * time.Second
	installTimeout = 5 * time.Minute
)

// Options configure a Service.
type Options struct {
	// Program is the running program, and Dir a folder for downloads.
	Program, Version, Dir string
	Log                   hclog.Logger
	Publish               func(api.Event)
	// Automatic reports whether the user wants a check after the start.
	Automatic func() bool
}

// Service implements api.Updates.
type Service struct {
	Options
	feed string
	key  []byte
	life context.Context
	end  context.CancelFunc
	work sync.WaitGroup

	mu     sync.Mutex
	status api.UpdateStatus
	// wanted is the package of status.Version.
	wanted     feed.Package
	installing bool
	restart    func() error
}

// New returns the service. It reaches nothing until Begin or Check.
func New(options Options) *Service {
	s := &Service{Options: options, status: api.UpdateStatus{State: api.UpdateIdle}}
	s.feed = strings.TrimRight(feedURL, "/") + "/" + feed.FileName(feed.Channel(s.Version))
	s.key, _ = base64.StdEncoding.DecodeString(publicKey) // a broken key verifies nothing
	if feedURL == "" || publicKey == "" {
		s.status.State = api.UpdatesOff
	}
	if target, err := filepath.EvalSymlinks(s.Program); err == nil {
		s.Program = target
	}
	s.life, s.end = context.WithCancel(context.Background())
	return s
}

// Begin clears away the last run's download, and schedules the automatic check.
func (s *Service) Begin() {
	_ = os.RemoveAll(s.Dir) // on Windows, the installer may not have ended yet
	s.work.Go(func() {
		select {
		case <-time.After(firstCheck):
			if s.Automatic() && s.Status().State == api.UpdateIdle {
				s.Check()
			}
		case <-s.life.Done():
		}
	})
}

// Close ends a check or a download.
func (s *Service) Close() {
	s.mu.Lock()
	s.end()
	s.mu.Unlock()
	s.work.Wait()
}

// Restart starts the version that Install has prepared, if any. Call it last of all, once the
// profile is released. It may not return.
func (s *Service) Restart() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.restart == nil {
		return nil
	}
	return s.restart()
}

// Status implements api.Updates.
func (s *Service) Status() api.UpdateStatus {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.status
}

func (s *Service) change(edit func(*api.UpdateStatus)) {
	s.mu.Lock()
	before := s.status.State
	edit(&s.status)
	status := s.status
	s.mu.Unlock()
	s.Publish(api.UpdateChanged{})
	if status.Err != nil && status.State != before {
		s.Log.Warn("update failed", "cause", status.Err)
	} else if status.State != before {
		s.Log.Info("update "+string(status.State), "version", status.Version)
	}
}

// step starts work in the background, if begin accepts the status as it is.
func (s *Service) step(begin func(*api.UpdateStatus) bool, work func() error) {
	s.change(func(status *api.UpdateStatus) {
		if s.life.Err() == nil && begin(status) {
			s.work.Go(func() { s.fail(work()) })
		}
	})
}

func (s *Service) fail(err error) {
	if err != nil && s.life.Err() == nil {
		s.change(func(status *api.UpdateStatus) { status.State, status.Err = api.UpdateFailed, api.AsError(err) })
	}
}

func failure(code api.Code, err error) error {
	if install.IsDiskFull(err) {
		code = api.CodeDiskFull
	}
	detail := strings.TrimPrefix(err.Error(), install.ErrDownload.Error()+": ")
	return &api.Error{Kind: api.Internal, Code: code, Detail: logging.Redact(detail), Err: err}
}

// Check implements api.Updates.
func (s *Service) Check() {
	s.step(func(status *api.UpdateStatus) bool {
		switch status.State {
		case api.UpdatesOff, api.UpdateChecking, api.UpdateDownloading, api.UpdateDownloaded:
			return false
		}
		*status = api.UpdateStatus{State: api.UpdateChecking}
		return true
	}, s.check)
}

func (s *Service) check() error {
	ctx, cancel := context.WithTimeout(s.life, checkTimeout)
	defer cancel()
	var text bytes.Buffer
	if err := install.Fetch(ctx, s.feed, &capped{&text, feed.MaxBytes}, nil); err != nil {
		return failure(api.CodeUpdateUnreachable, err)
	}
	release, err := feed.Verify(text.Bytes(), s.key, feed.Channel(s.Version))
	if err != nil {
		return failure(api.CodeUpdateUntrusted, err)
	}
	if !release.NewerThan(s.Version) {
		s.change(func(status *api.UpdateStatus) { status.State = api.UpToDate })
		return nil
	}
	wanted, offered := release.Packages[runtime.GOOS+"-"+runtime.GOARCH]
	found := api.UpdateStatus{State: api.UpdateAvailable, Version: release.Version, Notes: release.Notes, Size: wanted.Size, ByHand: byHand(s.Program)}
	if !offered && found.ByHand == "" {
		found.ByHand = api.CodeUpdateNoPackage
	}
	s.change(func(status *api.UpdateStatus) { *status, s.wanted = found, wanted })
	s.Publish(api.UpdateFound{})
	return nil
}

// Download implements api.Updates.
func (s *Service) Download() {
	var wanted feed.Package
	s.step(func(status *api.UpdateStatus) bool {
		if status.Version == "" || status.ByHand != "" || status.State != api.UpdateAvailable && status.State != api.UpdateFailed {
			return false
		}
		status.State, status.Done, status.Err, wanted = api.UpdateDownloading, 0, nil, s.wanted
		return true
	}, func() error {
		if err := s.download(wanted); err != nil {
			_ = os.Remove(s.file())
			return err
		}
		s.change(func(status *api.UpdateStatus) { status.State = api.UpdateDownloaded })
		return nil
	})
}

func (s *Service) file() string { return filepath.Join(s.Dir, packageName) }

func (s *Service) download(wanted feed.Package) error {
	address, err := url.Parse(s.feed)
	if err == nil {
		address, err = address.Parse(wanted.URL)
	}
	if err := errors.Join(err, os.MkdirAll(s.Dir, 0o700)); err != nil {
		return failure(api.CodeUpdateCut, err)
	}
	file, err := os.Create(s.file())
	if err != nil {
		return failure(api.CodeUpdateCut, err)
	}
	err = install.Fetch(s.life, address.String(), &capped{file, wanted.Size}, func(done, _ int64) {
		s.change(func(status *api.UpdateStatus) { status.Done = done })
	})
	if err := errors.Join(err, file.Close()); errors.Is(err, errTooLong) {
		return failure(api.CodeUpdateDamaged, err)
	} else if err != nil {
		return failure(api.CodeUpdateCut, err)
	}
	return s.verify(wanted)
}

// verify holds the download against the signed size and checksum.
func (s *Service) verify(wanted feed.Package) error {
	digest, err := feed.DigestOf(s.file())
	if err != nil {
		return failure(api.CodeUpdateDamaged, err)
	} else if digest != wanted.Digest {
		return &api.Error{Kind: api.Internal, Code: api.CodeUpdateDamaged}
	}
	return nil
}

// Install implements api.Updates.
func (s *Service) Install(ctx context.Context) error {
	s.mu.Lock()
	status, wanted := s.status, s.wanted
	due := status.State == api.UpdateDownloaded && !s.installing
	s.installing = s.installing || due
	s.mu.Unlock()
	if !due {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, installTimeout)
	defer cancel()
	var restart func() error
	// The file may have lain there for days.
	err := s.verify(wanted)
	if err == nil {
		if restart, err = apply(ctx, s.file(), s.Program, status.Version); err != nil {
			err = failure(api.CodeUpdateNotApplied, err)
		}
	}
	s.mu.Lock()
	s.restart, s.installing = restart, err == nil
	s.mu.Unlock()
	if s.fail(err); err == nil {
		s.Publish(api.QuitRequested{})
	}
	return err
}

var errTooLong = errors.New("the server sent more than it should")

// capped takes no more than so many bytes.
type capped struct {
	to   io.Writer
	left int64
}

func (c *capped) Write(p []byte) (int, error) {
	if c.left -= int64(len(p)); c.left < 0 {
		return 0, errTooLong
	}
	return c.to.Write(p)
}
