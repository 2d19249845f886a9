package chat

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"image"
	"image/draw"
	"image/jpeg"
	"image/png"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	xdraw "golang.org/x/image/draw"

	"clawx/acp/model"
	"clawx/acp/wire"
	"clawx/host/api"
)

const (
	// maxImage is the Gateway's limit for one image.
	maxImage = 6 << 20
	maxFile  = wire.MaxFileBytes
	// stagingFolder, in a workspace, holds copies of attached files, since file tools see nothing outside.
	stagingFolder = ".clawx"
)

var modelImages = []string{"image/png", "image/jpeg", "image/gif", "image/webp"}

func fileURL(path string) string {
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}).String()
}

// localPath undoes fileURL, and returns "" for any other address.
func localPath(uri string) string {
	link, err := url.Parse(uri)
	if err != nil || link.Scheme != "file" {
		return ""
	}
	if path := filepath.FromSlash(strings.TrimPrefix(link.Path, "/")); filepath.IsAbs(path) { // it has a drive
		return path
	}
	return link.Path
}

func tooLarge(limit int) error {
	return &api.Error{Kind: api.Validation, Code: api.CodeAttachmentTooLarge, Detail: fmt.Sprint(limit>>20, " MB")}
}

// Prepare implements api.Conversations.
func (cs *Conversations) Prepare(ctx context.Context, key, path string) (api.Prepared, error) {
	ref := api.FileRef{Source: api.FromUser, Reference: fileURL(path)}
	info, err := cs.Files.Stat(ctx, ref)
	if err != nil {
		return api.Prepared{}, err
	}
	ready := api.Prepared{File: &model.Attachment{Name: info.Name, URI: ref.Reference}, Size: info.Size, Folder: info.Folder}
	remote := cs.Runtime.Status().Gateway.Remote
	switch {
	case info.Folder && remote:
		return ready, invalid(api.CodeFileRemote)
	case info.Folder:
		ready.Outside = !inside(cs.Get(key).Workspace, path)
		return ready, nil
	case info.Size > maxFile && info.Format != api.FormatImage:
		return ready, tooLarge(maxFile)
	}
	if info.Format == api.FormatImage && info.Size > maxImage {
		ready.File.MimeType = "image/jpeg"
		ready.File.Data, err = cs.shrink(ctx, ref)
		return ready, err
	}
	if info.Format == api.FormatImage || remote {
		data, err := os.ReadFile(path)
		if err != nil {
			return ready, api.AsError(err)
		}
		if kind, _, _ := strings.Cut(http.DetectContentType(data), ";"); remote || slices.Contains(modelImages, kind) {
			ready.File.Data, ready.File.MimeType = data, kind
		}
	}
	return ready, nil
}

// shrink makes an image fit the Gateway's limit. The file itself is decoded in another process.
func (cs *Conversations) shrink(ctx context.Context, ref api.FileRef) ([]byte, error) {
	encoded, err := cs.Files.PNG(ctx, ref)
	if err != nil {
		return nil, err
	}
	source, err := png.Decode(bytes.NewReader(encoded))
	for divisor := 1; err == nil; divisor++ {
		page := image.NewRGBA(image.Rectangle{Max: source.Bounds().Size().Div(divisor)})
		draw.Draw(page, page.Rect, image.White, image.Point{}, draw.Src) // JPEG has no transparency
		xdraw.ApproxBiLinear.Scale(page, page.Rect, source, source.Bounds(), draw.Over, nil)
		var small bytes.Buffer
		if err = jpeg.Encode(&small, page, &jpeg.Options{Quality: 88}); err == nil && small.Len() <= maxImage {
			return small.Bytes(), nil
		}
	}
	return nil, api.AsError(err)
}

func inside(folder, path string) bool {
	folder, folderErr := filepath.EvalSymlinks(folder)
	path, pathErr := filepath.EvalSymlinks(path)
	relative, err := filepath.Rel(folder, path)
	return errors.Join(folderErr, pathErr, err) == nil && filepath.IsLocal(relative)
}

func checkTotal(files []*model.Attachment) error {
	total := 0
	for _, file := range files {
		total += len(file.Data)
	}
	if total > maxFile {
		return tooLarge(maxFile)
	}
	return nil
}

// checkAtHand refuses the files of an earlier message if one of them can no longer be sent.
func checkAtHand(files []*model.Attachment, remote bool) error {
	for _, file := range files {
		lost := strings.HasPrefix(file.URI, wire.StoredMedia)
		if path := localPath(file.URI); path != "" && !remote {
			_, err := os.Stat(path)
			lost = err != nil
		}
		if lost && file.Data == nil {
			return &api.Error{Kind: api.Validation, Code: api.CodeAttachmentGone, Detail: api.SafeName(file.Name)}
		}
	}
	return nil
}

// stage returns the files of a message with each one from outside the workspace replaced by a copy
// inside it. Folders, and files that travel in the message, stay as they are.
func stage(workspace string, files []*model.Attachment) ([]*model.Attachment, error) {
	files = slices.Clone(files)
	for i, file := range files {
		path := localPath(file.URI)
		if file.Data != nil || path == "" || isFolder(path) || inside(workspace, path) {
			continue
		}
		copied, err := copyInto(workspace, path)
		if err != nil {
			return nil, &api.Error{Kind: api.Internal, Code: api.CodeAttachmentNotCopied, Detail: err.Error(), Err: err}
		}
		files[i] = &model.Attachment{Name: file.Name, URI: fileURL(copied)}
	}
	return files, nil
}

// copyInto works through an os.Root, so that no link which an agent left there leads the copy elsewhere.
func copyInto(workspace, path string) (copied string, err error) {
	source, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer source.Close()
	if err := os.MkdirAll(workspace, 0o700); err != nil { // the Gateway makes an agent's own at its first turn
		return "", err
	}
	root, err := os.OpenRoot(workspace)
	if err != nil {
		return "", err
	}
	defer root.Close()
	name := filepath.Join(stagingFolder, strings.ToLower(rand.Text()[:8]), filepath.Base(path))
	if err := root.MkdirAll(filepath.Dir(name), 0o700); err != nil {
		return "", err
	}
	if ignore, err := root.OpenFile(filepath.Join(stagingFolder, ".gitignore"), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600); err == nil {
		_, _ = ignore.WriteString("*\n") // a full disk fails the copy too
		ignore.Close()
	}
	target, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return "", err
	}
	size, err := io.Copy(target, io.LimitReader(source, maxFile+1))
	if err = errors.Join(err, target.Close()); err == nil && size > maxFile {
		err = fmt.Errorf("%s has grown past %d MB", filepath.Base(path), maxFile>>20)
	}
	if err != nil {
		_ = root.RemoveAll(filepath.Dir(name))
	}
	return filepath.Join(workspace, name), err
}

// DraftFiles implements api.Conversations.
func (cs *Conversations) DraftFiles(key string) []string {
	cs.mu.Lock()
	defer cs.mu.Unlock()
	return cs.find(key).files
}

// SetDraftFiles implements api.Conversations.
func (cs *Conversations) SetDraftFiles(key string, paths []string) {
	cs.change(key, func(c *conversation) { c.files = slices.Clone(paths) })
}

// withPaths returns paths and, before them, those that files came from.
func withPaths(files []*model.Attachment, paths []string) (all []string) {
	for _, file := range files {
		if path := localPath(file.URI); path != "" && !slices.Contains(paths, path) {
			all = append(all, path)
		}
	}
	return append(all, paths...)
}
