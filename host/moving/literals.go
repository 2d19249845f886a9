package moving

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"clawx/config"
	"clawx/host/logging"
	"clawx/host/runtime"
)

// A keyring collects the secrets that are taken out of a profile.
type keyring struct {
	mask
	// values has what the new profile's vault is to hold, by id.
	values map[string]string
	// hidden has the secrets for which a stand-in was written, by that stand-in.
	hidden map[string]string
	// stored has the API keys that OpenClaw kept outside its config, and signIns the providers of its logins.
	stored  []storedKey
	signIns []string
}

func newKeyring() *keyring { return &keyring{values: map[string]string{}, hidden: map[string]string{}} }

// note makes sure that no file and no log gets a secret.
func (k *keyring) note(secret string) {
	k.add(secret)
	logging.Hide(secret)
}

func (k *keyring) keep(id, secret string) {
	k.note(secret)
	k.values[id] = secret
}

// standIn returns a harmless word that OpenClaw carries through a conversion in place of a secret.
func (k *keyring) standIn(secret string) string {
	k.note(secret)
	word := fmt.Sprintf("clawx-moved-%d", len(k.hidden)+1)
	k.hidden[word] = secret
	return word
}

type secretPatterns struct{ referable, marker, variable, unsafeInID, unsafeInName *regexp.Regexp }

var secretShapes = sync.OnceValue(func() secretPatterns {
	const account = `(/accounts/[^/]+)?/`
	return secretPatterns{
		// The places where the pinned OpenClaw takes a reference.
		referable: regexp.MustCompile(`^(models/providers/[^/]+/(apiKey|headers/[^/]+|request/(auth/token|headers/[^/]+))|skills/entries/[^/]+/apiKey|cron/webhookToken|` +
			`(agents/entries/[^/]+/)?(memory/search/remote|tts/(personas/[^/]+/)?providers/[^/]+)/apiKey|talk/(realtime/)?providers/[^/]+/apiKey|` +
			`plugins/entries/(brave|exa|firecrawl|google|minimax|moonshot|parallel|perplexity|tavily|xai)/config/webSearch/apiKey|channels/(` +
			`(telegram|zalo)` + account + `(botToken|webhookSecret)|(discord|clickclack)` + account + `token|mattermost` + account + `botToken|` +
			`slack` + account + `(appToken|botToken|userToken|signingSecret)|feishu` + account + `(appSecret|encryptKey|verificationToken)|` +
			`qqbot` + account + `clientSecret|matrix` + account + `(accessToken|password)|irc` + account + `(nickserv/)?password|sms` + account + `authToken|` +
			`nextcloud-talk` + account + `(apiPassword|botSecret)|msteams/appPassword|nostr/privateKey))$`),
		// What OpenClaw and its clients write where a key is kept elsewhere, or none is needed.
		marker:       regexp.MustCompile(`^(` + config.NoKey + `|custom-local|secretref-managed|AWS_PROFILE|[a-z-]+-oauth|oauth:[a-z-]+)$`),
		variable:     regexp.MustCompile(`^[A-Z][A-Z0-9_]*_(KEY|TOKEN)$`),
		unsafeInID:   regexp.MustCompile(`[^\w./-]`),
		unsafeInName: regexp.MustCompile(`[^A-Z0-9]+`),
	}
})

// eachValue calls visit for each string and each object under value, and puts its result in place.
// It does not look into an object for which that result is not nil.
func eachValue(value any, path []string, visit func(path []string, value any) any) any {
	switch typed := value.(type) {
	case string:
		if result := visit(path, value); result != nil {
			return result
		}
	case []any:
		for i := range typed {
			typed[i] = eachValue(typed[i], append(path, strconv.Itoa(i)), visit)
		}
	case map[string]any:
		if result := visit(path, config.Doc(typed)); result != nil {
			return result
		}
		for _, key := range config.Doc(typed).Keys() {
			typed[key] = eachValue(typed[key], append(path, key), visit)
		}
	}
	return value
}

func eachString(doc config.Doc, visit func(path []string, text string) any) {
	eachValue(map[string]any(doc), nil, func(path []string, value any) any {
		if text, ok := value.(string); ok {
			return visit(path, text)
		}
		return nil
	})
}

func isSecret(name, value string) bool {
	shapes := secretShapes()
	if strings.TrimSpace(value) == "" || strings.Contains(value, "${") || shapes.marker.MatchString(value) || shapes.variable.MatchString(value) {
		return false
	}
	// Prose is left alone, though it may well mention a token.
	return config.NamesSecret(name) || !strings.ContainsAny(value, " \n") && logging.Redact(value) != value
}

// hide puts stand-ins in place of the secrets that are written out in a config. Those among its
// variables leave it for good.
func (k *keyring) hide(doc config.Doc) {
	for _, variables := range []config.Doc{doc.Object("env"), doc.Object("env", "vars")} {
		for name := range variables {
			if value := variables.String(name); isSecret(name, value) {
				k.keep(runtime.VariablePrefix+name, value)
				delete(variables, name)
			}
		}
	}
	eachString(doc, func(path []string, text string) any {
		if isSecret(path[len(path)-1], text) {
			return k.standIn(text)
		}
		return nil
	})
}

// refer turns each stand-in into a reference or, where OpenClaw takes none, into a variable.
func (k *keyring) refer(doc config.Doc) {
	eachString(doc, func(path []string, text string) any {
		secret, ok := k.hidden[text]
		if !ok {
			return nil
		}
		if shapes, place := secretShapes(), strings.Join(path, "/"); !shapes.referable.MatchString(place) {
			name := runtime.KeptVariable + shapes.unsafeInName.ReplaceAllString(strings.ToUpper(place), "_")
			for taken := k.values[runtime.VariablePrefix+name]; taken != "" && taken != secret; taken = k.values[runtime.VariablePrefix+name] {
				name += "_"
			}
			k.values[runtime.VariablePrefix+name] = secret
			return "${" + name + "}"
		}
		id := secretID(doc, path)
		k.values[id] = secret
		return reference(id)
	})
}

// reference is config.Ref as a Doc holds it.
func reference(id string) any {
	holder := config.Doc{}
	holder.Set(config.Ref(id), "ref")
	return holder["ref"]
}

// secretID gives a secret the id under which the page that edits it will look for it.
func secretID(doc config.Doc, path []string) string {
	id := "config/" + strings.Join(path, "/")
	switch {
	case len(path) == 4 && path[0] == "models" && path[2] == config.ImageProvider && doc.HasImageEndpoint():
		id = "image/key"
	case len(path) == 4 && path[0] == "models":
		id = "provider/" + path[2]
	case len(path) == 5 && path[0] == "channels" && path[2] == "accounts":
		id = "channel/" + path[1] + "/" + path[3] + "/" + path[4]
	case len(path) == 3 && path[0] == "channels" && doc.Get("channels", path[1], "accounts", config.DefaultAccount, path[2]) == nil:
		id = "channel/" + path[1] + "/" + config.DefaultAccount + "/" + path[2]
	}
	return secretShapes().unsafeInID.ReplaceAllStringFunc(id, func(char string) string { return fmt.Sprintf("%x", char) })
}

// placeKeys gives each provider one of the keys that OpenClaw kept for it, and names the rest.
// OpenClaw prefers such a key to the config's, but one agent's key must not displace everyone's.
func (k *keyring) placeKeys(doc config.Doc) (spare []string) {
	slices.SortStableFunc(k.stored, func(a, b storedKey) int { return cmp.Compare(a.rank, b.rank) })
	placed := map[string]string{}
	for _, stored := range k.stored {
		path := []string{"models", "providers", stored.provider, "apiKey"}
		written := k.hidden[doc.String(path...)]
		if placed[stored.provider] == "" && written != "" && stored.rank > rankShared {
			placed[stored.provider] = written
		}
		switch key := placed[stored.provider]; {
		case key == "" && (stored.rank != rankCatalog || doc.Get(path[:3]...) != nil && doc.Object(path...) == nil):
			if placed[stored.provider] = stored.key; written != "" && written != stored.key {
				spare = append(spare, strings.Join(path, "."))
			}
			doc.Set(k.standIn(stored.key), path...)
		case key != stored.key && stored.rank != rankCatalog:
			spare = append(spare, stored.name)
		}
	}
	// The Electron app wrote a variable's name here, and set that variable for its own Gateway.
	for id := range doc.Object("models", "providers") {
		if name := doc.String("models", "providers", id, "apiKey"); secretShapes().variable.MatchString(name) {
			doc.Set(k.standIn(k.values[runtime.VariablePrefix+name]), "models", "providers", id, "apiKey")
		}
	}
	return sortedSet(spare)
}
