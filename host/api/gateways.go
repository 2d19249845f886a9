package api

import "context"

// Gateways chooses which Gateway the app uses, and how its own one is run.
type Gateways interface {
	Settings(ctx context.Context) (GatewaySettings, error)
	// SetPort takes the port as typed, and restarts the app's own Gateway on it if that is in use.
	SetPort(ctx context.Context, port string) error
	// SetAutoStart says whether the app's own Gateway starts with the app.
	SetAutoStart(ctx context.Context, on bool) error
	// Stop stops the app's own Gateway, or lets go of an attached one, until Runtime.Start.
	Stop()
	// Attach checks the form with a handshake, saves it and switches to it. A Gateway that first
	// wants this device approved passes: see GatewayStatus.AwaitingPairing. It fails with
	// CodeSecretStoreNeeded until Secrets has a store.
	Attach(ctx context.Context, form GatewayForm) (GatewayProfile, error)
	// Use switches to a saved profile, or to the app's own Gateway for "".
	Use(ctx context.Context, profileID string) error
	// Forget removes a profile and its token. If it is in use, the app's own Gateway takes over.
	Forget(ctx context.Context, profileID string) error
	AnswerPairing(ctx context.Context, requestID string, approve bool) error
}

// GatewaySettings is what Settings shows about the Gateway, beside its status.
type GatewaySettings struct {
	// Port is the one configured for the app's own Gateway.
	Port      int
	AutoStart bool
	Profiles  []GatewayProfile
	// InUse is the id of a profile, or "" for the app's own Gateway.
	InUse string
	// FromEnvironment is true while CLAWX_GATEWAY_URL overrides InUse. Use and Attach end that.
	FromEnvironment bool
}

// GatewayProfile is a saved Gateway that the app does not run.
type GatewayProfile struct {
	ID, Name, URL string
	// MaskedToken is "" when the store has lost the token.
	MaskedToken string
}

// GatewayForm is the attach form as the user typed it.
type GatewayForm struct {
	// ProfileID is "" for a new profile.
	ProfileID string
	// Name defaults to the host of the URL.
	Name, URL string
	// Token may be blank in an edit, which keeps the stored one.
	Token string
}

// The fields that an Error from Gateways can name, besides FieldName.
const (
	FieldURL   Field = "url"
	FieldToken Field = "token"
	FieldPort  Field = "port"
)

// PairingRequest is another device that wants to use the Gateway. It chose Name and Platform itself.
type PairingRequest struct {
	ID, Name, Platform, Address string
	Scopes                      []string
}

// The causes for which a Gateway cannot be used.
const (
	CodeBadPort            Code = "bad-port"
	CodeGatewayURL         Code = "gateway-url"
	CodeGatewayInsecure    Code = "gateway-insecure"
	CodeGatewayUnreachable Code = "gateway-unreachable"
	CodeNotGateway         Code = "not-gateway"
	CodeGatewayCertificate Code = "gateway-certificate"
	CodeGatewayToken       Code = "gateway-token"
	// CodeGatewayProtocol has both versions in Detail.
	CodeGatewayProtocol Code = "gateway-protocol"
)
