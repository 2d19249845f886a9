package supervisor

import (
	"context"
	"encoding/json"
	"io"
	"net"
	"net/http"
	"strconv"
	"time"
)

const portTimeout = 2 * time.Second

// Port is where the Gateway is to listen.
type Port struct {
	Number int
	// MovedFrom is the port that was wanted, if another program has it.
	MovedFrom int
	// HeldByGateway says that this other program is an OpenClaw Gateway.
	HeldByGateway bool
}

// URL returns the address of a Gateway on a port of this computer.
func URL(port int) string { return "ws://" + address(port) }

func address(port int) string { return "127.0.0.1:" + strconv.Itoa(port) }

// ChoosePort returns wanted if it is free, else last if that is, else any free port. Whatever
// holds wanted gets one request that carries no credentials, and is otherwise left alone.
func ChoosePort(ctx context.Context, wanted, last int) (Port, error) {
	if portIsFree(wanted) {
		return Port{Number: wanted}, nil
	}
	port := Port{Number: last, MovedFrom: wanted, HeldByGateway: isGateway(ctx, wanted)}
	if last != 0 && portIsFree(last) {
		return port, nil
	}
	listener, err := net.Listen("tcp", address(0))
	if err != nil {
		return Port{}, err
	}
	port.Number = listener.Addr().(*net.TCPAddr).Port
	return port, listener.Close()
}

// portIsFree also dials, since macOS and Windows let a loopback listener shadow a wildcard one.
func portIsFree(port int) bool {
	if conn, err := net.DialTimeout("tcp", address(port), 300*time.Millisecond); err == nil {
		conn.Close()
		return false
	}
	listener, err := net.Listen("tcp", address(port))
	return err == nil && listener.Close() == nil
}

func isGateway(ctx context.Context, port int) bool {
	ctx, cancel := context.WithTimeout(ctx, portTimeout)
	defer cancel()
	request, _ := http.NewRequestWithContext(ctx, http.MethodGet, "http://"+address(port)+"/startupz", nil)
	// A bare transport uses no proxy and follows no redirect.
	response, err := (&http.Transport{DisableKeepAlives: true}).RoundTrip(request)
	if err != nil {
		return false
	}
	defer response.Body.Close()
	var answer struct {
		OK     *bool
		Status string
	}
	err = json.NewDecoder(io.LimitReader(response.Body, 4096)).Decode(&answer)
	return err == nil && answer.OK != nil && (answer.Status == "started" || answer.Status == "starting")
}
