// Package selection reads and offers binary data on the X11 clipboard, where GLFW knows only text.
// Large data goes in increments, as the ICCCM lays down.
package selection

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"
)

const (
	maxBytes = 100 << 20
	// increment fits in the smallest request that a server must take.
	increment = 128 << 10
)

func init() { xgb.Logger.SetOutput(io.Discard) } // it reports what is no fault, such as a missing .Xauthority

// client is a connection with a hidden window, and the atoms that a transfer needs.
type client struct {
	*xgb.Conn
	window                           xproto.Window
	clipboard, targets, incr, format xproto.Atom
}

func connect(format string) (c client, err error) {
	if c.Conn, err = xgb.NewConn(); err != nil {
		return c, err
	}
	c.window, err = xproto.NewWindowId(c.Conn)
	if err == nil {
		err = xproto.CreateWindowChecked(c.Conn, 0, c.window, xproto.Setup(c.Conn).DefaultScreen(c.Conn).Root, 0, 0, 1, 1, 0,
			xproto.WindowClassInputOnly, 0, xproto.CwEventMask, []uint32{xproto.EventMaskPropertyChange}).Check()
	}
	for name, atom := range map[string]*xproto.Atom{"CLIPBOARD": &c.clipboard, "TARGETS": &c.targets, "INCR": &c.incr, format: &c.format} {
		reply, failure := xproto.InternAtom(c.Conn, false, uint16(len(name)), name).Reply()
		if err = errors.Join(err, failure); failure == nil {
			*atom = reply.Atom
		}
	}
	if err != nil {
		c.Close()
	}
	return c, err
}

// Read returns the clipboard in a format, or nothing if it is not offered in that one.
func Read(ctx context.Context, format string) ([]byte, error) {
	c, err := connect(format)
	if err != nil {
		return nil, err
	}
	defer c.Close()
	defer context.AfterFunc(ctx, c.Close)()
	// Some owners answer with what they have, whatever is asked for.
	offered, err := c.convert(c.targets)
	if err != nil || !slices.ContainsFunc(slices.Collect(slices.Chunk(offered, 4)), func(atom []byte) bool {
		return len(atom) == 4 && xproto.Atom(xgb.Get32(atom)) == c.format
	}) {
		return nil, err
	}
	return c.convert(c.format)
}

func (c client) convert(target xproto.Atom) (data []byte, err error) {
	xproto.ConvertSelection(c.Conn, c.window, c.clipboard, target, target, xproto.TimeCurrentTime)
	for incremental := false; ; {
		switch event, _ := c.WaitForEvent(); e := event.(type) {
		case nil:
			return nil, errors.New("the clipboard's owner did not answer")
		case xproto.SelectionNotifyEvent:
			if e.Property == xproto.AtomNone {
				return nil, nil
			}
		case xproto.PropertyNotifyEvent:
			if !incremental || e.Atom != target || e.State != xproto.PropertyNewValue {
				continue
			}
		default:
			continue
		}
		piece, err := xproto.GetProperty(c.Conn, true, c.window, target, xproto.GetPropertyTypeAny, 0, maxBytes/4).Reply()
		switch {
		case err != nil:
			return nil, err
		case piece.Type == c.incr:
			incremental = true
		case piece.BytesAfter > 0 || len(data)+len(piece.Value) > maxBytes:
			return nil, fmt.Errorf("it holds over %d MB", maxBytes>>20)
		case !incremental || len(piece.Value) == 0:
			return append(data, piece.Value...), nil
		default:
			data = append(data, piece.Value...)
		}
	}
}

// Offer puts data on the clipboard, and serves it until something else takes its place.
func Offer(format string, data []byte) error {
	c, err := connect(format)
	if err != nil {
		return err
	}
	if err := xproto.SetSelectionOwnerChecked(c.Conn, c.window, c.clipboard, xproto.TimeCurrentTime).Check(); err != nil {
		c.Close()
		return err
	}
	go c.serve(data)
	return nil
}

// transfer is where increments go.
type transfer struct {
	window   xproto.Window
	property xproto.Atom
}

func (c client) put(to transfer, kind xproto.Atom, bits byte, data []byte) {
	xproto.ChangeProperty(c.Conn, xproto.PropModeReplace, to.window, to.property, kind, bits, uint32(len(data)*8/int(bits)), data)
}

func words(values ...uint32) []byte {
	data := make([]byte, 4*len(values))
	for i, value := range values {
		xgb.Put32(data[4*i:], value)
	}
	return data
}

func (c client) serve(data []byte) {
	defer c.Close()
	unsent := map[transfer][]byte{}
	for {
		switch event, err := c.WaitForEvent(); e := event.(type) {
		case nil:
			if err == nil { // the connection is closed; an error is about a requestor that has gone
				return
			}
		case xproto.SelectionClearEvent:
			return
		case xproto.SelectionRequestEvent:
			to := transfer{e.Requestor, e.Property}
			switch {
			case e.Target == c.targets:
				c.put(to, xproto.AtomAtom, 32, words(uint32(c.targets), uint32(c.format)))
			case e.Target != c.format:
				to.property = xproto.AtomNone
			case len(data) <= increment:
				c.put(to, c.format, 8, data)
			default:
				unsent[to] = data
				xproto.ChangeWindowAttributes(c.Conn, to.window, xproto.CwEventMask, []uint32{xproto.EventMaskPropertyChange})
				c.put(to, c.incr, 32, words(uint32(len(data))))
			}
			answer := xproto.SelectionNotifyEvent{Time: e.Time, Requestor: e.Requestor, Selection: e.Selection, Target: e.Target, Property: to.property}
			xproto.SendEvent(c.Conn, false, e.Requestor, 0, string(answer.Bytes()))
		case xproto.PropertyNotifyEvent:
			to := transfer{e.Window, e.Atom}
			if rest, ok := unsent[to]; ok && e.State == xproto.PropertyDelete {
				n := min(len(rest), increment)
				c.put(to, c.format, 8, rest[:n])
				if unsent[to] = rest[n:]; n == 0 {
					delete(unsent, to)
				}
			}
		}
	}
}
