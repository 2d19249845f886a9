package install

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"clawx/gateway/proxy"
)

const (
	officialSite = "https://nodejs.org/dist"
	// stallTimeout ends a request that has brought nothing for this long.
	stallTimeout     = 30 * time.Second
	maxDownload      = 512 << 20
	progressInterval = 250 * time.Millisecond
)

// downloadNode installs the official build from nodejs.org or NODEJS_ORG_MIRROR.
func (in *installer) downloadNode(ctx context.Context) (node Node, err error) {
	site := strings.TrimRight(cmp.Or(strings.TrimSpace(os.Getenv("NODEJS_ORG_MIRROR")), officialSite), "/")
	release, err := in.chooseRelease(ctx, site)
	if err != nil {
		return Node{}, err
	}
	name := archiveName(release)
	var sums bytes.Buffer
	if err := Fetch(ctx, site+"/"+release+"/SHASUMS256.txt", &sums, nil); err != nil {
		return Node{}, err
	}

	archive, err := os.Create(filepath.Join(in.Dir, "download"))
	if err != nil {
		return Node{}, err
	}
	defer os.Remove(archive.Name())
	defer archive.Close()
	in.Log("Downloading " + name)
	hash := sha256.New()
	report := func(done, total int64) { in.Progress(Progress{Part: PartNode, Done: done, Total: total}) }
	if err := Fetch(ctx, site+"/"+release+"/"+name, io.MultiWriter(archive, hash), report); err != nil {
		return Node{}, err
	}
	if !listsSum(sums.String(), hex.EncodeToString(hash.Sum(nil)), name) {
		return Node{}, fmt.Errorf("%w: %s", ErrChecksum, name)
	}

	dir := filepath.Join(in.Dir, "node-"+release)
	err = populate(dir, func() error {
		if err := unpack(ctx, archive, name, dir); err != nil {
			return fmt.Errorf("unpacking %s: %w", name, err)
		}
		if node, err = in.probe(ctx, filepath.Join(dir, nodeBinary)); err != nil {
			return fmt.Errorf("%s does not run here: %w", name, err)
		}
		return nil
	})
	return node, err
}

// chooseRelease returns the newest release in the oldest line that OpenClaw accepts, which is
// the line that the app is tested on.
func (in *installer) chooseRelease(ctx context.Context, site string) (string, error) {
	var index bytes.Buffer
	if err := Fetch(ctx, site+"/index.json", &index, nil); err != nil {
		return "", err
	}
	var releases []struct{ Version string }
	if err := json.Unmarshal(index.Bytes(), &releases); err != nil {
		return "", fmt.Errorf("%w: the answer is not a list of Node releases", ErrDownload)
	}
	for line := range slices.Chunk(in.lock.node, 1) {
		for _, release := range releases { // newest first
			if line.allows(release.Version) {
				return release.Version, nil
			}
		}
	}
	return "", fmt.Errorf("%w: no release of Node in the range %s is on offer", ErrDownload, in.lock.node)
}

func archiveName(release string) string {
	arch := strings.Replace(runtime.GOARCH, "amd64", "x64", 1)
	if runtime.GOOS == "windows" {
		return "node-" + release + "-win-" + arch + ".zip"
	}
	return "node-" + release + "-" + runtime.GOOS + "-" + arch + ".tar.gz"
}

func listsSum(sums, sum, name string) bool {
	for line := range strings.Lines(sums) {
		if slices.Equal(strings.Fields(line), []string{sum, name}) {
			return true
		}
	}
	return false
}

// Fetch copies url to w. A fault of the network is an ErrDownload; one of w is returned as it is.
func Fetch(ctx context.Context, url string, w io.Writer, report func(done, total int64)) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	stall := time.AfterFunc(stallTimeout, func() { cancel(errors.New("the server stopped answering")) })
	defer stall.Stop()

	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return fmt.Errorf("%w: %w", ErrDownload, err)
	}
	request.Close = true
	response, err := proxy.Client.Do(request)
	if err != nil {
		return fmt.Errorf("%w: %w", ErrDownload, err)
	}
	defer response.Body.Close()
	failed := func(cause any) error { return fmt.Errorf("%w: %s: %v", ErrDownload, request.URL.Redacted(), cause) }
	if response.StatusCode != http.StatusOK {
		return failed(response.Status)
	}

	var done int64
	var reported time.Time
	buffer := make([]byte, 256<<10)
	for {
		n, readErr := response.Body.Read(buffer)
		stall.Reset(stallTimeout)
		if _, err := w.Write(buffer[:n]); err != nil {
			return err
		}
		done += int64(n)
		if report != nil && (readErr != nil || time.Since(reported) >= progressInterval) {
			report(done, max(0, response.ContentLength))
			reported = time.Now()
		}
		switch {
		case done > maxDownload:
			return failed("larger than 512 MB")
		case readErr == io.EOF:
			return nil
		case readErr != nil:
			return failed(readErr)
		}
	}
}
