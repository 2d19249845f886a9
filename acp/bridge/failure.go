package bridge

import (
	"cmp"
	"encoding/json"
	"errors"
	"regexp"
	"strings"

	"clawx/acp/jsonrpc"
	"clawx/acp/model"
	"clawx/acp/wire"
	"clawx/gateway"
)

// causes is tried in order. A live failure has the runtime's reason; a stored one has only words.
var causes = []struct {
	cause       model.Cause
	reasons     string
	words       string
	explanation string
}{
	{model.CauseContext, "context_overflow context_length", `context.{0,20}(overflow|length|window)|prompt is too l`, "The conversation is too long for the model."},
	{model.CauseBilling, "billing", `^402\b|billing|insufficient.(quota|balance|credit)|credit balance`, "The provider's account is out of credit."},
	{model.CauseAuth, "auth auth_permanent", `\b40[13]\b|api.key|authenticat|unauthori[sz]ed|auth profile`, "The provider refused the API key."},
	{model.CauseRateLimit, "rate_limit overloaded", `\b(429|529)\b|rate.limit|overloaded`, "The provider is limiting requests."},
	{model.CauseModel, "model_not_found", `unknown model|model.{0,80}(not.found|does not exist)`, "The provider does not know the model."},
	{model.CauseUnreachable, "timeout tls_certificate", `connection|timed out|fetch failed|network|certificate|terminated|ENOTFOUND`, "The provider could not be reached."},
}

func classify(reason, message string) model.Cause {
	for _, c := range causes {
		if reason != "" && strings.Contains(" "+c.reasons+" ", " "+reason+" ") {
			return c.cause
		}
	}
	for _, c := range causes {
		if found, _ := regexp.MatchString("(?i)"+c.words, message); found {
			return c.cause
		}
	}
	return model.CauseOther
}

func explain(cause model.Cause) string {
	for _, c := range causes {
		if c.cause == cause {
			return c.explanation
		}
	}
	return "The reply failed."
}

func failure(reason, message string) wire.Turn {
	return wire.Turn{State: wire.Failed, Cause: classify(reason, message), Message: strings.TrimSpace(strings.TrimPrefix(message, "⚠️"))}
}

// turnError is the answer to a prompt whose turn failed or was interrupted.
func turnError(state wire.Turn) error {
	message := strings.TrimSpace(explain(state.Cause) + " " + state.Message)
	if state.State == wire.Interrupted {
		message = "The Gateway did not finish this reply."
	}
	return rpcError(message, wire.Fault{Details: cmp.Or(state.Message, message), Cause: state.Cause})
}

// refusal is the answer to a call that came to nothing: if it was a prompt, no agent saw it.
func refusal(err error) error {
	if err == nil {
		return nil
	}
	message := err.Error()
	if refused, ok := errors.AsType[*gateway.Error](err); ok && !errors.Is(err, errOffline) {
		message = refused.Message
	}
	return rpcError(message, wire.Fault{Details: message, Unsent: true, Offline: offline(err)})
}

func offline(err error) bool {
	return errors.Is(err, errOffline) || errors.As(err, new(*gateway.ClosedError))
}

func rpcError(message string, fault wire.Fault) error {
	data, _ := json.Marshal(fault)
	return &jsonrpc.Error{Code: jsonrpc.CodeInternal, Message: message, Data: data}
}
