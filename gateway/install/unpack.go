package install

import (
	"archive/tar"
	"archive/zip"
	"compress/gzip"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"strings"
)

// unpack extracts a Node archive into dir, and nowhere else.
func unpack(ctx context.Context, archive *os.File, name, dir string) error {
	size, err := archive.Seek(0, io.SeekEnd)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	content := io.NewSectionReader(archive, 0, size)
	if path.Ext(name) == ".zip" {
		return unzip(ctx, content, root)
	}
	return untar(ctx, content, root)
}

func untar(ctx context.Context, archive io.Reader, root *os.Root) error {
	plain, err := gzip.NewReader(archive)
	if err != nil {
		return err
	}
	entries := tar.NewReader(plain)
	for ctx.Err() == nil {
		header, err := entries.Next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err == nil {
			err = extract(root, header.Name, header.FileInfo().Mode(), header.Linkname, entries)
		}
		if err != nil {
			return err
		}
	}
	return ctx.Err()
}

func unzip(ctx context.Context, archive *io.SectionReader, root *os.Root) error {
	entries, err := zip.NewReader(archive, archive.Size())
	if err != nil {
		return err
	}
	for _, entry := range entries.File {
		content, err := entry.Open()
		if err != nil {
			return err
		}
		if err := errors.Join(extract(root, entry.Name, entry.Mode(), "", content), content.Close(), ctx.Err()); err != nil {
			return err
		}
	}
	return nil
}

// extract writes one entry without the archive's top folder. It skips the C headers, which are a
// third of the size and of no use without install scripts.
func extract(root *os.Root, name string, mode fs.FileMode, link string, content io.Reader) error {
	_, name, _ = strings.Cut(name, "/")
	if mode.IsDir() || name == "" || strings.HasPrefix(name, "include/") {
		return nil
	}
	if err := root.MkdirAll(path.Dir(name), 0o755); err != nil {
		return err
	}
	if mode&fs.ModeSymlink != 0 {
		return root.Symlink(link, name)
	}
	file, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, mode.Perm()&0o755|0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, content)
	return errors.Join(err, file.Close())
}
