package moving

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"clawx/config"
	"clawx/config/secrets"
	"clawx/config/store"
	"clawx/host/api"
	"clawx/host/form"
	"clawx/host/logging"
	"clawx/host/mcp/launch"
	"clawx/host/runtime"
)

const arrivalKey store.Setting[api.Arrival] = "arrival"

// copyDatabase puts a copy of the app's database in dir, and lets fn change it. The copy has no claim
// on this profile's entries in the keychain, not even for a moment in which a crash could leave it.
func (s *Service) copyDatabase(ctx context.Context, dir string, fn func(*database) error) error {
	partial := in(dir, "database")
	if err := snapshot(ctx, in(s.Home, databaseName), partial); err != nil {
		return err
	}
	return adoptDatabase(ctx, partial, dir, fn)
}

func adoptDatabase(ctx context.Context, partial, dir string, fn func(*database) error) error {
	if err := edit(ctx, partial, func(db *database) error {
		_, err := db.query(ctx, "settings", `DELETE FROM %s WHERE key IN ('keychain', ?)`, string(arrivalKey))
		return cmp.Or(err, fn(db))
	}); err != nil {
		return err
	}
	return rename(partial, in(dir, databaseName))
}

// prepare completes the profile in dir. It has fill do the work, and then stores the report and the
// keys, in the same kind of store as this profile's.
func (s *Service) prepare(ctx context.Context, dir string, keys map[string]string, fill func(*secrets.Vault) (api.Arrival, error)) error {
	kind := s.Runtime.Vault().Kind()
	// open lends the profile's own vault, which starts out in memory. Nothing holds the database while fill rewrites it.
	open := func(use func(*store.Store, *secrets.Vault) error) error {
		db, err := store.Open(in(dir, databaseName))
		if err != nil {
			return err
		}
		vault, err := secrets.Open(secrets.Options{Store: db, File: in(dir, secretsName), Kind: secrets.Memory, Log: s.Log, Seen: logging.Hide, Loaded: func() {}})
		if err == nil {
			err = use(db, vault)
			vault.Close()
		}
		return errors.Join(err, db.Close())
	}
	var names *secrets.Vault
	if err := open(func(_ *store.Store, vault *secrets.Vault) error { names = vault; return nil }); err != nil {
		return err
	}
	arrival, err := fill(names)
	if err != nil {
		return err
	}
	maps.DeleteFunc(keys, func(_, value string) bool { return value == "" })
	if kind == secrets.Memory {
		s.unstored[filepath.Base(dir)] = keys
	}
	return open(func(db *store.Store, vault *secrets.Vault) (err error) {
		for id, value := range keys {
			err = cmp.Or(err, vault.Set(ctx, id, value))
		}
		if err == nil && (kind == secrets.File || kind == secrets.Keychain && len(keys) > 0) {
			err = vault.Choose(ctx, kind)
		}
		arrival.Time = time.Now()
		return cmp.Or(err, arrivalKey.Set(ctx, db, arrival))
	})
}

// neededKeys lists the secrets that a config refers to, and those of ids that it need not refer to.
func neededKeys(doc config.Doc, ids []string) (keys []api.MissingKey) {
	labels := map[string]string{}
	for _, id := range ids {
		for _, prefix := range []string{runtime.VariablePrefix, "attached/", "config/auth/"} {
			if strings.HasPrefix(id, prefix) {
				labels[id] = strings.TrimPrefix(strings.TrimPrefix(id, runtime.VariablePrefix), "config/")
			}
		}
	}
	eachValue(map[string]any(doc), nil, func(path []string, value any) any {
		place := strings.TrimPrefix(strings.Join(path, "."), "models.")
		text, _ := value.(string)
		if object, _ := value.(config.Doc); object.IsRef() && object.String("id") != config.TokenID {
			labels[object.String("id")] = place
		}
		if name, ok := strings.CutPrefix(text, "${"+runtime.KeptVariable); ok {
			labels[runtime.VariablePrefix+runtime.KeptVariable+strings.TrimSuffix(name, "}")] = place
		}
		for _, id := range launch.IDs(text) {
			labels[id] = place
		}
		return nil
	})
	for id, label := range labels {
		keys = append(keys, api.MissingKey{ID: id, Label: label})
	}
	slices.SortFunc(keys, func(a, b api.MissingKey) int { return cmp.Or(cmp.Compare(a.Label, b.Label), cmp.Compare(a.ID, b.ID)) })
	return keys
}

// Arrival implements api.Moving.
func (s *Service) Arrival(ctx context.Context) (api.Arrival, error) {
	arrival, err := arrivalKey.Get(ctx, s.Store)
	if err != nil || len(arrival.Keys) == 0 {
		return arrival, runtime.Failure(err)
	}
	vault := s.Runtime.Vault()
	select {
	case <-vault.Settled():
	case <-ctx.Done():
	}
	// A key is no longer missing once what it was for has been deleted.
	doc, _ := s.Runtime.Config().ReadManaged(ctx)
	needed := keyIDs(neededKeys(doc, keyIDs(arrival.Keys)))
	arrival.Keys = slices.DeleteFunc(arrival.Keys, func(key api.MissingKey) bool {
		return vault.Get(key.ID) != "" || doc != nil && !slices.Contains(needed, key.ID)
	})
	return arrival, nil
}

func keyIDs(keys []api.MissingKey) (ids []string) {
	for _, key := range keys {
		ids = append(ids, key.ID)
	}
	return ids
}

// EnterKeys implements api.Moving.
func (s *Service) EnterKeys(ctx context.Context, typed map[string]string) error {
	arrival, err := s.Arrival(ctx)
	if err != nil {
		return err
	}
	entered, restart := map[string]string{}, false
	for _, key := range arrival.Keys {
		// A header's value has a space in it.
		value, err := form.Header(api.Field(key.ID), typed[key.ID])
		if err != nil {
			return err
		}
		if value != "" {
			entered[key.ID], restart = value, restart || strings.HasPrefix(key.ID, runtime.VariablePrefix)
		}
	}
	for id, value := range entered {
		if err := s.Runtime.Vault().Set(ctx, id, value); err != nil {
			return runtime.Failure(err)
		}
	}
	s.Publish(api.ProvidersChanged{})
	s.Publish(api.ConfigChanged{})
	// A process gets its variables only as it starts, and a missing key can be why it did not.
	if state := s.Runtime.Status().Gateway.State; restart && state != api.GatewayStopped || state == api.GatewayError {
		s.Runtime.Restart()
		return nil
	}
	return runtime.Failure(s.Runtime.ReloadSecrets(ctx))
}
