// Package secrets keeps a profile's credentials: in the system's keychain or, only if the user
// says so, in an owner-only file or in memory. Reads come from memory and never block.
package secrets

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"sync"

	"github.com/hashicorp/go-hclog"

	"clawx/config/store"
)

// ErrNoStore means that the keychain is missing, locked or failing, and no other store is chosen.
var ErrNoStore = errors.New("no place to keep secrets")

// lateTries is how often a keychain that does not answer is asked again.
const lateTries = 20

// Options configure a Vault.
type Options struct {
	Store *store.Store
	// File is the path of the owner-only file. That it exists records the user's choice of it.
	File string
	// Kind, if set, is used without a look at the keychain.
	Kind Kind
	Log  hclog.Logger
	// Seen is told each value, so that logs can leave it out.
	Seen func(secret string)
	// Loaded is called whenever a store has been opened, and so more values may be known.
	Loaded func()
}

// Vault is safe for concurrent use.
type Vault struct {
	options Options
	profile string
	life    context.Context
	end     context.CancelFunc
	workers sync.WaitGroup
	settled chan struct{}

	// turn is held while a store is in use. It guards indexed.
	turn    chan struct{}
	indexed []string

	mu       sync.Mutex
	kind     Kind
	values   map[string]string
	unstored map[string]string // given to Keep and not in a store yet
	revision int
}

// Open returns at once and loads the secrets in the background.
func Open(options Options) (*Vault, error) {
	known, err := loadIndex(context.Background(), options.Store)
	if err != nil {
		return nil, err
	}
	v := &Vault{
		options: options, profile: known.Profile, indexed: known.IDs,
		settled: make(chan struct{}), turn: make(chan struct{}, 1),
		values: map[string]string{}, unstored: map[string]string{},
	}
	v.life, v.end = context.WithCancel(context.Background())
	v.turn <- struct{}{}
	v.workers.Go(func() {
		err := v.load(v.life)
		<-v.turn
		close(v.settled)
		// A keychain that has our keys is worth waiting for, as just after login.
		for try := 0; try < lateTries && errors.Is(err, errNoAnswer) && len(known.IDs) > 0 && v.life.Err() == nil; try++ {
			err = v.exclusive(v.life, v.ensureLoaded)
		}
		if err != nil {
			options.Log.Warn("no store for secrets yet", "cause", err)
		}
	})
	return v, nil
}

// Close abandons any use of the keychain, an open prompt included.
func (v *Vault) Close() {
	v.mu.Lock()
	v.end()
	v.mu.Unlock()
	v.workers.Wait()
}

// Settled is closed once the first attempt to load has ended, well or not.
func (v *Vault) Settled() <-chan struct{} { return v.settled }

// Loading reports whether that attempt is still under way, as it is during an unlock prompt.
func (v *Vault) Loading() bool {
	select {
	case <-v.settled:
		return false
	default:
		return true
	}
}

// Kind returns the store in use, or "" while there is none.
func (v *Vault) Kind() Kind {
	v.mu.Lock()
	defer v.mu.Unlock()
	return v.kind
}

// Revision changes whenever a value may have.
func (v *Vault) Revision() int {
	v.mu.Lock()
	defer v.mu.Unlock()
	return v.revision
}

// Get returns a secret, or "" if it is not known.
func (v *Vault) Get(id string) string {
	v.mu.Lock()
	defer v.mu.Unlock()
	return v.values[id]
}

// IDs lists the secrets known.
func (v *Vault) IDs() []string {
	v.mu.Lock()
	defer v.mu.Unlock()
	return slices.Sorted(maps.Keys(v.values))
}

// Fingerprint names a secret without giving it away, differently in each profile.
func (v *Vault) Fingerprint(secret string) string {
	mac := hmac.New(sha256.New, []byte(v.profile))
	mac.Write([]byte(secret))
	return fmt.Sprintf("%.8x", mac.Sum(nil))
}

// Keep returns the secret known under id, which is value if there was none. It never blocks: a
// new value is stored once there is a store, and yields to one that the store turns out to have.
func (v *Vault) Keep(id, value string) string {
	v.mu.Lock()
	defer v.mu.Unlock()
	if known, ok := v.values[id]; ok {
		return known
	}
	v.options.Seen(value)
	v.values[id], v.unstored[id] = value, value
	if v.life.Err() == nil {
		v.workers.Go(func() {
			if err := v.exclusive(v.life, v.flush); err != nil && v.life.Err() == nil {
				v.options.Log.Warn("a secret is held in memory only", "id", id, "cause", err)
			}
		})
	}
	return value
}

// Set stores a secret. Without a store it tries the keychain again, and fails with ErrNoStore.
func (v *Vault) Set(ctx context.Context, id, value string) error {
	v.options.Seen(value)
	return v.exclusive(ctx, func(ctx context.Context) error {
		if err := v.ensureLoaded(ctx); err != nil {
			return err
		}
		return v.write(ctx, v.Kind(), map[string]string{id: value}, nil)
	})
}

// Delete removes a secret from every store that has it.
func (v *Vault) Delete(ctx context.Context, id string) error {
	return v.exclusive(ctx, func(ctx context.Context) error {
		var err error
		if v.Kind() != Keychain && v.options.Kind == "" && slices.Contains(v.indexed, id) {
			err = v.writeKeychain(ctx, nil, []string{id})
		}
		return errors.Join(err, v.write(ctx, v.Kind(), nil, []string{id}))
	})
}

// Choose makes kind the store, and moves the secrets known into it.
func (v *Vault) Choose(ctx context.Context, kind Kind) error {
	if !slices.Contains([]Kind{Keychain, File, Memory}, kind) {
		return fmt.Errorf("there is no secret store %q", kind)
	}
	return v.exclusive(ctx, func(ctx context.Context) error {
		if kind == Keychain && v.Kind() == "" {
			return v.load(ctx)
		}
		v.mu.Lock()
		all, was := maps.Clone(v.values), v.kind
		v.mu.Unlock()
		if err := v.write(ctx, kind, all, nil); err != nil {
			return err
		}
		v.adopt(kind, nil)
		if was == File && kind != File {
			return os.Remove(v.options.File)
		}
		return nil
	})
}

func (v *Vault) exclusive(ctx context.Context, use func(context.Context) error) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(v.life, cancel)()
	select {
	case v.turn <- struct{}{}:
		defer func() { <-v.turn }()
		return use(ctx)
	case <-ctx.Done():
		return fmt.Errorf("waiting for the keychain: %w", ctx.Err())
	}
}

func (v *Vault) ensureLoaded(ctx context.Context) error {
	if v.Kind() != "" {
		return nil
	}
	return v.load(ctx)
}

func (v *Vault) load(ctx context.Context) error {
	if v.options.Kind == Memory {
		v.adopt(Memory, nil)
		return nil
	}
	filed, err := readFile(v.options.File)
	if err != nil {
		return err
	}
	kind := Keychain
	if filed != nil || v.options.Kind == File {
		kind = File
		v.adopt(kind, filed)
	}
	// A file chosen while the keychain was away must not hide what the keychain has.
	wanted := slices.DeleteFunc(slices.Clone(v.indexed), func(id string) bool { return filed[id] != "" })
	if kind == Keychain || v.options.Kind == "" && len(wanted) > 0 {
		found, err := askKeychain(ctx, keychainRequest{Profile: v.profile, Get: wanted})
		if err == nil {
			v.adopt(kind, found)
		} else if kind == Keychain {
			return fmt.Errorf("%w: %w", ErrNoStore, err)
		}
	}
	return v.flush(ctx)
}

func (v *Vault) adopt(kind Kind, stored map[string]string) {
	v.mu.Lock()
	v.kind = kind
	v.remember(stored)
	v.mu.Unlock()
	v.options.Loaded()
}

func (v *Vault) remember(stored map[string]string) {
	for id, value := range stored {
		v.options.Seen(value)
		if v.values[id] != value {
			v.revision++
		}
		v.values[id] = value
		delete(v.unstored, id)
	}
}

// flush stores what Keep was given, if there is a store.
func (v *Vault) flush(ctx context.Context) error {
	v.mu.Lock()
	kind, unstored := v.kind, maps.Clone(v.unstored)
	v.mu.Unlock()
	if kind == "" || len(unstored) == 0 {
		return nil
	}
	return v.write(ctx, kind, unstored, nil)
}

func (v *Vault) write(ctx context.Context, kind Kind, set map[string]string, remove []string) (err error) {
	switch kind {
	case Keychain:
		err = v.writeKeychain(ctx, set, remove)
	case File:
		err = writeFile(v.options.File, set, remove)
	}
	if err != nil {
		return err
	}
	v.mu.Lock()
	defer v.mu.Unlock()
	v.remember(set)
	for _, id := range remove {
		delete(v.values, id)
		delete(v.unstored, id)
		v.revision++
	}
	return nil
}

// Mask returns what may be shown of a secret: its two ends, or nothing of a short one.
func Mask(secret string) string {
	const dots = "••••"
	if runes := []rune(secret); len(runes) > 12 {
		return string(runes[:4]) + dots + string(runes[len(runes)-4:])
	}
	return dots
}
