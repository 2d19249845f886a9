package moving

import (
	"cmp"
	"context"
	"errors"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"clawx/config"
	"clawx/host/api"
	"clawx/host/runtime"
)

// qrChannels sign in by a code, and keep that login in OpenClaw's files.
var qrChannels = []string{"whatsapp", "openclaw-weixin"}

func profileRoots(dir string) (roots []root) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if isBackedUp(entry.Name()) {
			roots = append(roots, root{filepath.Join(dir, entry.Name()), entry.Name()})
		}
	}
	return roots
}

// BackUp implements api.Moving. The Gateway goes on running.
func (s *Service) BackUp(ctx context.Context, file string, report func(api.MoveProgress)) (string, error) {
	path := typedPath(file)
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		path = freeName(path)
	}
	_, err := s.work(ctx, false, func(ctx context.Context, dir string) error {
		report(api.MoveProgress{Step: api.StepReading})
		if runtime.Within(s.Home, path) {
			return refuse(api.CodeBackupPlace, path)
		}
		// A mistyped name must not cost the user a file.
		if exists(path) && filepath.Ext(path) != ".zip" {
			return refuse(api.CodeBackupPlace, path)
		}
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return refuse(api.CodeBackupPlace, err.Error())
		}
		partial, err := os.CreateTemp(filepath.Dir(path), ".clawx-partial-")
		if err != nil {
			return refuse(api.CodeBackupPlace, err.Error())
		}
		defer os.Remove(partial.Name())
		if err := errors.Join(s.writeBackup(ctx, partial, dir, report), partial.Sync(), partial.Close()); err != nil {
			return err
		}
		return os.Rename(partial.Name(), path)
	})
	return path, err
}

// writeBackup makes cleared copies of the config and the databases in dir, and streams the other files.
func (s *Service) writeBackup(ctx context.Context, file io.Writer, dir string, report func(api.MoveProgress)) error {
	keys, m := newKeyring(), manifest{Format: format, OpenClaw: pinned(), Homes: sortedSet([]string{s.Home, runtime.RealPath(s.Home)})}
	own, err := s.clearConfig(ctx, dir, keys, &m)
	if err != nil {
		return err
	}
	doc := own.doc
	all, err := takeInventory(ctx, profileRoots(s.Home), own.leftOut, func(name string) bool { return name == configName || isVolatile(name) || isLogin(name) })
	if err == nil {
		err = s.clearDatabases(ctx, dir, all, keys)
	}
	if err = cmp.Or(err, writeConfig(dir, doc, &keys.mask)); err != nil {
		return err
	}
	// A profile whose Gateway has never run has no state folder yet.
	for _, name := range []string{stateName, configName} {
		info, err := os.Stat(in(dir, name))
		if err != nil {
			return err
		}
		if !slices.ContainsFunc(all.entries, func(e entry) bool { return e.name == name }) {
			all.entries = append(all.entries, entry{root: root{in(dir, name), name}, info: info})
		}
	}
	if m.Contents, err = describe(ctx, doc, all, dir); err != nil {
		return err
	}
	// Until its first launch the config lacks the setting that makes commands ask.
	m.Contents.Made, m.Contents.FullAccess = time.Now(), m.Contents.FullAccess && doc.Get("tools") != nil
	for _, id := range doc.AgentIDs() {
		if folder := runtime.ExpandPath(doc.AgentWorkspace(id)); folder != "" && !runtime.Within(s.Home, folder) && !strings.HasPrefix(folder, s.Home) {
			m.Contents.Outside = sortedSet(append(m.Contents.Outside, folder))
		}
	}
	signIns := slices.DeleteFunc(keys.signIns, func(id string) bool { return doc.IsRef("models", "providers", id, "apiKey") })
	m.SignIns = sortedSet(append(signIns, slices.DeleteFunc(doc.ChannelIDs(), func(id string) bool { return !slices.Contains(qrChannels, id) })...))

	w, c := newArchiveWriter(file), copier{mask: &keys.mask, count: meter(api.StepCopying, all.bytes, report)}
	for _, e := range all.entries {
		var masked bool
		if e.info.Mode().IsRegular() {
			masked, err = c.copyFile(ctx, e.path, func(fill func(io.Writer) error) error { return w.add(e.name, e.info, fill) })
		} else {
			err = w.add(e.name, e.info, func(to io.Writer) error {
				_, err := io.WriteString(to, e.link)
				return err
			})
		}
		if err != nil {
			return err
		}
		if masked && !isOwnState(e.name) {
			m.Masked = append(m.Masked, e.name)
		}
	}
	return w.finish(m)
}

// clearConfig returns the state folder with references for all the secrets in its config, and lists those in m.
func (s *Service) clearConfig(ctx context.Context, scratch string, keys *keyring, m *manifest) (*source, error) {
	doc, err := s.Runtime.Config().ReadManaged(ctx)
	own := &source{dir: in(s.Home, stateName), doc: doc}
	if err != nil {
		return nil, err
	}
	own.readVariables(keys)
	if err := own.inlineSecrets(ctx, scratch); err != nil {
		return nil, err
	}
	vault := s.Runtime.Vault()
	select {
	case <-vault.Settled():
	case <-ctx.Done():
	}
	for _, id := range vault.IDs() {
		// The history keeps whatever looks like a secret, which includes ids that the profile needs.
		if !strings.HasPrefix(id, "kept/") {
			keys.note(vault.Get(id))
		}
	}
	// A restored Gateway gets a new token.
	if keys.note(doc.String("gateway", "auth", "token")); !doc.IsRef("gateway", "auth", "token") {
		doc.Delete("gateway", "auth", "token")
	}
	keys.hide(doc)
	keys.refer(doc)
	forgetProfiles(doc, func(profile config.Doc) bool { return profile.String("mode") != "token" })
	waiting, err := arrivalKey.Get(ctx, s.Store)
	m.Keys = neededKeys(doc, slices.Concat(vault.IDs(), slices.Collect(maps.Keys(keys.values)), keyIDs(waiting.Keys)))
	return own, err
}

// clearDatabases points each database in all to a copy in dir that holds no secret.
func (s *Service) clearDatabases(ctx context.Context, dir string, all inventory, keys *keyring) (err error) {
	for i, e := range all.entries {
		switch copied := in(dir, e.name); {
		case err != nil || !e.isDatabase():
			continue
		case e.name == databaseName:
			err = s.copyDatabase(ctx, dir, func(*database) error { return nil })
		default:
			if err = snapshot(ctx, e.path, copied); err == nil {
				err = edit(ctx, copied, func(db *database) error { return keys.clear(ctx, db, e.name, false) })
			}
		}
		all.entries[i].path = in(dir, e.name)
	}
	for _, e := range all.entries {
		if err == nil && e.isDatabase() {
			err = s.blankDatabase(ctx, e.path, &keys.mask)
		}
	}
	return err
}
