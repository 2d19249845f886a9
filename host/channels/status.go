package channels

import (
	"cmp"
	"context"
	"encoding/base64"
	"image"
	"image/png"
	"slices"
	"strings"
	"time"

	"clawx/host/api"
	"clawx/host/logging"
)

const (
	recentTraffic = 10 * time.Minute
	// settling is how long an account may take to connect after a save.
	settling = 20 * time.Second
	qrWait   = 2 * time.Minute
	// maxQRSide bounds what a plugin can make us decode.
	maxQRSide = 4096
)

// report is an account in the answer to channels.status.
type report struct {
	AccountID, LastError          string
	Lifecycle                     string
	Connected                     *bool
	Linked, Running               bool
	LastInboundAt, LastOutboundAt int64
	Probe                         *struct {
		OK    bool
		Error string
	}
}

// state sums a report up. A channel that cannot reach its service is running too, so that counts
// only where the channel does not say that it is still trying.
func (r report) state(unhealthy, justSaved bool) string {
	said := r.Connected != nil
	switch {
	case r.LastError != "":
		return "error"
	case unhealthy:
		return "degraded"
	case r.Running && said && !*r.Connected && (r.Lifecycle == "starting" || r.Lifecycle == "recovering"):
		return "connecting"
	case said && *r.Connected || r.Linked || r.Running || time.Since(time.UnixMilli(max(r.LastInboundAt, r.LastOutboundAt))) < recentTraffic:
		return "connected"
	case justSaved:
		return "connecting"
	}
	return "disconnected"
}

func (s *Service) reports(ctx context.Context, query accountCall) (map[string][]report, error) {
	var status struct{ ChannelAccounts map[string][]report }
	err := s.runtime.Ask(ctx, "channels.status", query, &status)
	return status.ChannelAccounts, err
}

// Status implements api.Channels.
func (s *Service) Status(ctx context.Context) (api.ChannelStatus, error) {
	status := api.ChannelStatus{Accounts: map[api.Sender]api.AccountStatus{}}
	reports, err := s.reports(ctx, accountCall{})
	if err != nil || len(reports) == 0 {
		return status, err
	}
	// One channel's failure, or that of memory search, says nothing of the others.
	unhealthy := slices.ContainsFunc(s.runtime.Status().Gateway.Health.Problems, func(p api.Problem) bool {
		return p.Reason != api.ReasonChannels && p.Reason != api.ReasonMemory
	})
	for channel, accounts := range reports {
		for _, r := range accounts {
			account := api.Sender{Channel: channel, AccountID: r.AccountID}
			saved, known := s.savedAt.Load(account)
			state := r.state(unhealthy, known && time.Since(saved.(time.Time)) < settling)
			status.Accounts[account] = api.AccountStatus{State: state, Error: logging.Redact(r.LastError)}
		}
	}
	var pending struct {
		Requests []struct {
			Channel, AccountID, RequestID, SenderID string
			Metadata                                struct{ Name, Username, FirstName string }
		}
	}
	err = s.runtime.Ask(ctx, "channels.pairing.list", struct{}{}, &pending)
	for _, r := range pending.Requests {
		status.Pairings = append(status.Pairings, api.ChannelPairing{
			Sender: api.Sender{Channel: r.Channel, AccountID: r.AccountID}, RequestID: r.RequestID, SenderID: r.SenderID,
			Name: cmp.Or(r.Metadata.Username, r.Metadata.Name, r.Metadata.FirstName),
		})
	}
	return status, err
}

// Validate implements api.Channels.
func (s *Service) Validate(ctx context.Context, account api.Sender) (checked bool, err error) {
	reports, err := s.reports(ctx, accountCall{Channel: account.Channel, Probe: true})
	for _, r := range reports[account.Channel] {
		if r.AccountID == account.AccountID && r.Probe != nil {
			if checked = true; !r.Probe.OK {
				err = &api.Error{Kind: api.Validation, Code: "channel-refused", Detail: logging.Redact(cmp.Or(r.Probe.Error, r.LastError))}
			}
		}
	}
	return checked, err
}

// AnswerPairing implements api.Channels.
func (s *Service) AnswerPairing(ctx context.Context, request api.ChannelPairing, approve bool) error {
	method := "channels.pairing.dismiss"
	if approve {
		method = "channels.pairing.approve"
	}
	return s.runtime.CallWriting(ctx, cause, method, accountCall{Channel: request.Channel, AccountID: request.AccountID, RequestID: request.RequestID}, nil)
}

// LogIn implements api.Channels.
func (s *Service) LogIn(ctx context.Context, account api.Sender, last *api.QRLogin) (api.QRLogin, error) {
	ctx, cancel := context.WithTimeout(ctx, qrWait+time.Minute)
	defer cancel()
	method, call := "web.login.start", accountCall{Channel: account.Channel, AccountID: account.AccountID, Force: true}
	if last != nil {
		method, call.Force, call.Session, call.TimeoutMs = "web.login.wait", false, last.Session, qrWait.Milliseconds()
	}
	var step struct {
		QRDataURL, Message, SessionKey string
		Connected                      bool
	}
	err := s.runtime.Ask(ctx, method, call, &step)
	return api.QRLogin{Code: decodeQR(step.QRDataURL), Message: step.Message, Connected: step.Connected, Session: cmp.Or(step.SessionKey, call.Session)}, err
}

func decodeQR(dataURL string) image.Image {
	_, encoded, _ := strings.Cut(dataURL, ",")
	size, err := png.DecodeConfig(base64.NewDecoder(base64.StdEncoding, strings.NewReader(encoded)))
	if err != nil || max(size.Width, size.Height) > maxQRSide {
		return nil
	}
	code, _ := png.Decode(base64.NewDecoder(base64.StdEncoding, strings.NewReader(encoded)))
	return code
}
