package gatewaytest

import (
	"context"
	"net"
	"sync"
	"syscall"
)

// DialContext is for gateway.Options.DialContext.
func (s *Server) DialContext(ctx context.Context, _, _ string) (net.Conn, error) {
	return s.network.dial(ctx)
}

// SetListening says whether new connections are taken, or refused as on a port with no listener.
func (s *Server) SetListening(listening bool) {
	s.network.change(func() { s.network.refusing = !listening })
}

// SetFrozen stops or resumes the server's reading, as SIGSTOP and SIGCONT do. Connections stay
// open, and what clients send meanwhile, pings included, is answered on resuming.
func (s *Server) SetFrozen(frozen bool) { s.network.change(func() { s.network.frozen = frozen }) }

// network is a net.Listener in memory. Unlike net.Pipe its connections buffer, as sockets do.
type network struct {
	accepted chan net.Conn
	closed   chan struct{}
	close    func()

	changed          *sync.Cond // guards the fields below and every stream
	refusing, frozen bool
}

func newNetwork() *network {
	n := &network{accepted: make(chan net.Conn), closed: make(chan struct{}), changed: sync.NewCond(&sync.Mutex{})}
	n.close = sync.OnceFunc(func() { close(n.closed) })
	return n
}

func (n *network) change(fn func()) {
	n.changed.L.Lock()
	defer n.changed.L.Unlock()
	fn()
	n.changed.Broadcast()
}

func (n *network) dial(ctx context.Context) (net.Conn, error) {
	refused := &net.OpError{Op: "dial", Net: "tcp", Err: syscall.ECONNREFUSED}
	var refusing bool
	if n.change(func() { refusing = n.refusing }); refusing {
		return nil, refused
	}
	client, clientSide := net.Pipe()
	server, serverSide := net.Pipe()
	go n.carry(clientSide, serverSide, true)
	go n.carry(serverSide, clientSide, false)
	select {
	case n.accepted <- server:
		return client, nil
	case <-n.closed:
	case <-ctx.Done():
	}
	client.Close()
	server.Close()
	return nil, refused
}

// carry moves bytes one way through a buffer, and closes to once from has ended.
func (n *network) carry(from, to net.Conn, freezes bool) {
	var buffered []byte
	var ended bool
	go func() {
		for chunk := make([]byte, 32<<10); !ended; {
			count, err := from.Read(chunk)
			n.change(func() { buffered, ended = append(buffered, chunk[:count]...), err != nil })
		}
	}()
	defer to.Close()
	for {
		n.changed.L.Lock()
		for freezes && n.frozen || len(buffered) == 0 && !ended {
			n.changed.Wait()
		}
		data := buffered
		buffered = nil
		n.changed.L.Unlock()
		if len(data) == 0 {
			return
		}
		if _, err := to.Write(data); err != nil {
			return
		}
	}
}

func (n *network) Accept() (net.Conn, error) {
	select {
	case conn := <-n.accepted:
		return conn, nil
	case <-n.closed:
		return nil, net.ErrClosed
	}
}

func (n *network) Close() error {
	n.close()
	return nil
}

func (n *network) Addr() net.Addr { return &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1), Port: 1} }
