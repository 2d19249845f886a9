package api

import "context"

// Providers manages model provider accounts.
type Providers interface {
	Presets() []Preset
	// Accounts lists the providers in OpenClaw's config. It works with the Gateway down.
	Accounts(ctx context.Context) ([]Account, error)
	// Discover finds local model servers and keys in the environment. It uses none of them.
	Discover(ctx context.Context) []Finding
	// NormalizeURL returns the base URL that Save would store for what the user typed.
	NormalizeURL(raw string, protocol Protocol) (string, error)
	// Models lists what the form's server offers. It is best effort.
	Models(ctx context.Context, form ProviderForm) ([]string, error)
	// Save checks the form with one minimal completion, then stores it. The first account becomes
	// the default. It fails with CodeSecretStoreNeeded until Secrets has a store.
	Save(ctx context.Context, form ProviderForm) (Account, error)
	SetDefault(ctx context.Context, accountID string) error
	Delete(ctx context.Context, accountID string) error
}

// Protocol is the wire format of a provider.
type Protocol string

// The protocols, in OpenClaw's words.
const (
	OpenAICompletions Protocol = "openai-completions"
	OpenAIResponses   Protocol = "openai-responses"
	AnthropicMessages Protocol = "anthropic-messages"
	Gemini            Protocol = "google-generative-ai"
)

// Preset is a known kind of provider, and says which fields its form has.
type Preset struct {
	ID, Name, BaseURL string
	Protocol          Protocol
	// Model is the suggested model, if there is one.
	Model string
	// KeyURL is where to get a key.
	KeyURL string
	// TakesKey shows the key field, and NeedsKey makes it required.
	TakesKey, NeedsKey bool
	TakesURL           bool
	// TakesProtocol also offers a User-Agent.
	TakesProtocol bool
	// Key is the id of the preset's one account, or "" where there can be many.
	Key string
	// BuiltIn is set where OpenClaw knows the address and the models.
	BuiltIn bool
	// Featured presets are offered first, and Retired ones are only recognised.
	Featured, Retired bool
	// Logo names the vendor's mark, if the app has it.
	Logo string
	// PlanURL and PlanModel replace BaseURL and Model for a subscription to the vendor's Code Plan.
	PlanURL, PlanModel string
}

// ProviderForm is the add or edit form as the user typed it.
type ProviderForm struct {
	// AccountID is "" for a new account.
	AccountID string
	PresetID  string
	Name      string
	// Key may be blank in an edit, which keeps the stored one.
	Key string
	// KeyVariable takes the key from that environment variable, as a Finding offered.
	KeyVariable string
	BaseURL     string
	Protocol    Protocol
	UserAgent   string
	Model       string
	// MoreModels and Fallbacks have a name on each line. Nil leaves them as they are.
	MoreModels, Fallbacks *string
}

// The fields that an Error about a ProviderForm can name.
const (
	FieldName       Field = "name"
	FieldKey        Field = "key"
	FieldBaseURL    Field = "baseURL"
	FieldUserAgent  Field = "userAgent"
	FieldModel      Field = "model"
	FieldMoreModels Field = "moreModels"
	FieldFallbacks  Field = "fallbacks"
)

// The causes for which a ProviderForm is refused.
const (
	CodeRequired       Code = "required"
	CodeBadCharacter   Code = "bad-character"
	CodeTooLong        Code = "too-long"
	CodeBadURL         Code = "bad-url"
	CodeKeyRefused     Code = "key-refused"
	CodeWrongAddress   Code = "wrong-address"
	CodeUnknownModel   Code = "unknown-model"
	CodeNoConnection   Code = "no-connection"
	CodeCheckFailed    Code = "check-failed"
	CodeAccountMissing Code = "account-missing"
	CodeOtherRegion    Code = "other-region" // Detail is the account that is in the way
)

// Account is a configured provider.
type Account struct {
	// ID is the provider's key in OpenClaw's config.
	ID, PresetID, Name string
	BaseURL            string
	Protocol           Protocol
	UserAgent          string
	// Model is the one that the account is used with, and Models are all that it has.
	Model  string
	Models []string
	// Fallbacks are tried in order when Model fails, while the account is the default.
	Fallbacks []string
	// SignedIn is set for an account that has a login in place of a key.
	SignedIn bool
	// HasKey is false when the store has lost the key. MaskedKey shows at most its two ends.
	HasKey    bool
	MaskedKey string
	Default   bool
	// KeyOnGateway is set when the key is not in this computer's store but with an attached
	// Gateway, which keeps it in plain text. Say so: "providers.key-on-gateway".
	KeyOnGateway bool
	// RateLimited is set by Save when the key was good but the provider was limiting it.
	RateLimited bool
}

// Finding is a provider that seems to be at hand.
type Finding struct {
	// Form is filled in as far as is known, and never holds a key.
	Form      ProviderForm
	MaskedKey string
	Models    []string
}

// Secrets says where keys are kept.
type Secrets interface {
	// Store is "" while there is no keychain and the user has not chosen.
	Store() SecretStore
	Choose(ctx context.Context, store SecretStore) error
}

// SecretStore is a place for keys.
type SecretStore string

// The stores.
const (
	StoreKeychain SecretStore = "keychain"
	StoreFile     SecretStore = "file"
	StoreMemory   SecretStore = "memory"
)

// CodeSecretStoreNeeded means that the user must pick a store, after which the call can be repeated.
const CodeSecretStoreNeeded Code = "secret-store-needed"
