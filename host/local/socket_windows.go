package local

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"os"
	"sync"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

const pipeBuffer = 64 << 10

var errForeignPipe = errors.New("the pipe is another user's")

// openSocket makes a named pipe that only this user can reach, and returns its address.
func (i *Instance) openSocket() (address string, err error) {
	user, err := windows.GetCurrentProcessToken().GetTokenUser()
	if err != nil {
		return "", err
	}
	listener, err := listenPipe(fmt.Sprintf("O:%[1]sD:P(A;;GA;;;%[1]s)", user.User.Sid))
	if err != nil {
		return "", err
	}
	i.listener = listener
	return listener.name, nil
}

// pipeListener always has one instance of its pipe free for the next caller.
type pipeListener struct {
	name     string
	security windows.SecurityAttributes
	// closing is the event that ends a wait in Accept, which holds mu.
	closing windows.Handle
	once    sync.Once
	mu      sync.Mutex
	free    windows.Handle
	// waiting is a field so that it does not move while the system writes to it.
	waiting windows.Overlapped
}

func listenPipe(sddl string) (l *pipeListener, err error) {
	l = &pipeListener{name: `\\.\pipe\clawx-` + rand.Text()}
	l.security.Length = uint32(unsafe.Sizeof(l.security))
	if l.security.SecurityDescriptor, err = windows.SecurityDescriptorFromString(sddl); err != nil {
		return nil, err
	}
	if l.closing, err = windows.CreateEvent(nil, 1, 0, nil); err != nil {
		return nil, err
	}
	if l.waiting.HEvent, err = windows.CreateEvent(nil, 1, 0, nil); err != nil {
		return nil, err
	}
	l.free, err = l.newInstance(windows.FILE_FLAG_FIRST_PIPE_INSTANCE)
	return l, err
}

func (l *pipeListener) newInstance(flags uint32) (windows.Handle, error) {
	return windows.CreateNamedPipe(windows.StringToUTF16Ptr(l.name), flags|windows.PIPE_ACCESS_DUPLEX|windows.FILE_FLAG_OVERLAPPED,
		windows.PIPE_REJECT_REMOTE_CLIENTS, windows.PIPE_UNLIMITED_INSTANCES, pipeBuffer, pipeBuffer, 0, &l.security)
}

func (l *pipeListener) Accept() (net.Conn, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.free == 0 {
		return nil, net.ErrClosed
	}
	// Any other answer means that a caller has come, and perhaps gone, which reading will show.
	if errors.Is(windows.ConnectNamedPipe(l.free, &l.waiting), windows.ERROR_IO_PENDING) {
		if first, _ := windows.WaitForMultipleObjects([]windows.Handle{l.waiting.HEvent, l.closing}, false, windows.INFINITE); first != 0 {
			_ = windows.CancelIoEx(l.free, &l.waiting)
			_ = windows.GetOverlappedResult(l.free, &l.waiting, new(uint32), true)
			return nil, net.ErrClosed
		}
	}
	next, err := l.newInstance(0)
	if err != nil {
		return nil, err
	}
	conn := pipeConn{os.NewFile(uintptr(l.free), l.name)}
	l.free = next
	return conn, nil
}

func (l *pipeListener) Close() (err error) {
	l.once.Do(func() {
		err = windows.SetEvent(l.closing)
		l.mu.Lock()
		defer l.mu.Unlock()
		err = errors.Join(err, windows.Close(l.free), windows.Close(l.closing), windows.Close(l.waiting.HEvent))
		l.free = 0
	})
	return err
}

func (l *pipeListener) Addr() net.Addr { return &net.UnixAddr{Net: "pipe", Name: l.name} }

type pipeConn struct{ *os.File }

func (c pipeConn) LocalAddr() net.Addr { return &net.UnixAddr{Net: "pipe", Name: c.Name()} }

func (c pipeConn) RemoteAddr() net.Addr { return c.LocalAddr() }

// dial checks the pipe's owner, since any user can take the name that a crashed app left behind.
func dial(ctx context.Context, address string) (net.Conn, error) {
	name, err := windows.UTF16PtrFromString(address)
	if err != nil {
		return nil, err
	}
	for deadline := time.Now().Add(callTimeout); ; time.Sleep(pollInterval) {
		pipe, err := windows.CreateFile(name, windows.GENERIC_READ|windows.GENERIC_WRITE, 0, nil, windows.OPEN_EXISTING,
			windows.FILE_FLAG_OVERLAPPED|windows.SECURITY_SQOS_PRESENT|windows.SECURITY_ANONYMOUS, 0)
		switch {
		case errors.Is(err, windows.ERROR_PIPE_BUSY) && ctx.Err() == nil && time.Now().Before(deadline):
		case err != nil:
			return nil, err
		case !isOurs(pipe):
			return nil, errors.Join(errForeignPipe, windows.Close(pipe))
		default:
			return pipeConn{os.NewFile(uintptr(pipe), address)}, nil
		}
	}
}

func isOurs(pipe windows.Handle) bool {
	security, err := windows.GetSecurityInfo(pipe, windows.SE_KERNEL_OBJECT, windows.OWNER_SECURITY_INFORMATION)
	if kind, _ := windows.GetFileType(pipe); err != nil || kind != windows.FILE_TYPE_PIPE {
		return false
	}
	owner, _, ownerErr := security.Owner()
	user, userErr := windows.GetCurrentProcessToken().GetTokenUser()
	return ownerErr == nil && userErr == nil && owner != nil && owner.Equals(user.User.Sid)
}
