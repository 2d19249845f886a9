package secrets

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/natefinch/atomic"

	"clawx/config/store"
)

// Kind is a place to keep secrets.
type Kind string

// The kinds of store.
const (
	Keychain Kind = "keychain"
	File     Kind = "file"
	Memory   Kind = "memory"
)

// KindFromEnv returns the store that CLAWX_SECRET_STORE names, or "" if it is not set.
func KindFromEnv() (Kind, error) {
	switch kind := Kind(strings.ToLower(strings.TrimSpace(os.Getenv("CLAWX_SECRET_STORE")))); kind {
	case "", File, Memory:
		return kind, nil
	default:
		return "", fmt.Errorf(`CLAWX_SECRET_STORE is %q; it must be "file" or "memory"`, kind)
	}
}

// index says what this profile has in the keychain, so that nothing else there is ever read.
type index struct {
	// Profile is random. It keeps the entries of different profiles apart.
	Profile string   `json:"profile"`
	IDs     []string `json:"ids"`
}

const indexSetting store.Setting[index] = "keychain"

func loadIndex(ctx context.Context, db *store.Store) (index, error) {
	known, err := indexSetting.Get(ctx, db)
	if err != nil || known.Profile != "" {
		return known, err
	}
	known.Profile = strings.ToLower(rand.Text())
	return known, indexSetting.Set(ctx, db, known)
}

// writeKeychain lists an entry before making it and after removing it, so none is ever untracked.
func (v *Vault) writeKeychain(ctx context.Context, set map[string]string, remove []string) error {
	ids := slices.AppendSeq(slices.Clone(v.indexed), maps.Keys(set))
	slices.Sort(ids)
	if err := v.setIndexed(ctx, slices.Compact(ids)); err != nil {
		return err
	}
	if _, err := askKeychain(ctx, keychainRequest{Profile: v.profile, Set: set, Remove: remove}); err != nil {
		return fmt.Errorf("%w: %w", ErrNoStore, err)
	}
	return v.setIndexed(ctx, slices.DeleteFunc(slices.Clone(v.indexed), func(id string) bool { return slices.Contains(remove, id) }))
}

func (v *Vault) setIndexed(ctx context.Context, ids []string) error {
	if slices.Equal(ids, v.indexed) {
		return nil
	}
	if err := indexSetting.Set(ctx, v.options.Store, index{v.profile, ids}); err != nil {
		return err
	}
	v.indexed = ids
	return nil
}

// readFile returns nil if there is no file.
func readFile(path string) (map[string]string, error) {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	values := map[string]string{}
	if err == nil && json.Unmarshal(bytes.TrimPrefix(data, []byte("\uFEFF")), &values) != nil {
		err = fmt.Errorf("%s is damaged; mend it or move it away", path)
	}
	return values, err
}

// writeFile makes a new file for its owner only.
func writeFile(path string, set map[string]string, remove []string) error {
	stored, err := readFile(path)
	if err != nil {
		return err
	}
	values := map[string]string{}
	maps.Copy(values, stored)
	maps.Copy(values, set)
	for _, id := range remove {
		delete(values, id)
	}
	data, _ := json.MarshalIndent(values, "", "  ")
	_ = os.Chmod(path, 0o600) // a replacement inherits the mode
	return atomic.WriteFile(path, bytes.NewReader(data))
}
