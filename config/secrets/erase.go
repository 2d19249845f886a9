package secrets

import (
	"context"

	"clawx/config/store"
)

// Erase removes what the keychain holds for a profile that no Vault is open on.
func Erase(ctx context.Context, db *store.Store) error {
	known, err := indexSetting.Get(ctx, db)
	if err == nil && len(known.IDs) > 0 {
		_, err = askKeychain(ctx, keychainRequest{Profile: known.Profile, Remove: known.IDs})
	}
	return err
}
