// Command clawx-release makes the key that signs releases, and the feed from which the app updates.
package main

import (
	"cmp"
	"crypto/ed25519"
	"encoding/base64"
	"errors"
	"flag"
	"fmt"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"clawx/host/update/feed"
)

const (
	keyVariable = "CLAWX_RELEASE_KEY"
	usage       = `usage:
  clawx-release keygen KEYFILE
      Write a new private key, and print its public key
  clawx-release feed -version VERSION [-notes FILE] [-base URL] [-channel NAME] FOLDER
      Sign the packages in FOLDER with the private key in ` + keyVariable + `, and print the feed's path`
)

func main() {
	if err := run(os.Args[1:], os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, "clawx-release:", err)
		os.Exit(1)
	}
}

func run(args []string, out io.Writer) (err error) {
	var result string
	switch {
	case len(args) == 2 && args[0] == "keygen":
		result, err = keygen(args[1])
	case len(args) > 0 && args[0] == "feed":
		result, err = writeFeed(args[1:])
	default:
		err = errors.New(usage)
	}
	if err == nil {
		_, err = fmt.Fprintln(out, result)
	}
	return err
}

// keygen never overwrites a key: installed apps trust no other.
func keygen(path string) (string, error) {
	public, private, err := ed25519.GenerateKey(nil)
	if err != nil {
		return "", err
	}
	file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
	if err != nil {
		return "", err
	}
	_, err = fmt.Fprintln(file, base64.StdEncoding.EncodeToString(private))
	return base64.StdEncoding.EncodeToString(public), errors.Join(err, file.Close())
}

func writeFeed(args []string) (string, error) {
	flags := flag.NewFlagSet("feed", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	version, notes, base, channel := flags.String("version", "", ""), flags.String("notes", "", ""), flags.String("base", "", ""), flags.String("channel", "", "")
	if err := flags.Parse(args); err != nil || flags.NArg() != 1 || *version == "" {
		return "", errors.Join(err, errors.New(usage))
	}
	key, err := base64.StdEncoding.DecodeString(strings.TrimSpace(os.Getenv(keyVariable)))
	if err != nil || len(key) != ed25519.PrivateKeySize {
		return "", errors.New(keyVariable + " must hold the text of the file that keygen wrote")
	}
	release := feed.Release{Version: strings.TrimPrefix(*version, "v")}
	release.Channel = cmp.Or(*channel, feed.Channel(release.Version))
	if *notes != "" {
		text, err := os.ReadFile(*notes)
		if err != nil {
			return "", err
		}
		release.Notes = strings.TrimSpace(strings.NewReplacer("\uFEFF", "", "\r\n", "\n").Replace(string(text)))
	}
	if release.Packages, err = findPackages(flags.Arg(0), release.Version, *base); err != nil {
		return "", err
	}
	text, err := release.Sign(key)
	if err != nil {
		return "", err
	}
	path := filepath.Join(flags.Arg(0), feed.FileName(release.Channel))
	return path, os.WriteFile(path, text, 0o644)
}

// findPackages picks the packages that the app can install by itself.
func findPackages(dir, version, base string) (map[string]feed.Package, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	name := regexp.MustCompile(`^clawx-` + regexp.QuoteMeta(version) + `-(?:(linux-\w+)\.tar\.gz|(windows-\w+)-setup\.exe|(darwin-\w+)\.dmg)$`)
	packages := map[string]feed.Package{}
	for _, entry := range entries {
		match := name.FindStringSubmatch(entry.Name())
		if match == nil {
			continue
		}
		p := feed.Package{URL: url.PathEscape(entry.Name())}
		if base != "" {
			p.URL = strings.TrimRight(base, "/") + "/" + p.URL
		}
		if p.Digest, err = feed.DigestOf(filepath.Join(dir, entry.Name())); err != nil {
			return nil, err
		}
		packages[cmp.Or(match[1:]...)] = p
	}
	if len(packages) == 0 {
		return nil, fmt.Errorf("%s has no package of version %s", dir, version)
	}
	return packages, nil
}
