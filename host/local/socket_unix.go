//go:build unix

package local

import (
	"context"
	"net"
	"os"
	"path/filepath"
)

const (
	socketName = "clawx.sock"
	// maxSocketPath is below the limit of every system; macOS has the lowest, 104.
	maxSocketPath = 100
)

// openSocket makes a socket that only this user can reach, and returns its address.
func (i *Instance) openSocket() (path string, err error) {
	path = filepath.Join(i.home, socketName)
	if len(path) > maxSocketPath {
		if i.tempDir, err = os.MkdirTemp("", "clawx"); err != nil {
			return "", err
		}
		path = filepath.Join(i.tempDir, socketName)
	}
	_ = os.Remove(path) // left by a crash
	i.listener, err = net.Listen("unix", path)
	if err != nil {
		return "", err
	}
	return path, os.Chmod(path, 0o600)
}

func dial(ctx context.Context, address string) (net.Conn, error) {
	return new(net.Dialer).DialContext(ctx, "unix", address)
}
