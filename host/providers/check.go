package providers

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"io"
	"net"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"time"

	"clawx/config"
	"clawx/gateway/proxy"
	"clawx/host/api"
	"clawx/host/logging"
)

const (
	// checkTimeout leaves a local server time to load its model.
	checkTimeout = 90 * time.Second
	maxAnswer    = 8 << 20
	maxMessage   = 300
)

// client follows no redirect: chat would not, and the key must not travel to another address.
var client = &http.Client{
	Transport:     &http.Transport{Proxy: proxy.For, DisableKeepAlives: true, ForceAttemptHTTP2: true},
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

// send makes a request to the address that OpenClaw derives from the base URL for that path.
func (s server) send(ctx context.Context, method, path string, body io.Reader) (*http.Response, error) {
	base := strings.TrimRight(s.baseURL, "/")
	if s.protocol == api.AnthropicMessages {
		base = strings.TrimSuffix(base, "/v1") + "/v1"
	}
	request, err := http.NewRequestWithContext(ctx, method, base+path, body)
	if err != nil {
		return nil, &api.Error{Kind: api.Validation, Code: api.CodeBadURL, Field: api.FieldBaseURL, Err: err}
	}
	key := cmp.Or(s.key, config.NoKey)
	switch s.protocol {
	case api.AnthropicMessages:
		request.Header.Set("X-Api-Key", key)
		request.Header.Set("Anthropic-Version", "2023-06-01")
	case api.Gemini:
		request.Header.Set("X-Goog-Api-Key", key)
	default:
		request.Header.Set("Authorization", "Bearer "+key)
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("User-Agent", cmp.Or(s.userAgent, "ClawX"))
	response, err := client.Do(request)
	if err != nil {
		return nil, unreachable(err)
	}
	return response, nil
}

func unreachable(err error) error {
	failure := &api.Error{Kind: api.Unsupported, Code: api.CodeNoConnection, Detail: logging.Redact(err.Error()), Err: err}
	lookup, _ := errors.AsType[*net.DNSError](err)
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	if lookup != nil && lookup.IsNotFound || untrusted || errors.Is(err, http.ErrSchemeMismatch) {
		failure.Kind, failure.Code, failure.Field = api.Validation, api.CodeWrongAddress, api.FieldBaseURL
	}
	return failure
}

// guessingVersion runs try, and again with /v1 if a bare host was given and that was not enough.
func (s *server) guessingVersion(try func() error) error {
	err := try()
	if address, _ := url.Parse(s.baseURL); !api.HasCode(err, api.CodeWrongAddress) || address.Path != "" || s.protocol == api.AnthropicMessages {
		return err
	}
	s.baseURL += "/v1"
	return try()
}

type message struct {
	Role    string `json:"role"`
	Content string `json:"content"`
}

// completion is the least that each protocol accepts. It streams, as chat does.
type completion struct {
	Model               string          `json:"model,omitempty"`
	Stream              bool            `json:"stream,omitempty"`
	Contents            json.RawMessage `json:"contents,omitempty"`
	Messages            []message       `json:"messages,omitempty"`
	Input               []message       `json:"input,omitempty"`
	MaxTokens           int             `json:"max_tokens,omitempty"`
	MaxCompletionTokens int             `json:"max_completion_tokens,omitempty"`
	MaxOutputTokens     int             `json:"max_output_tokens,omitempty"`
}

// check asks the model for a few tokens. A rate limit is no failure, since it proves the key.
func (r *request) check(ctx context.Context) (rateLimited bool, err error) {
	if r.signedIn {
		return false, nil // the login was its check
	}
	ctx, cancel := context.WithTimeout(ctx, checkTimeout)
	defer cancel()
	const tokens = 16
	greeting := []message{{"user", "Say OK."}}
	path, body := "/chat/completions", completion{Model: r.model, Stream: true, Messages: greeting, MaxTokens: tokens}
	switch r.protocol {
	case api.AnthropicMessages:
		path = "/messages"
	case api.OpenAIResponses:
		path, body = "/responses", completion{Model: r.model, Stream: true, Input: greeting, MaxOutputTokens: tokens}
	case api.Gemini:
		path = "/models/" + url.PathEscape(r.model) + ":streamGenerateContent?alt=sse"
		body = completion{Contents: json.RawMessage(`[{"role":"user","parts":[{"text":"Say OK."}]}]`)}
	}
	err = r.guessingVersion(func() error {
		got, err := r.complete(ctx, path, body)
		if got.status == http.StatusBadRequest && strings.Contains(got.message, "max_completion_tokens") {
			body.MaxTokens, body.MaxCompletionTokens = 0, tokens
			got, err = r.complete(ctx, path, body)
		}
		if rateLimited = got.status == http.StatusTooManyRequests; err != nil || rateLimited {
			return err
		}
		return got.verdict()
	})
	// A refusal of the stand-in key still shows that the address is right.
	if r.hiddenKey && api.HasCode(err, api.CodeKeyRefused) {
		return false, nil
	}
	return rateLimited, err
}

// answer is what a provider said, as far as a verdict needs it.
type answer struct {
	status int
	// isAPI is true for JSON, and failed if that reports an error.
	isAPI, failed bool
	message       string
}

func (s server) complete(ctx context.Context, path string, body completion) (answer, error) {
	data, _ := json.Marshal(body)
	response, err := s.send(ctx, http.MethodPost, path, bytes.NewReader(data))
	if err != nil {
		return answer{}, err
	}
	defer response.Body.Close()
	// The first event of a stream is enough, and the rest may be slow to come.
	var payload []byte
	lines := bufio.NewScanner(io.LimitReader(response.Body, maxAnswer))
	lines.Buffer(nil, maxAnswer)
	for lines.Scan() {
		if event, ok := bytes.CutPrefix(lines.Bytes(), []byte("data:")); ok {
			payload = event
			break
		}
		payload = append(append(payload, lines.Bytes()...), '\n')
	}
	if err := lines.Err(); err != nil && len(payload) == 0 {
		return answer{}, unreachable(err)
	}
	return readAnswer(response, payload), nil
}

func readAnswer(response *http.Response, payload []byte) answer {
	var body struct {
		Error, Detail json.RawMessage
		Message, Msg  any
		Success       *bool
	}
	payload = bytes.Trim(payload, "\uFEFF \r\n[]") // Google wraps an error in a list
	got := answer{status: response.StatusCode, isAPI: json.Unmarshal(payload, &body) == nil}
	got.failed = len(body.Error) > 0 && string(body.Error) != "null" || body.Success != nil && !*body.Success
	var nested struct{ Message string }
	var plain, detail string
	_, _, _ = json.Unmarshal(body.Error, &nested), json.Unmarshal(body.Error, &plain), json.Unmarshal(body.Detail, &detail)
	top, _ := body.Message.(string)
	short, _ := body.Msg.(string)
	if got.message = cmp.Or(nested.Message, plain, top, short, detail); got.message == "" {
		got.message = strings.TrimSpace(response.Status + " " + response.Header.Get("Location"))
		if !bytes.HasPrefix(payload, []byte("<")) && len(payload) > 0 {
			got.message += ": " + string(payload)
		}
	}
	got.message = logging.Redact(got.message) // servers quote the key
	if runes := []rune(got.message); len(runes) > maxMessage {
		got.message = string(runes[:maxMessage]) + "…"
	}
	return got
}

// verdict goes by the status where that is clear, and by the server's words where it is not.
func (a answer) verdict() error {
	ok := a.status/100 == 2
	if ok && a.isAPI && !a.failed {
		return nil
	}
	says := func(pattern string) bool { return regexp.MustCompile(`(?i)` + pattern).MatchString(a.message) }
	failure := &api.Error{Kind: api.Validation, Detail: a.message}
	switch {
	case a.status == http.StatusUnauthorized || a.isAPI && says(`(invalid|incorrect|missing|valid).{0,12}(api.?key|token\b)|api.?key.{0,12}(invalid|not valid)|令牌|密钥`):
		failure.Code, failure.Field = api.CodeKeyRefused, api.FieldKey
	case a.isAPI && says(`model\b.*(not (be )?found|not exist|not available|not supported|unknown)|(unknown|invalid|no such|unsupported|access to|valid) model|^model: |模型.*(不存在|无可用)`):
		failure.Code, failure.Field = api.CodeUnknownModel, api.FieldModel
	case a.status == http.StatusForbidden && a.isAPI:
		failure.Code, failure.Field = api.CodeKeyRefused, api.FieldKey
	case a.status == http.StatusNotFound || a.status == http.StatusMethodNotAllowed || a.status/100 == 3 || ok && (!a.isAPI || says(`endpoint`)):
		failure.Code, failure.Field = api.CodeWrongAddress, api.FieldBaseURL
	default:
		failure.Kind, failure.Code = api.Unsupported, api.CodeCheckFailed
	}
	return failure
}
