// Package logging writes the app's log: one rotated file, with secrets taken out.
package logging

import (
	"io"
	"path/filepath"

	"github.com/hashicorp/go-hclog"
	"gopkg.in/natefinch/lumberjack.v2"
)

// Dir returns the folder of a profile's logs, the Gateway's included.
func Dir(home string) string { return filepath.Join(home, "logs") }

// Open returns a logger on clawx.log in the profile's log folder. The file is made, for its owner
// only, at the first write. It rotates at 5 MB, and three older files are kept.
func Open(home string) (hclog.Logger, io.Closer) {
	file := &lumberjack.Logger{Filename: filepath.Join(Dir(home), "clawx.log"), MaxSize: 5, MaxBackups: 3}
	return New(file), file
}

// New returns a logger that writes redacted entries to w.
func New(w io.Writer) hclog.Logger {
	return hclog.New(&hclog.LoggerOptions{Level: hclog.Info, Output: redacting{w}})
}

// redacting relies on hclog writing each entry whole.
type redacting struct{ w io.Writer }

func (r redacting) Write(entry []byte) (int, error) {
	_, err := io.WriteString(r.w, Redact(string(entry)))
	return len(entry), err
}
