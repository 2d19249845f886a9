package gateway

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
)

// Media downloads a file that a session's transcript refers to, if it has at most limit bytes.
func (c *Conn) Media(ctx context.Context, sessionKey, source string, limit int64) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, CallTimeout)
	defer cancel()
	address, err := ParseURL(c.opts.URL)
	if err != nil {
		return nil, err
	}
	address = address.JoinPath("__openclaw__", "assistant-media")
	address.Scheme = strings.Replace(address.Scheme, "ws", "http", 1)
	address.RawQuery = url.Values{"source": {source}, "sessionKey": {sessionKey}}.Encode()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address.String(), nil)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Authorization", "Bearer "+strings.TrimSpace(c.opts.Token))
	request.Close = true
	response, err := c.opts.httpClient().Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("fetching %s: %s", source, response.Status)
	}
	return io.ReadAll(http.MaxBytesReader(nil, response.Body, limit))
}
