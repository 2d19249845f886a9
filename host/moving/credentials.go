package moving

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"os"
	"path"
	"regexp"
	"strings"
	"sync"

	"github.com/klauspost/compress/zstd"

	"clawx/config"
)

// A storedKey is an API key that OpenClaw kept outside its config. The lowest rank is the one in use.
type storedKey struct {
	provider, key, name string
	rank                int
}

const (
	rankShared = iota
	rankAgent
	rankCatalog
)

// owner returns the agent whose folder a name is in, and the rank of the keys there.
func owner(name string) (agent string, rank int) {
	rest, ok := strings.CutPrefix(name, stateName+"/agents/")
	if agent, _, _ = strings.Cut(rest, "/"); !ok || agent == config.MainAgent {
		return config.MainAgent, rankShared
	}
	return agent, rankAgent
}

// isKeyFile reports whether a file is one in which an OpenClaw of before the databases kept keys.
func isKeyFile(name string) bool {
	return isOwnState(name) && path.Base(path.Dir(name)) == "agent" && (path.Base(name) == "auth-profiles.json" || path.Base(name) == "auth.json")
}

// sift takes the secrets out of one of OpenClaw's stores of credentials. Logins, which only OpenClaw
// can renew, stay if keepLogins is set. A token gets a stand-in, and at the next sifting a reference.
func (k *keyring) sift(name string, data []byte, keepLogins bool) []byte {
	parsed, _ := config.ParseValue(string(data))
	store, _ := parsed.(map[string]any)
	profiles := config.Doc(store).Object("profiles")
	if profiles == nil {
		profiles = store
	}
	agent, rank := owner(name)
	for _, id := range profiles.Keys() {
		profile := profiles.Object(id)
		provider, key, token := cmp.Or(profile.String("provider"), id), cmp.Or(profile.String("key"), profile.String("apiKey")), profile.String("token")
		switch {
		case profile == nil || !keepLogins && (profile.IsRef("tokenRef") || profile.IsRef("keyRef")):
		case !keepLogins:
			for _, field := range []string{"key", "apiKey", "token", "access", "refresh", "idToken"} {
				k.note(profile.String(field))
			}
			k.signIns = append(k.signIns, provider)
			delete(profiles, id)
		case profile.String("type") == "token" && k.hidden[token] != "":
			secret := secretID(nil, []string{"auth", agent, id})
			k.values[secret], profile["tokenRef"] = k.hidden[token], reference(secret)
			delete(profile, "token")
		case profile.String("type") == "token" && token != "":
			profile["token"] = k.standIn(token)
		case key != "":
			if k.hidden[key] == "" && isSecret("key", key) {
				k.note(key)
				k.stored = append(k.stored, storedKey{provider, key, id + " (" + agent + ")", rank})
			}
			delete(profiles, id)
		}
	}
	if store == nil {
		return []byte("{}") // what cannot be read cannot be cleared of its keys
	}
	data, _ = json.Marshal(store)
	return data
}

// readCatalog notes the keys in an agent's list of models, which OpenClaw writes from the config.
func (k *keyring) readCatalog(file string) {
	data, _ := os.ReadFile(file)
	var catalog config.Doc
	_ = json.Unmarshal(data, &catalog) // the file itself is left behind
	for _, provider := range catalog.Object("providers").Keys() {
		if key := catalog.String("providers", provider, "apiKey"); isSecret("apiKey", key) {
			k.note(key)
			k.stored = append(k.stored, storedKey{provider, key, provider, rankCatalog})
		}
	}
}

// The tables that no other profile gets, and those that only an import brings.
var (
	privateTables = strings.Fields(`
		audit_identity_keys apns_registrations clawhub_promotion_claims config_revision_keys device_auth_tokens device_bootstrap_tokens
		device_identities device_pairing_join_codes device_pairing_paired device_pairing_pending gateway_origin_device_tokens
		native_hook_relay_bridges node_host_config node_pairing_paired node_pairing_pending web_push_subscriptions web_push_vapid_keys
		worker_environment_credentials mcp_oauth_pending_authorizations channel_pairing_requests channel_ingress_events delivery_queue_entries
		agent_model_catalogs config_health_entries diagnostic_events state_leases agent_database_leases
		gateway_boot_lifecycle gateway_restart_handoff gateway_restart_intent gateway_restart_sentinel`)
	loginTables = []string{"mcp_oauth_stores"}
)

// clear takes the credentials out of the database with a name.
func (k *keyring) clear(ctx context.Context, db *database, name string, keepLogins bool) error {
	sift := func(data []byte) []byte { return k.sift(name, data, keepLogins) }
	_, own := db.change(ctx, "auth_profile_store", "store_json", "1", sift)
	_, older := db.change(ctx, "auth_profile_stores", "store_json", "1", sift)
	_, shared := db.change(ctx, "config_machine_state", "value_json", "state_key = 'authProfiles.store'", sift)
	_, machine := db.query(ctx, "config_machine_state", `DELETE FROM %s WHERE state_key LIKE 'nodeHost.%' OR state_key LIKE 'webPush.%'`)
	secrets, err := db.query(ctx, "secret_store_entries", `DELETE FROM %s WHERE kind = 'secret' OR deleted_at_ms IS NOT NULL RETURNING value`)
	for _, secret := range secrets {
		k.note(secret)
	}
	if err = cmp.Or(err, own, older, shared, machine, db.empty(ctx, privateTables...)); err != nil || keepLogins {
		return err
	}
	_, err = db.query(ctx, "plugin_state_entries", `DELETE FROM %s WHERE namespace LIKE '%credential%' OR namespace LIKE '%token%' OR namespace LIKE '%auth%'`)
	return errors.Join(err, db.empty(ctx, loginTables...))
}

var (
	// searchIndex matches the tables that hold the words of a full-text search, which Node writes anew.
	searchIndex = regexp.MustCompile(`_fts_(data|idx)$`)
	codec       = sync.OnceValues(func() (*zstd.Decoder, *zstd.Encoder) {
		decoder, _ := zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxMemory(64<<20))
		encoder, _ := zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1), zstd.WithEncoderLevel(zstd.SpeedFastest))
		return decoder, encoder
	})
)

// blank applies the mask to every cell, and returns the full-text searches that may still hold a secret.
func (m *mask) blank(ctx context.Context, db *database) (stale []string, _ error) {
	changed, err := db.changeAll(ctx, m.secrets, searchIndex, func(cell []byte) []byte {
		m.apply(cell)
		return cell
	})
	// OpenClaw compresses a long message.
	if packed, _ := db.column(ctx, `SELECT name FROM pragma_table_info('transcript_events') WHERE name = 'event_zstd'`); err == nil && len(packed) > 0 && len(m.secrets) > 0 {
		decoder, encoder := codec()
		_, err = db.change(ctx, "transcript_events", packed[0], "1", func(cell []byte) []byte {
			if plain, err := decoder.DecodeAll(cell, nil); err == nil && m.apply(plain) {
				return encoder.EncodeAll(plain, nil)
			}
			return cell
		})
	}
	if changed == 0 {
		return nil, err
	}
	return db.searches, err
}
