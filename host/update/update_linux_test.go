package update

import (
	"archive/tar"
	"bytes"
	"cmp"
	"compress/gzip"
	"crypto/ed25519"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/hashicorp/go-hclog"
	"go.uber.org/goleak"

	"clawx/gateway/proxy"
	"clawx/host/api"
	"clawx/host/update/feed"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func script(version string) string { return "#!/bin/sh\necho clawx " + version + "\n" }

// site is a publisher's server, and an app at version 1.2.0 that trusts it.
type site struct {
	*testing.T
	*Service
	key           ed25519.PrivateKey
	release       feed.Release
	feed, archive []byte
	quit          atomic.Bool
}

func (s *site) check(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func newSite(t *testing.T) *site {
	public, private, _ := ed25519.GenerateKey(nil)
	s := &site{T: t, key: private}
	server := httptest.NewServer(s)
	t.Cleanup(server.Close)
	// Only the proxy knows this host.
	proxy.Use(&proxy.Route{HTTP: server.URL})
	feedURL, publicKey = "http://releases.test/feeds/", base64.StdEncoding.EncodeToString(public)
	t.Cleanup(func() { feedURL, publicKey = "", "" })
	program := filepath.Join(t.TempDir(), "clawx")
	s.check(os.WriteFile(program, []byte(script("1.2.0")), 0o755))
	s.Service = New(Options{Program: program, Version: "1.2.0", Dir: t.TempDir(), Log: hclog.NewNullLogger(), Publish: func(event api.Event) {
		if event == (api.QuitRequested{}) {
			s.quit.Store(true)
		}
	}})
	t.Cleanup(s.Close)
	s.publish("1.10.0", script("1.10.0"))
	return s
}

func (s *site) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	_, _ = w.Write(map[string][]byte{"/feeds/stable.json": s.feed, "/feeds/new.tar.gz": s.archive}[r.URL.Path])
}

func (s *site) publish(version, program string) {
	var archive bytes.Buffer
	zipped := gzip.NewWriter(&archive)
	entries := tar.NewWriter(zipped)
	s.check(entries.WriteHeader(&tar.Header{Name: "clawx/", Typeflag: tar.TypeDir}))
	s.check(entries.WriteHeader(&tar.Header{Name: "clawx/clawx", Size: int64(len(program))}))
	_, err := entries.Write([]byte(program))
	s.check(cmp.Or(err, entries.Close(), zipped.Close()))
	s.archive = archive.Bytes()
	s.release = feed.Release{Channel: "stable", Version: version, Notes: "<新しい> & more", Packages: map[string]feed.Package{
		"linux-" + runtime.GOARCH: {URL: "new.tar.gz", Digest: feed.Digest{Size: int64(len(s.archive)), SHA256: fmt.Sprintf("%x", sha256.Sum256(s.archive))}},
	}}
	s.sign()
}

func (s *site) sign() {
	var err error
	s.feed, err = s.release.Sign(s.key)
	s.check(err)
}

// update presses every button in turn, and returns the program that is then in place.
func (s *site) update(beforeInstall func()) string {
	for _, press := range []func(){s.Check, s.Download} {
		press()
		s.work.Wait()
	}
	beforeInstall()
	_ = s.Install(s.Context()) // the status has the failure
	program, err := os.ReadFile(s.Program)
	s.check(err)
	if left, _ := os.ReadDir(filepath.Dir(s.Program)); len(left) != 1 {
		s.Errorf("the program's folder holds %v", left)
	}
	return string(program)
}

func TestWhatIsNotANewerSignedWorkingReleaseChangesNothing(t *testing.T) {
	for name, c := range map[string]struct {
		want  api.Code
		spoil func(*site)
	}{
		"an older version":  {"", func(s *site) { s.publish("1.1.9", script("1.1.9")) }},
		"its own candidate": {"", func(s *site) { s.publish("1.2.0-rc.1", script("1.2.0-rc.1")) }},
		"an edited feed":    {api.CodeUpdateUntrusted, func(s *site) { s.feed = bytes.Replace(s.feed, []byte("1.10.0"), []byte("1.11.0"), 1) }},
		"a sign-in page":    {api.CodeUpdateUntrusted, func(s *site) { s.feed = []byte("<html>") }},
		"another key":       {api.CodeUpdateUntrusted, func(s *site) { _, s.key, _ = ed25519.GenerateKey(nil); s.sign() }},
		"another channel":   {api.CodeUpdateUntrusted, func(s *site) { s.release.Channel = "beta"; s.sign() }},
		"an endless feed":   {api.CodeUpdateUnreachable, func(s *site) { s.feed = make([]byte, feed.MaxBytes+1) }},
		"a short file":      {api.CodeUpdateDamaged, func(s *site) { s.archive = s.archive[:20] }},
		"a long file":       {api.CodeUpdateDamaged, func(s *site) { s.archive = append(s.archive, 0) }},
		"a changed byte":    {api.CodeUpdateDamaged, func(s *site) { s.archive[4]++ }},
		"a failing program": {api.CodeUpdateNotApplied, func(s *site) { s.publish("2.0.0", "#!/bin/sh\nexit 127") }},
		"a wrong program":   {api.CodeUpdateNotApplied, func(s *site) { s.publish("2.0.0", script("1.0.0")) }},
		"another system":    {api.CodeUpdateNoPackage, func(s *site) { s.release.Packages = nil; s.sign() }},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSite(t)
			c.spoil(s)
			program, status := s.update(func() {}), s.Status()
			if got := cmp.Or(status.Err, &api.Error{Code: status.ByHand}).Code; got != c.want || (got == "") != (status.State == api.UpToDate) {
				t.Errorf("the status is %+v", status)
			}
			if program != script("1.2.0") || s.quit.Load() || s.Restart() != nil {
				t.Errorf("the program is %q; asked to quit: %v", program, s.quit.Load())
			}
		})
	}
}

func TestADownloadIsVerifiedAgainAndCanBeRetried(t *testing.T) {
	s := newSite(t)
	if s.update(func() { s.check(os.WriteFile(s.file(), nil, 0o600)) }); !api.HasCode(s.Status().Err, api.CodeUpdateDamaged) {
		t.Fatalf("the status is %+v", s.Status())
	}
	if program := s.update(func() {}); program != script("1.10.0") || !s.quit.Load() || s.Status().Notes != s.release.Notes {
		t.Errorf("the program is %q, and the status %+v", program, s.Status())
	}
}

func TestAPackageManagersProgramIsLeftToIt(t *testing.T) {
	s := newSite(t)
	s.Program = "/usr/lib/clawx/clawx"
	s.Check()
	s.work.Wait()
	if s.Download(); s.Status().State != api.UpdateAvailable || s.Status().ByHand != api.CodeUpdateManaged {
		t.Errorf("the status is %+v", s.Status())
	}
}

type silence struct{ asked chan *url.URL }

func (s silence) RoundTrip(r *http.Request) (*http.Response, error) {
	s.asked <- r.URL
	<-r.Context().Done()
	return nil, r.Context().Err()
}

func TestTheAutomaticCheckFollowsItsChannelAndEndsInTime(t *testing.T) {
	defer func(was http.RoundTripper) { proxy.Client.Transport, feedURL, publicKey = was, "", "" }(proxy.Client.Transport)
	for _, c := range []struct {
		key             string
		automatic       bool
		during, finally api.UpdateState
	}{{"a2V5", true, api.UpdateChecking, api.UpdateFailed}, {"a2V5", false, api.UpdateIdle, api.UpdateIdle}, {"", true, api.UpdatesOff, api.UpdatesOff}} {
		synctest.Test(t, func(t *testing.T) {
			server := silence{make(chan *url.URL, 1)}
			proxy.Client.Transport, feedURL, publicKey = server, "https://releases.test", c.key
			s := New(Options{Version: "2.0.0-beta.3", Dir: t.TempDir(), Log: hclog.NewNullLogger(), Publish: func(api.Event) {}, Automatic: func() bool { return c.automatic }})
			defer s.Close()
			s.Begin()
			after := func(d time.Duration) api.UpdateState {
				time.Sleep(d)
				synctest.Wait()
				return s.Status().State
			}
			if after(9*time.Second) == api.UpdateChecking || after(time.Second) != c.during || after(30*time.Second) != c.finally {
				t.Errorf("%+v ended as %+v", c, s.Status())
			}
			if c.during == api.UpdateChecking && !strings.HasSuffix((<-server.asked).Path, "/beta.json") {
				t.Error("a prerelease read another feed than its own")
			}
		})
	}
}
