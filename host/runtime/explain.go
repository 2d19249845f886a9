package runtime

import (
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"strings"

	"clawx/config"
	"clawx/config/secrets"
	"clawx/config/store"
	"clawx/gateway"
	"clawx/gateway/install"
	"clawx/gateway/supervisor"
	"clawx/host/api"
	"clawx/host/logging"
)

// causes gives the code for each error of the layers below. The first match wins.
var causes = []struct {
	err  error
	kind api.Kind
	code api.Code
}{
	{install.ErrDiskFull, api.Internal, api.CodeDiskFull},
	{install.ErrChecksum, api.Internal, api.CodeBadChecksum},
	{install.ErrDownload, api.Internal, api.CodeDownloadFailed},
	{supervisor.ErrStateHeld, api.Unsupported, api.CodeStateHeld},
	{supervisor.ErrNewerState, api.Unsupported, api.CodeStateNewer},
	{supervisor.ErrUnresponsive, api.Internal, api.CodeGatewayUnresponsive},
	{config.ErrNotApplied, api.Internal, api.CodeConfigNotApplied},
	{config.ErrConflict, api.Internal, api.CodeConfigConflict},
	{config.ErrIncluded, api.Unsupported, api.CodeConfigIncluded},
	{config.ErrDetached, api.Unsupported, api.CodeGatewayDown},
	{config.ErrLost, api.Unsupported, api.CodeGatewayDown},
	{config.ErrSecretLost, api.Unsupported, api.CodeSecretLost},
	{store.ErrDamaged, api.Internal, api.CodeProfileDamaged},
	{store.ErrNewerSchema, api.Unsupported, api.CodeProfileNewer},
	{secrets.ErrNoStore, api.Unsupported, api.CodeSecretStoreNeeded},
	{gateway.ErrBadURL, api.Validation, api.CodeGatewayURL},
	{gateway.ErrInsecure, api.Validation, api.CodeGatewayInsecure},
	{gateway.ErrNotGateway, api.Validation, api.CodeNotGateway},
}

// Explain turns an error of the installer, the supervisor, the config or the vault into one that
// the ui can translate, with no secret in it. It returns nil for nil.
func Explain(err error) *api.Error {
	if typed, ok := errors.AsType[*api.Error](err); ok || err == nil {
		return typed
	}
	kind, code, detail := classify(err)
	return &api.Error{Kind: kind, Code: code, Detail: logging.Redact(detail), Err: err}
}

// Failure is Explain for a result of type error.
func Failure(err error) error {
	if err == nil {
		return nil
	}
	return Explain(err)
}

func classify(err error) (_ api.Kind, _ api.Code, detail string) {
	for _, cause := range causes {
		if errors.Is(err, cause.err) {
			// The catalogue has the cause in the user's language, so only the rest is of use.
			return cause.kind, cause.code, strings.Trim(strings.Replace(err.Error(), cause.err.Error(), "", 1), ": \n")
		}
	}
	if install.IsDiskFull(err) || store.IsFull(err) {
		return api.Internal, api.CodeDiskFull, err.Error()
	}
	if syntax, ok := errors.AsType[*config.SyntaxError](err); ok {
		return api.Validation, api.CodeConfigSyntax, syntax.Error()
	}
	if invalid, ok := errors.AsType[*gateway.InvalidConfigError](err); ok {
		return api.Validation, api.CodeConfigInvalid, invalid.Error()
	}
	if exit, ok := errors.AsType[*supervisor.ExitError](err); ok {
		return api.Internal, api.CodeGatewayExited, exit.Error()
	}
	if untrusted, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return api.Validation, api.CodeGatewayCertificate, untrusted.Err.Error()
	}
	if refusal, ok := errors.AsType[*gateway.Error](err); ok {
		switch details := refusal.Details(); details.Code {
		case gateway.DetailTokenMismatch, gateway.DetailTokenMissing:
			return api.Validation, api.CodeGatewayToken, ""
		case gateway.DetailProtocolMismatch:
			return api.Unsupported, api.CodeGatewayProtocol, fmt.Sprintf("ClawX: %d, Gateway: %d", gateway.Protocol, details.ExpectedProtocol)
		}
	}
	if _, ok := errors.AsType[*gateway.ClosedError](err); ok {
		return api.Unsupported, api.CodeGatewayDown, ""
	}
	if network, ok := errors.AsType[*net.OpError](err); ok {
		return api.Unsupported, api.CodeGatewayUnreachable, network.Error()
	}
	return api.Internal, "", err.Error()
}

func blamesConfig(err *api.Error) bool {
	return err.Code == api.CodeConfigSyntax || err.Code == api.CodeConfigInvalid
}
