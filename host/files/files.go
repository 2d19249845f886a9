// Package files resolves the files that conversations refer to, and reads, saves and opens them.
package files

import (
	"bytes"
	"context"
	"image"
	"image/png"
	"io"
	"os"
	"strconv"
	"strings"
	"syscall"
	"time"

	"clawx/host/api"
)

const (
	statTimeout = 30 * time.Second
	readTimeout = 5 * time.Minute
	// maxCopied is the longest side of an image on the clipboard.
	maxCopied = 4096
)

// Context is what a successful load of a chat established.
type Context struct {
	Generation int
	// Root is the workspace with its symlinks resolved, and Cwd a folder inside it.
	Root, Cwd string
	// Remote is set where these are paths on another computer.
	Remote bool
}

// Sessions supplies the context of each loaded chat.
type Sessions interface {
	// FileContext reports false for a chat that is not loaded.
	FileContext(key string) (Context, bool)
}

// Gateway is the connection in use.
type Gateway interface {
	Call(ctx context.Context, method string, params, result any) error
	Endpoint(ctx context.Context) (url, token string, err error)
}

// Decoder turns the content of a file into a preview.
type Decoder interface {
	Decode(ctx context.Context, format api.Format, name, language string, data []byte) (*api.Preview, error)
}

// Service implements api.Files.
type Service struct {
	Sessions Sessions
	Gateway  Gateway
	Decoder  Decoder
	Desktop  Desktop

	apps appCache
}

// Stat implements api.Files.
func (s *Service) Stat(ctx context.Context, file api.FileRef) (api.FileInfo, error) {
	ctx, cancel := context.WithTimeout(ctx, statTimeout)
	defer cancel()
	t, err := s.resolve(ctx, file)
	if err != nil {
		return api.FileInfo{}, err
	}
	return t.FileInfo, nil
}

// content opens what t holds.
func (s *Service) content(ctx context.Context, t *target) (io.ReadCloser, error) {
	switch {
	case t.ref.Source == api.FromData:
		return io.NopCloser(strings.NewReader(t.ref.Reference)), nil
	case t.ref.Source == api.FromArtifact:
		return s.openArtifact(ctx, t.download)
	case !t.Local || t.Folder:
		return nil, refusal(api.CodeFileNotPlain)
	}
	// The name may have passed to a link or a pipe since it was checked.
	file, err := os.OpenFile(t.path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, fileError(err)
	}
	opened, _ := file.Stat()
	again, err := s.resolve(ctx, t.ref)
	if err != nil || !os.SameFile(opened, again.stat) || !opened.Mode().IsRegular() {
		file.Close()
		return nil, refusal(api.CodeFileMissing)
	}
	return file, nil
}

func (s *Service) decode(ctx context.Context, t *target, language string) (*api.Preview, error) {
	limit := t.Format.Limit()
	tooLarge := &api.Error{Kind: api.Unsupported, Code: api.CodeFileTooLarge, Detail: strconv.FormatInt(limit>>20, 10) + " MB"}
	if t.Size > limit {
		return nil, tooLarge
	}
	content, err := s.content(ctx, t)
	if err != nil {
		return nil, err
	}
	defer content.Close()
	data, err := io.ReadAll(io.LimitReader(content, limit+1))
	switch {
	case err != nil:
		return nil, fileError(err)
	case int64(len(data)) > limit:
		return nil, tooLarge
	}
	return s.Decoder.Decode(ctx, t.Format, t.Name, language, data)
}

// Preview implements api.Files. A file of no known kind is tried as text.
func (s *Service) Preview(ctx context.Context, file api.FileRef, language string) (*api.Preview, error) {
	ctx, cancel := context.WithTimeout(ctx, readTimeout)
	defer cancel()
	t, err := s.resolve(ctx, file)
	switch {
	case err != nil:
		return nil, err
	case t.Folder:
		return nil, refusal(api.CodeFileNotPlain)
	case t.Format == api.FormatNone && (t.known || t.web != nil):
		return nil, refusal(api.CodePreviewNone)
	case t.Format == api.FormatNone:
		t.Format = api.FormatText
	}
	return s.decode(ctx, t, language)
}

// Thumbnail implements api.Files.
func (s *Service) Thumbnail(ctx context.Context, file api.FileRef, side int) (api.Thumbnail, error) {
	return s.picture(ctx, file, min(side, api.MaxThumbnail))
}

// PNG implements api.Files.
func (s *Service) PNG(ctx context.Context, file api.FileRef) ([]byte, error) {
	picture, err := s.picture(ctx, file, maxCopied)
	if err != nil {
		return nil, err
	}
	var encoded bytes.Buffer
	err = (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&encoded, picture.Pixels)
	return encoded.Bytes(), err
}

// decoding keeps a chat full of images from starting a decoder for each at once.
var decoding = make(chan struct{}, 2)

func (s *Service) picture(ctx context.Context, file api.FileRef, side int) (api.Thumbnail, error) {
	decoding <- struct{}{}
	defer func() { <-decoding }()
	ctx, cancel := context.WithTimeout(ctx, readTimeout)
	defer cancel()
	t, err := s.resolve(ctx, file)
	if err != nil {
		return api.Thumbnail{}, err
	}
	t.Format = api.FormatImage // the content decides
	preview, err := s.decode(ctx, t, "")
	if err != nil {
		return api.Thumbnail{}, err
	}
	defer preview.Parts.Close()
	size := preview.Pages[0]
	scale := min(1, float32(side)/max(size.W, size.H))
	page, err := preview.Parts.Page(ctx, 0, image.Pt(int(size.W*scale+.5), int(size.H*scale+.5)))
	return api.Thumbnail{Pixels: page.Pixels, Size: image.Pt(int(size.W), int(size.H))}, err
}
