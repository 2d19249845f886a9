package gateway

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
)

// Download fetches an address that the Gateway issued, such as an artifact's. The address carries
// its own ticket, so no token is sent, and one that leads to another host is refused.
func Download(ctx context.Context, opts Options, issued string) (io.ReadCloser, error) {
	origin, err := ParseURL(opts.URL)
	if err != nil {
		return nil, err
	}
	origin.Scheme = strings.Replace(origin.Scheme, "ws", "http", 1)
	address, err := origin.Parse(issued)
	if err != nil || address.Scheme != origin.Scheme || address.Host != origin.Host {
		return nil, errors.New("the file is not on the Gateway")
	}
	if base := strings.TrimSuffix(origin.Path, "/"); !strings.HasPrefix(address.Path, base+"/") {
		address.Path, address.RawPath = base+address.Path, base+address.EscapedPath() // behind a proxy's prefix
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address.String(), nil)
	if err != nil {
		return nil, err
	}
	request.Close = true
	response, err := opts.httpClient().Do(request)
	if failed, ok := errors.AsType[*url.Error](err); ok {
		return nil, failed.Err // without the ticket
	}
	if response.StatusCode != http.StatusOK {
		response.Body.Close()
		return nil, fmt.Errorf("the Gateway answered %s", response.Status)
	}
	return response.Body, nil
}
