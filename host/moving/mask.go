package moving

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"slices"
	"strings"
)

// A mask blanks known secrets out of other data. It keeps their length, and so any format intact.
type mask struct {
	// secrets has the longest first, in case one contains another.
	secrets [][]byte
}

// add ignores a value so short and plain that it would also match ordinary words.
func (m *mask) add(secret string) {
	secret = strings.TrimSpace(strings.TrimPrefix(secret, "Bearer "))
	if mixed := strings.ContainsAny(secret, "0123456789") && strings.Trim(secret, "0123456789") != ""; len(secret) < 8 || len(secret) < 12 && !mixed {
		return
	}
	quoted, _ := json.Marshal(secret)
	for _, form := range [][]byte{[]byte(secret), quoted[1 : len(quoted)-1]} {
		if !slices.ContainsFunc(m.secrets, func(known []byte) bool { return bytes.Equal(known, form) }) {
			m.secrets = append(m.secrets, form)
		}
	}
	slices.SortFunc(m.secrets, func(a, b []byte) int { return cmp.Compare(len(b), len(a)) })
}

// apply works in place, and reports whether it found anything.
func (m *mask) apply(data []byte) (found bool) {
	for _, secret := range m.secrets {
		for rest := data; ; {
			at := bytes.Index(rest, secret)
			if at < 0 {
				break
			}
			copy(rest[at:], bytes.Repeat([]byte("*"), len(secret)))
			rest, found = rest[at+len(secret):], true
		}
	}
	return found
}

// A copier streams files through a mask, and counts the bytes.
type copier struct {
	mask   *mask
	count  func(bytes int64)
	buffer []byte
}

const chunk = 256 << 10

func (c *copier) copy(ctx context.Context, to io.Writer, from io.Reader) (masked bool, _ error) {
	// The end of each chunk waits for the next, since a secret may lie across the two.
	overlap, held := 0, 0
	if len(c.mask.secrets) > 0 {
		overlap = len(c.mask.secrets[0])
	}
	c.buffer = slices.Grow(c.buffer[:0], chunk+overlap)[:chunk+overlap]
	for ctx.Err() == nil {
		n, err := io.ReadFull(from, c.buffer[held:])
		last := errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF)
		if err != nil && !last {
			return masked, err
		}
		c.count(int64(n))
		data := c.buffer[:held+n]
		masked = c.mask.apply(data) || masked
		if held = overlap; last {
			held = 0
		}
		if _, err := to.Write(data[:len(data)-held]); err != nil || last {
			return masked, err
		}
		copy(c.buffer, data[len(data)-held:])
	}
	return masked, ctx.Err()
}
