package files

import (
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"clawx/host/api"
)

const (
	maxReference = 4096
)

var (
	// A single letter before the colon is a drive.
	scheme  = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9+.-]+:`)
	drive   = regexp.MustCompile(`^/[A-Za-z]:`)
	escaped = strings.NewReplacer("%2e", ".", "%2f", "/", "%5c", "/", `\`, "/", "%00", "\x00", "%25", "%")
)

func refusal(code api.Code) error { return &api.Error{Kind: api.Validation, Code: code} }

// wellFormed reports whether a reference is of a sane length, and neither climbs nor names a share,
// however often it is percent-encoded.
func wellFormed(reference string) bool {
	if strings.TrimSpace(reference) == "" || utf8.RuneCountInString(reference) > maxReference {
		return false
	}
	plain := strings.ToLower(reference)
	for before := ""; plain != before; {
		before, plain = plain, escaped.Replace(plain)
	}
	return !strings.Contains(plain, "\x00") && !strings.HasPrefix(plain, "//") && !strings.HasPrefix(plain, "/??/") &&
		!slices.Contains(strings.Split(plain, "/"), "..")
}

// parseReference reads an attachment's reference as either a path or a web address.
func parseReference(reference string) (path string, web *url.URL, err error) {
	reference = strings.TrimSpace(reference)
	if !wellFormed(reference) {
		return "", nil, refusal(api.CodeFileRefused)
	}
	if !scheme.MatchString(reference) {
		return reference, nil, nil
	}
	link, err := url.Parse(reference)
	switch {
	case err != nil || link.User != nil:
	case (link.Scheme == "http" || link.Scheme == "https") && link.Host != "":
		return "", link, nil
	case link.Scheme == "file" && (link.Host == "" || strings.EqualFold(link.Host, "localhost")) && wellFormed(link.Path):
		if drive.MatchString(link.Path) {
			return link.Path[1:], nil, nil
		}
		return link.Path, nil, nil
	}
	return "", nil, refusal(api.CodeFileRefused)
}

// absolute resolves a path that may start at the home folder or at cwd.
func absolute(path, cwd string) (string, error) {
	if rest, ok := strings.CutPrefix(filepath.ToSlash(path), "~/"); ok {
		home, err := os.UserHomeDir()
		return filepath.Join(home, rest), err
	}
	switch {
	case filepath.IsAbs(path):
		return filepath.Clean(path), nil
	case cwd == "":
		return "", refusal(api.CodeFileMissing)
	}
	return filepath.Join(cwd, path), nil
}

// location writes a path for display, with ~ for the home folder.
func location(path string) string {
	if home, err := os.UserHomeDir(); err == nil && (path == home || strings.HasPrefix(path, home+string(filepath.Separator))) {
		path = "~" + path[len(home):]
	}
	return api.Visible(path)
}
