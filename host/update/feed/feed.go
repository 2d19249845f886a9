// Package feed is the signed description of a release, which the release tool writes and the app reads.
package feed

import (
	"bytes"
	"crypto/ed25519"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/mod/semver"
)

// MaxBytes is the most that a feed may hold.
const MaxBytes = 1 << 20

// Release is the newest version in a channel.
type Release struct {
	// Channel is signed too, so that one channel's feed cannot pass for another's.
	Channel string `json:"channel"`
	Version string `json:"version"`
	Notes   string `json:"notes"`
	// Packages has a key such as "linux-amd64" for each system.
	Packages map[string]Package `json:"packages"`
}

// Package is a file to download.
type Package struct {
	// URL may be relative to the feed.
	URL string `json:"url"`
	Digest
}

// Digest identifies the content of a file.
type Digest struct {
	Size   int64  `json:"size"`
	SHA256 string `json:"sha256"`
}

// DigestOf reads a file.
func DigestOf(path string) (Digest, error) {
	file, err := os.Open(path)
	if err != nil {
		return Digest{}, err
	}
	defer file.Close()
	hash := sha256.New()
	size, err := io.Copy(hash, file)
	return Digest{size, fmt.Sprintf("%x", hash.Sum(nil))}, err
}

// envelope has the signature of the release's JSON with no white space.
type envelope struct {
	Release   json.RawMessage `json:"release"`
	Signature []byte          `json:"signature"`
}

// Channel returns "stable", or for a prerelease such as 1.2.0-beta.3 its first word.
func Channel(version string) string {
	word, _, _ := strings.Cut(strings.TrimPrefix(semver.Prerelease("v"+version), "-"), ".")
	if word = strings.ToLower(strings.TrimRight(word, "0123456789")); word == "" {
		return "stable"
	}
	return word
}

// FileName is the name of a channel's feed.
func FileName(channel string) string { return channel + ".json" }

// NewerThan compares by the rules of semantic versions.
func (r Release) NewerThan(version string) bool {
	return semver.Compare("v"+r.Version, "v"+version) > 0
}

// Sign returns the text of a feed.
func (r Release) Sign(key ed25519.PrivateKey) ([]byte, error) {
	if !semver.IsValid("v" + r.Version) {
		return nil, fmt.Errorf("%q is not a version such as 1.2.0 or 1.2.0-beta.1", r.Version)
	}
	signed, err := json.Marshal(r)
	if err != nil {
		return nil, err
	}
	text, err := json.MarshalIndent(envelope{signed, ed25519.Sign(key, signed)}, "", "  ")
	if len(text) >= MaxBytes {
		return nil, errors.New("the notes are too long for a feed, which holds 1 MB")
	}
	return append(text, '\n'), err
}

// Verify returns the release in the text of a channel's feed, if key has signed it.
func Verify(text []byte, key ed25519.PublicKey, channel string) (Release, error) {
	var outer envelope
	var signed bytes.Buffer
	if json.Unmarshal(text, &outer) != nil || json.Compact(&signed, outer.Release) != nil {
		return Release{}, errors.New("the answer is not a feed")
	}
	if len(key) != ed25519.PublicKeySize || !ed25519.Verify(key, signed.Bytes(), outer.Signature) {
		return Release{}, errors.New("the signature does not match")
	}
	var r Release
	if err := json.Unmarshal(signed.Bytes(), &r); err != nil {
		return Release{}, err
	}
	if r.Channel != channel {
		return Release{}, fmt.Errorf("the feed is for the channel %q", r.Channel)
	}
	return r, nil
}
