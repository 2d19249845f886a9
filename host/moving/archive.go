package moving

import (
	"archive/zip"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"hash"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/klauspost/compress/flate"

	"clawx/host/api"
)

// A backup is a zip file of a profile's entries and a manifest. The zip's comment, which is the end
// of the file, is the SHA-256 in hex of all that comes before it.
const (
	// format goes up with any change that an older ClawX would misread.
	format       = 1
	manifestName = "clawx-backup.json"
	maxManifest  = 4 << 20
	maxLink      = 4096
	sumLength    = 2 * sha256.Size
)

type manifest struct {
	Format int `json:"format"`
	// OpenClaw is the version that the app ran, and Homes the paths that the profile's folder went by.
	OpenClaw string           `json:"openclaw"`
	Homes    []string         `json:"homes"`
	Contents api.Contents     `json:"contents"`
	Keys     []api.MissingKey `json:"keys"`
	SignIns  []string         `json:"signIns"`
	Masked   []string         `json:"masked"`
}

type archiveWriter struct {
	*zip.Writer
	file io.Writer
	sum  hash.Hash
	// tail holds back the last bytes, which turn out to be the comment.
	tail []byte
}

func newArchiveWriter(file io.Writer) *archiveWriter {
	w := &archiveWriter{sum: sha256.New(), file: file}
	w.Writer = zip.NewWriter(w)
	packer, _ := flate.NewWriter(nil, 3)
	w.RegisterCompressor(zip.Deflate, func(to io.Writer) (io.WriteCloser, error) {
		packer.Reset(to)
		return packer, nil
	})
	return w
}

// Write takes the bytes of the zip.
func (w *archiveWriter) Write(data []byte) (int, error) {
	w.tail = append(w.tail, data...)
	if len(w.tail) < chunk {
		return len(data), nil
	}
	return len(data), w.drain()
}

func (w *archiveWriter) drain() error {
	settled := len(w.tail) - sumLength
	_, err := io.MultiWriter(w.sum, w.file).Write(w.tail[:settled])
	w.tail = append(w.tail[:0], w.tail[settled:]...)
	return err
}

func (w *archiveWriter) add(name string, info fs.FileInfo, fill func(io.Writer) error) error {
	header := &zip.FileHeader{Name: name, Method: zip.Deflate, Modified: info.ModTime()}
	if header.SetMode(info.Mode()); info.IsDir() {
		header.Name += "/"
	}
	to, err := w.CreateHeader(header)
	if err != nil {
		return err
	}
	return fill(to)
}

func (w *archiveWriter) finish(m manifest) error {
	to, err := w.CreateHeader(&zip.FileHeader{Name: manifestName, Method: zip.Deflate, Modified: m.Contents.Made})
	if err != nil {
		return err
	}
	if err := errors.Join(json.NewEncoder(to).Encode(m), w.SetComment(strings.Repeat("0", sumLength)), w.Close(), w.drain()); err != nil {
		return err
	}
	_, err = fmt.Fprintf(w.file, "%x", w.sum.Sum(nil))
	return err
}

// An archive is a backup that has passed every check.
type archive struct {
	manifest
	entries []*zip.File
	file    *os.File
}

func damaged(cause any) error { return refuse(api.CodeBackupDamaged, fmt.Sprint(cause)) }

func openArchive(ctx context.Context, path string, report func(api.MoveProgress)) (*archive, error) {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return nil, refuse(api.CodeNoBackup, path)
	}
	a := &archive{}
	if a.file, err = os.Open(path); err != nil {
		return nil, err
	}
	if err := a.check(ctx, info.Size(), report); err != nil {
		a.file.Close()
		return nil, err
	}
	return a, nil
}

func (a *archive) check(ctx context.Context, size int64, report func(api.MoveProgress)) error {
	reader, err := zip.NewReader(a.file, size)
	if err != nil {
		return damaged(err)
	}
	// The format comes first, since a newer one may be checked in another way.
	if err := a.readManifest(reader); err != nil {
		return err
	}
	sum, c := sha256.New(), copier{mask: &mask{}, count: meter(api.StepReading, size, report)}
	if _, err := c.copy(ctx, sum, io.NewSectionReader(a.file, 0, size-sumLength)); err != nil {
		return err
	}
	if fmt.Sprintf("%x", sum.Sum(nil)) != reader.Comment {
		return damaged("SHA-256")
	}
	if isNewer(a.OpenClaw) {
		return refuse(api.CodeBackupNewer, "OpenClaw "+a.OpenClaw)
	}
	return a.checkEntries(reader)
}

func (a *archive) readManifest(reader *zip.Reader) error {
	var data []byte
	for _, file := range reader.File {
		if file.Name == manifestName {
			var err error
			if data, err = readEntry(file, maxManifest); err != nil {
				return damaged(err)
			}
		}
	}
	var head struct{ Format int }
	if _ = json.Unmarshal(data, &head); head.Format > format {
		return refuse(api.CodeBackupNewer, fmt.Sprint("format ", head.Format))
	}
	if json.Unmarshal(data, &a.manifest) != nil || a.Format != format {
		return damaged(manifestName)
	}
	// A short one would match paths that have nothing to do with the profile.
	for _, home := range a.Homes {
		if !regexp.MustCompile(`^(/|\\\\|[A-Za-z]:\\).`).MatchString(home) {
			return damaged(manifestName)
		}
	}
	return nil
}

func readEntry(file *zip.File, limit uint64) ([]byte, error) {
	content, err := file.Open()
	if err != nil || file.UncompressedSize64 > limit {
		return nil, cmp.Or(err, errors.New(file.Name+" is too large"))
	}
	defer content.Close()
	return io.ReadAll(content) // zip refuses more than the declared size
}

// checkEntries lets nothing be written outside the profile: by its name, or through a link.
func (a *archive) checkEntries(reader *zip.Reader) error {
	isFolder := map[string]bool{".": true}
	for _, file := range reader.File {
		name := strings.TrimSuffix(file.Name, "/")
		if name == manifestName {
			continue
		}
		top, _, _ := strings.Cut(name, "/")
		_, repeated := isFolder[name]
		_, unfit := filepath.Localize(name)
		kind := file.Mode().Type()
		if unfit != nil || repeated || !isFolder[path.Dir(name)] || !isBackedUp(top) || kind&^fs.ModeDir != 0 && (kind != fs.ModeSymlink || !keepsLinks(name)) {
			return damaged(file.Name)
		}
		isFolder[name], a.entries = kind == fs.ModeDir, append(a.entries, file)
	}
	for _, name := range []string{databaseName, configName} {
		if folder, there := isFolder[name]; folder || !there {
			return damaged(name)
		}
	}
	return nil
}

// isBackedUp reports whether a backup holds an entry of the profile's folder.
func isBackedUp(name string) bool {
	return name == databaseName || name == stateName || name == stampName || name == pastedName || isWorkspace(name)
}
