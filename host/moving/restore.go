package moving

import (
	"archive/zip"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"

	"clawx/config"
	"clawx/config/secrets"
	"clawx/config/store"
	"clawx/host/api"
	"clawx/host/runtime"
)

// Inspect implements api.Moving.
func (s *Service) Inspect(ctx context.Context, file string) (api.Contents, error) {
	a, err := openArchive(ctx, typedPath(file), func(api.MoveProgress) {})
	if err != nil {
		return api.Contents{}, runtime.Failure(err)
	}
	defer a.file.Close()
	a.Contents.Path = typedPath(file)
	return a.Contents, nil
}

// Restore implements api.Moving.
func (s *Service) Restore(ctx context.Context, file string, report func(api.MoveProgress)) (string, error) {
	return s.work(ctx, true, func(ctx context.Context, dir string) error {
		a, err := openArchive(ctx, typedPath(file), report)
		if err != nil {
			return err
		}
		defer a.file.Close()
		if err := a.extract(ctx, dir, report); err != nil {
			return err
		}
		report(api.MoveProgress{Step: api.StepFinishing})
		if _, err := config.Load(in(dir, configName)); err != nil {
			return damaged(err)
		}
		var moves []move
		for _, home := range a.Homes {
			moves = append(moves, move{home, s.Home})
		}
		err = s.prepare(ctx, dir, map[string]string{}, func(*secrets.Vault) (api.Arrival, error) {
			arrival := api.Arrival{Restored: true, Contents: a.Contents, Keys: a.Keys, SignIns: a.SignIns, Masked: a.Masked}
			return arrival, newRelocation(moves...).tree(ctx, dir, newRelocation(moves...))
		})
		if errors.Is(err, store.ErrNewerSchema) {
			return refuse(api.CodeBackupNewer, databaseName)
		}
		return err
	})
}

// extract makes the links last, so that nothing is written through one even where letter case is ignored.
func (a *archive) extract(ctx context.Context, dir string, report func(api.MoveProgress)) error {
	var total int64
	for _, file := range a.entries {
		total += file.FileInfo().Size()
	}
	c, partial := copier{mask: &mask{}, count: meter(api.StepCopying, total, report)}, in(dir, "database")
	var links []*zip.File
	for _, file := range a.entries {
		var err error
		switch {
		case file.Mode().IsDir():
			err = os.Mkdir(in(dir, file.Name), 0o700)
		case file.Mode()&fs.ModeSymlink != 0:
			links = append(links, file)
		case file.Name == databaseName:
			err = extractFile(ctx, &c, file, partial)
		default:
			err = extractFile(ctx, &c, file, in(dir, file.Name))
		}
		if err != nil {
			return err
		}
	}
	for _, file := range links {
		target, err := readEntry(file, maxLink)
		if err != nil {
			return damaged(err)
		}
		if err := makeLink(string(target), in(dir, file.Name)); err != nil {
			return err
		}
	}
	return adoptDatabase(ctx, partial, dir, func(db *database) error {
		// A Node.js that was named on another computer would keep the Gateway from starting.
		node, err := db.query(ctx, "settings", `SELECT value ->> 'node' FROM %s WHERE key = 'gateway'`)
		if err == nil && len(node) > 0 && node[0] != "" && !exists(node[0]) {
			_, err = db.query(ctx, "settings", `UPDATE %s SET value = json_remove(value, '$.node') WHERE key = 'gateway'`)
		}
		return err
	})
}

func extractFile(ctx context.Context, c *copier, file *zip.File, path string) error {
	content, err := file.Open()
	if err != nil {
		return damaged(err)
	}
	defer content.Close()
	return create(path, file.FileInfo(), func(to io.Writer) error {
		_, err := c.copy(ctx, to, content)
		return err
	})
}
