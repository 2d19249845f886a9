// Package preview decodes files for the window. Each file is read in a child process of its own,
// so that a decoder which crashes, hangs or eats memory takes nothing else with it.
package preview

import (
	"context"
	"encoding/gob"
	"errors"
	"image"
	"os"
	"os/exec"
	"sync"
	"time"

	"clawx/gateway/proc"
	"clawx/host/api"
)

const (
	deadline = 30 * time.Second
	// pdfDeadline leaves room for compiling the PDF engine, which is done once.
	pdfDeadline = 2 * time.Minute
	// idleLife is how long a child waits for another request. The next one starts a new child.
	idleLife = 20 * time.Second
)

// Decoder starts the children.
type Decoder struct {
	// Command runs Serve.
	Command []string
	// CacheDir keeps the compiled PDF engine.
	CacheDir string
	// Deadline, if set, replaces the time that one request may take.
	Deadline time.Duration
}

// Decode reads a file. Its name is only a hint, and language picks the code page of legacy text.
func (d *Decoder) Decode(ctx context.Context, format api.Format, name, language string, data []byte) (*api.Preview, error) {
	if len(data) == 0 {
		return nil, refusal(api.CodePreviewEmpty)
	}
	p := &parts{decoder: d, file: file{Format: format, Name: name, Language: language, CacheDir: d.CacheDir, Data: data}}
	p.life, p.end = context.WithCancel(context.Background())
	answer, err := p.ask(ctx, request{})
	if err != nil {
		p.Close()
		return nil, err
	}
	if answer.Whole {
		p.Close()
	}
	answer.Preview.Format, answer.Preview.Parts = format, p
	return &answer.Preview, nil
}

func refusal(code api.Code) error { return &api.Error{Kind: api.Unsupported, Code: code} }

// parts is the app's end of an open file.
type parts struct {
	decoder *Decoder
	file    file
	life    context.Context
	end     context.CancelFunc

	mu    sync.Mutex // held for the whole of a request
	child *child
	idle  *time.Timer
}

type child struct {
	*proc.Child
	in, out *os.File
	send    *gob.Encoder
	receive *gob.Decoder
}

func (p *parts) Page(ctx context.Context, index int, pixels image.Point) (api.Page, error) {
	answer, err := p.ask(ctx, request{Want: wantPage, Index: index, Pixels: pixels})
	return answer.Page, err
}

func (p *parts) Rows(ctx context.Context, sheet, page int) (api.Rows, error) {
	answer, err := p.ask(ctx, request{Want: wantRows, Index: sheet, Page: page})
	return answer.Rows, err
}

func (p *parts) Close() {
	p.end()
	p.rest()
}

// rest stops the child, if there is one.
func (p *parts) rest() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.stop()
}

func (p *parts) stop() {
	if p.idle != nil {
		p.idle.Stop()
	}
	if c := p.child; c != nil {
		c.Kill()
		c.in.Close()
		c.out.Close()
		p.child = nil
	}
}

func (p *parts) start() error {
	stdin, in, err := os.Pipe()
	if err != nil {
		return err
	}
	defer stdin.Close()
	out, stdout, err := os.Pipe()
	if err != nil {
		return errors.Join(err, in.Close())
	}
	defer stdout.Close()
	cmd := exec.Command(p.decoder.Command[0], p.decoder.Command[1:]...)
	cmd.Stdin, cmd.Stdout = stdin, stdout
	cmd.Env = []string{"SYSTEMROOT=" + os.Getenv("SYSTEMROOT")} // no secrets
	process, err := proc.Start(cmd)
	if err != nil {
		return errors.Join(err, in.Close(), out.Close())
	}
	p.child = &child{process, in, out, gob.NewEncoder(in), gob.NewDecoder(out)}
	return nil
}

func (p *parts) timeAllowed() time.Duration {
	switch {
	case p.decoder.Deadline > 0:
		return p.decoder.Deadline
	case p.file.Format == api.FormatPDF:
		return pdfDeadline
	}
	return deadline
}

func (p *parts) ask(ctx context.Context, r request) (a answer, err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if err := errors.Join(ctx.Err(), p.life.Err()); err != nil {
		return a, api.AsError(err)
	}
	if p.child == nil {
		if err := p.start(); err != nil {
			return a, api.AsError(err)
		}
		r.File = &p.file
		p.idle = time.AfterFunc(idleLife, p.rest)
	}
	p.idle.Stop()
	ctx, cancel := context.WithTimeout(ctx, p.timeAllowed())
	defer cancel()
	defer context.AfterFunc(p.life, cancel)()
	c := p.child
	spare := context.AfterFunc(ctx, c.Kill)
	if err = c.send.Encode(r); err == nil {
		err = c.receive.Decode(&a)
	}
	if spare() && err == nil {
		if p.idle.Reset(idleLife); a.Refusal != "" {
			return answer{}, refusal(a.Refusal)
		}
		return a, nil
	}
	p.stop()
	switch {
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		err = refusal(api.CodePreviewSlow)
	case ctx.Err() != nil:
		err = api.AsError(ctx.Err())
	case c.ExitCode() == exitMemory:
		err = refusal(api.CodePreviewMemory)
	default:
		err = refusal(api.CodePreviewCorrupt)
	}
	return answer{}, err
}
