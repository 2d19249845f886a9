package moving

import (
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"clawx/config"
	"clawx/config/secrets"
	"clawx/gateway"
	"clawx/host/api"
	"clawx/host/mcp"
)

// An importer prepares a profile from a source. Keys wait in memory meanwhile, and OpenClaw sees stand-ins.
type importer struct {
	*Service
	*source
	// dir is where the profile is prepared.
	dir        string
	fullAccess bool
	keys       *keyring
	arrival    api.Arrival
	report     func(api.MoveProgress)
}

// Import implements api.Moving.
func (s *Service) Import(ctx context.Context, folder string, fullAccess bool, report func(api.MoveProgress)) (string, error) {
	return s.work(ctx, true, func(ctx context.Context, dir string) error {
		report(api.MoveProgress{Step: api.StepReading})
		src, err := openSource(folder, s.Home)
		if vault := s.Runtime.Vault(); err == nil && vault.Kind() == "" {
			err = vault.Choose(ctx, secrets.Keychain)
		}
		if err != nil {
			return err
		}
		i := &importer{Service: s, source: src, dir: dir, fullAccess: fullAccess, keys: newKeyring(), report: report}
		if err := i.copyOwn(ctx); err != nil {
			return err
		}
		return s.prepare(ctx, dir, i.keys.values, func(vault *secrets.Vault) (api.Arrival, error) {
			err := i.copySource(ctx, vault.Fingerprint)
			if err == nil {
				err = i.convert(ctx)
			}
			return i.arrival, err
		})
	})
}

// copyOwn starts the profile with the user's choices about the app, and the tokens of saved Gateways.
func (i *importer) copyOwn(ctx context.Context) error {
	vault := i.Runtime.Vault()
	for _, id := range vault.IDs() {
		if strings.HasPrefix(id, "attached/") {
			i.keys.values[id] = vault.Get(id)
		}
	}
	return i.copyDatabase(ctx, i.dir, func(db *database) error {
		_, err := db.ExecContext(ctx, `DELETE FROM settings WHERE key = 'accounts';
			UPDATE settings SET value = json_remove(value, '$.inUse') WHERE key = 'gateway'`)
		return cmp.Or(err, db.empty(ctx, "chats", "drafts", "config_versions"))
	})
}

// copySource leaves a copy that holds no key, and no path into the source.
func (i *importer) copySource(ctx context.Context, fingerprint func(string) string) error {
	i.readVariables(i.keys)
	err := i.inlineSecrets(ctx, i.dir)
	if err != nil {
		return err
	}
	// The app runs the Gateway in its own way, and with its own token.
	i.keys.hide(i.doc.Object("gateway"))
	i.doc.Set(config.Doc{"mode": "local"}, "gateway")
	i.doc.Set(in(i.dir, stateName+"/logs/openclaw.log"), "logging", "file")
	for id, secret := range mcp.Protect(i.doc, fingerprint, i.Program, i.Home) {
		i.keys.keep(id, secret)
	}
	i.keys.hide(i.doc)

	all, err := i.inventory(ctx, i.Home)
	if err == nil {
		err = i.copyEntries(ctx, all)
	}
	if err != nil {
		return err
	}
	nameChannels(i.doc, i.keys)
	pauseBackground(i.doc, &i.arrival)
	forgetProfiles(i.doc, func(profile config.Doc) bool { return profile.String("mode") == "api_key" })
	if err := cmp.Or(writeConfig(i.dir, i.doc, &i.keys.mask), os.MkdirAll(in(i.dir, workspaceName), 0o700)); err != nil {
		return err
	}
	return i.to(i.dir).tree(ctx, i.dir, i.to(i.Home))
}

// copyEntries begins with what holds keys, so that the mask knows them all by the time of the rest.
func (i *importer) copyEntries(ctx context.Context, all inventory) (err error) {
	c := copier{mask: &i.keys.mask, count: meter(api.StepCopying, all.bytes, i.report)}
	for _, e := range all.entries {
		switch target := in(i.dir, e.name); {
		case e.info.IsDir():
			if err = os.MkdirAll(target, 0o700); isOwnState(e.name) && filepath.Base(target) == "agent" {
				i.keys.readCatalog(filepath.Join(e.path, "models.json"))
			}
		case e.isDatabase():
			if err = snapshot(ctx, e.path, target); err == nil {
				err = edit(ctx, target, func(db *database) error { return i.keys.clear(ctx, db, e.name, true) })
			}
			c.count(e.info.Size())
		case isKeyFile(e.name):
			var data []byte
			if data, err = os.ReadFile(e.path); err == nil {
				err = writeFile(target, i.keys.sift(e.name, data, true))
			}
		}
		if err != nil {
			return err
		}
	}
	for _, e := range all.entries {
		var masked bool
		switch target := in(i.dir, e.name); {
		case e.info.IsDir() || isKeyFile(e.name):
		case e.link != "":
			err = makeLink(e.link, target)
		case e.isDatabase():
			err = i.blankDatabase(ctx, target, c.mask)
		default:
			masked, err = c.copyFile(ctx, e.path, func(fill func(io.Writer) error) error { return create(target, e.info, fill) })
		}
		if err != nil {
			return err
		}
		if masked && !isOwnState(e.name) {
			i.arrival.Masked = append(i.arrival.Masked, e.name)
		}
	}
	return nil
}

// convert has OpenClaw bring the copy up to date, and then fits it to the app and to its final place.
func (i *importer) convert(ctx context.Context) error {
	i.report(api.MoveProgress{Step: api.StepInstalling})
	c, err := i.newConverter(ctx, i.dir, i.keys)
	if err != nil {
		return err
	}
	i.report(api.MoveProgress{Step: api.StepConverting})
	doc, err := i.runDoctor(ctx, c)
	if err != nil {
		return err
	}
	i.report(api.MoveProgress{Step: api.StepFinishing})
	if err := i.fitConfig(ctx, c, doc); err != nil {
		return err
	}
	if err := cmp.Or(i.tidy(ctx), writeFile(in(i.dir, stampName), []byte(pinned()))); err != nil {
		return err
	}
	all, err := takeInventory(ctx, profileRoots(i.dir), nil, isVolatile)
	if err == nil {
		i.arrival.Contents, err = describe(ctx, doc, all, i.dir)
	}
	i.arrival.Keys = neededKeys(doc, slices.Collect(maps.Keys(i.keys.values)))
	return cmp.Or(err, newRelocation(move{i.dir, i.Home}).tree(ctx, i.dir, nil))
}

// runDoctor keeps the doctor from starting MCP servers, and from switching off the skills that lack a program.
func (i *importer) runDoctor(ctx context.Context, c converter) (config.Doc, error) {
	before, err := config.Load(in(i.dir, configName))
	if err != nil {
		return nil, err
	}
	enabled := map[string]any{}
	for name := range before.Object("mcp", "servers") {
		enabled[name] = before.Get("mcp", "servers", name, "enabled")
		before.Set(false, "mcp", "servers", name, "enabled")
	}
	if err := i.convertChats(ctx, c, before); err != nil {
		return nil, err
	}
	if err := cmp.Or(writeConfig(i.dir, before, &i.keys.mask), c.convert(ctx, i.Log.Info)); err != nil {
		return nil, err
	}
	doc, err := config.Load(in(i.dir, configName))
	for name, was := range enabled {
		if was != false {
			doc.Delete("mcp", "servers", name, "enabled")
		}
	}
	skills := doc.Object("skills", "entries")
	for name := range skills {
		if skill := skills.Object(name); skill["enabled"] == false && before.Get("skills", "entries", name, "enabled") != false {
			if delete(skill, "enabled"); len(skill) == 0 {
				delete(skills, name)
			}
		}
	}
	return doc, err
}

// convertChats moves chats from files into the databases, with plugins off. While a plugin cannot be
// fetched, OpenClaw would hold on to the files, and then refuse to start once they had been moved.
func (i *importer) convertChats(ctx context.Context, c converter, doc config.Doc) error {
	if indexes, _ := fs.Glob(os.DirFS(i.dir), stateName+"/agents/*/sessions/sessions.json"); len(indexes) == 0 {
		return nil
	}
	bare := maps.Clone(doc)
	bare["plugins"] = config.Doc{"enabled": false}
	delete(bare, "channels")
	delete(bare, "bindings")
	err := cmp.Or(writeConfig(i.dir, bare, &i.keys.mask), c.convert(ctx, i.Log.Info))
	// OpenClaw would take the real config for a damaged one, and go back to one of these.
	copies, _ := fs.Glob(os.DirFS(i.dir), configName+".*")
	for _, name := range copies {
		err = cmp.Or(err, os.Remove(in(i.dir, name)))
	}
	return err
}

// fitConfig writes a config that OpenClaw finds valid.
func (i *importer) fitConfig(ctx context.Context, c converter, doc config.Doc) error {
	seed, err := i.Runtime.Seed()
	if err != nil {
		return err
	}
	known := doc.Object("models", "providers").Keys()
	i.arrival.SpareKeys = i.keys.placeKeys(doc)
	i.keys.refer(doc)
	forgetProfiles(doc, func(profile config.Doc) bool { return profile.String("mode") == "api_key" })
	if i.doc.String("agents", "ownership") != "explicit" {
		bindAccounts(doc)
	}
	pauseChannels(doc, &i.arrival)
	settleAccess(doc, i.fullAccess, seed)
	doc.Set(config.Doc{}, "gateway")
	if current, _ := i.Runtime.Config().ReadManaged(ctx); current.Get("gateway", "port") != nil {
		doc.Set(current.Get("gateway", "port"), "gateway", "port")
	}
	logFile := seed.LogFile
	seed.LogFile = doc.String("logging", "file") // until OpenClaw has had its last look
	if err := seed.Apply(doc); err != nil {
		return err
	}
	for {
		if err := writeConfig(i.dir, doc, &i.keys.mask); err != nil {
			return err
		}
		issues, err := c.issues(ctx)
		if err != nil || len(issues) == 0 {
			doc.Set(logFile, "logging", "file")
			return cmp.Or(err, writeConfig(i.dir, doc, &i.keys.mask))
		}
		if !i.dropUnknownProviders(doc, known, issues) {
			return &gateway.InvalidConfigError{Issues: issues}
		}
	}
}

// dropUnknownProviders gives up the keys that OpenClaw had kept for providers which it no longer knows.
func (i *importer) dropUnknownProviders(doc config.Doc, known []string, issues []gateway.Issue) (dropped bool) {
	for _, id := range doc.Object("models", "providers").Keys() {
		blamed := slices.ContainsFunc(issues, func(issue gateway.Issue) bool { return strings.HasPrefix(issue.Path+".", "models.providers."+id+".") })
		if blamed && !slices.Contains(known, id) {
			delete(i.keys.values, secretID(doc, []string{"models", "providers", id, "apiKey"}))
			doc.Delete("models", "providers", id)
			i.arrival.SpareKeys, dropped = append(i.arrival.SpareKeys, id), true
		}
	}
	return dropped
}

// tidy removes what the conversion has left, and pauses the tasks, which are all in the database by now.
func (i *importer) tidy(ctx context.Context) error {
	var leftovers []string
	err := filepath.WalkDir(in(i.dir, stateName), func(path string, found fs.DirEntry, err error) error {
		switch name := filepath.ToSlash(path[len(i.dir)+1:]); {
		case err != nil:
			return err
		case isVolatile(name) && !strings.Contains(name, ".sqlite-"):
			if leftovers = append(leftovers, path); found.IsDir() {
				return fs.SkipDir
			}
		case isDatabase(name):
			return edit(ctx, path, func(db *database) error {
				paused, err := pauseTasks(ctx, db)
				if i.arrival.Tasks = append(i.arrival.Tasks, paused...); !i.fullAccess {
					err = cmp.Or(err, revokeAccess(ctx, db))
				}
				return cmp.Or(err, i.keys.clear(ctx, db, name, true))
			})
		}
		return nil
	})
	for _, path := range append(leftovers, filepath.Join(i.dir, "home")) {
		err = errors.Join(err, os.RemoveAll(path))
	}
	return err
}
