package api

import (
	"context"
	"image"
)

// Channels manages the accounts through which agents are reached in messaging apps. Changes are
// reported by ConfigChanged.
type Channels interface {
	// List has every channel, with the accounts that are configured. It works with the Gateway down.
	List(ctx context.Context) ([]Channel, error)
	Status(ctx context.Context) (ChannelStatus, error)
	// Install installs a channel's Package.
	Install(ctx context.Context, channel string) error
	// Form describes an account, or a new one for the id "".
	Form(ctx context.Context, account Sender) (ChannelForm, error)
	// Save stores the values that differ from the form's. It fails with CodeSecretStoreNeeded
	// until Secrets has a store.
	Save(ctx context.Context, form ChannelForm, accountID string, values map[string]string) error
	// Validate asks the service about a saved account. checked is false where it has no such test.
	Validate(ctx context.Context, account Sender) (checked bool, err error)
	// Bind sends an account's messages to an agent, or for "" removes its binding.
	Bind(ctx context.Context, account Sender, agentID string) error
	// Resume switches an account on that is Paused, and its channel with it.
	Resume(ctx context.Context, account Sender) error
	MakeDefault(ctx context.Context, account Sender) error
	Delete(ctx context.Context, account Sender) error
	AnswerPairing(ctx context.Context, request ChannelPairing, approve bool) error
	// LogIn begins a login by QR code, or given the last step waits for the next.
	LogIn(ctx context.Context, account Sender, last *QRLogin) (QRLogin, error)
}

// Channel is a messaging service.
type Channel struct {
	ID, Name, DocsURL string
	// Package is the npm package that has to be installed first, or "".
	Package string
	// QR is set where an account logs in by scanning a code, and Single where there can be only one.
	QR, Single bool
	Accounts   []ChannelAccount
}

// ChannelAccount is a configured account.
type ChannelAccount struct {
	Sender
	// Paused is set while the config has the account or its channel switched off, as after an import.
	Paused  bool
	Default bool
	// AgentID is "" where no binding applies.
	AgentID string
	// Policy is who may write to it: "pairing", "allowlist", "open", "disabled", or "" if not set.
	Policy  string
	Allowed []string
}

// ChannelStatus is what the Gateway knows of the accounts.
type ChannelStatus struct {
	Accounts map[Sender]AccountStatus
	Pairings []ChannelPairing
}

// AccountStatus is the state of one account.
type AccountStatus struct {
	// State is "error", "degraded", "connected", "connecting" or "disconnected".
	State string
	Error string
}

// ChannelPairing is a stranger who has written to an account. They chose Name themselves.
type ChannelPairing struct {
	Sender
	RequestID, SenderID, Name string
}

// ChannelForm is generated from the runtime's schema.
type ChannelForm struct {
	// Sender has no AccountID for a new account.
	Sender
	// SuggestedID is "default" for a channel's first account.
	SuggestedID string
	Fields      []FormField
}

// FormField is an input of a generated form. An Error names it by its Key.
type FormField struct {
	// Label and Help are the runtime's, in English.
	Key, Label, Help string
	Kind             FieldKind
	Choices          []string
	// Value is as it would be typed, and "" for a secret. Default applies while it is "".
	Value, Default string
	// Stored is set for a secret that has a value, and Exposed for one that has to go into the config file.
	Stored, Exposed    bool
	Required, Advanced bool
}

// FieldKind says how a FormField is typed.
type FieldKind string

// The kinds of field.
const (
	KindText   FieldKind = "text"
	KindSecret FieldKind = "secret"
	KindNumber FieldKind = "number"
	KindChoice FieldKind = "choice" // also "true" or "false"
	KindList   FieldKind = "list"   // split by commas
	KindJSON   FieldKind = "json"
)

// InstallProgressed reports the stage that Channels.Install has reached. The ui shows "install.<stage>".
type InstallProgressed struct{ Stage string }

func (InstallProgressed) event() {}

// QRLogin is a step of a login.
type QRLogin struct {
	// Code is nil where the last one still holds.
	Code      image.Image
	Message   string
	Connected bool
	Session   string
}

// FieldAccount is the id of a new channel account.
const FieldAccount Field = "account id"

// The causes for which a channel account is refused.
const (
	CodeBadAccountID Code = "bad-account-id"
	CodeAccountTaken Code = "account-taken"
	CodeSameBot      Code = "same-bot" // Detail is the other account
	CodeBadNumber    Code = "bad-number"
	CodeBadJSON      Code = "bad-json"
)
