package doc

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"hash/maphash"
	"image"
	_ "image/gif" // the formats that a picture may have
	_ "image/jpeg"
	_ "image/png"
	"net/url"
	"strings"

	"fyne.io/fyne/v2"
	"golang.org/x/image/draw"
	_ "golang.org/x/image/webp"

	"clawx/ui/i18n"
	"clawx/ui/loop"
	"clawx/ui/text"
	"clawx/ui/theme"
)

const (
	maxPixels      = 40_000_000
	maxImageHeight = 420
)

var (
	errNotImage = errors.New("not an image")
	errTooLarge = errors.New("too many pixels")
)

// picture is an image that is being loaded, or has been.
type picture struct {
	size   fyne.Size // of the original
	pixels *image.RGBA
	err    error
}

func (p *picture) loading() bool { return p.pixels == nil && p.err == nil }

func measure(data []byte) (fyne.Size, error) {
	config, _, err := image.DecodeConfig(bytes.NewReader(data))
	switch {
	case err != nil || config.Width <= 0 || config.Height <= 0:
		return fyne.Size{}, errNotImage
	case config.Width > maxPixels/config.Height:
		return fyne.Size{}, errTooLarge
	}
	return fyne.NewSize(float32(config.Width), float32(config.Height)), nil
}

// fitted returns size scaled down to lie within room.
func fitted(size, room fyne.Size) fyne.Size {
	scale := min(1, room.Width/size.Width, room.Height/size.Height)
	return fyne.NewSize(max(1, float32(int(size.Width*scale))), max(1, float32(int(size.Height*scale))))
}

// decode keeps twice the pixels that a height needs, which is sharp on any screen.
func decode(data []byte, height float32) (picture, error) {
	size, err := measure(data)
	if err != nil {
		return picture{}, err
	}
	source, _, err := image.Decode(bytes.NewReader(data))
	if err != nil {
		return picture{}, errNotImage
	}
	kept := fitted(size, fyne.NewSize(2*maxColumn, 2*height))
	pixels := image.NewRGBA(image.Rect(0, 0, int(kept.Width), int(kept.Height)))
	draw.BiLinear.Scale(pixels, pixels.Rect, source, source.Bounds(), draw.Src, nil)
	return picture{size: size, pixels: pixels}, nil
}

func (v *View) loadPicture(key any, height float32, read func(context.Context) ([]byte, error)) *picture {
	p := &picture{}
	v.pictures.Put(key, p, 1<<10)
	loop.Go(func(ctx context.Context) (picture, error) {
		data, err := read(ctx)
		if err != nil {
			return picture{}, err
		}
		return decode(data, height)
	}, func(loaded picture, err error) {
		if *p, p.err = loaded, err; err == nil {
			v.pictures.Put(key, p, len(p.pixels.Pix))
		}
		v.Refresh()
	})
	return p
}

// ImageSize returns the size at which Image shows encoded data within room, if it is an image.
func ImageSize(data []byte, room fyne.Size) (size fyne.Size, ok bool) {
	size, err := measure(data)
	return fitted(size, room), err == nil
}

// Image adds an encoded image, which is decoded in the background.
func (b *Builder) Image(data []byte, r text.Rect) {
	if !b.forScreen {
		return
	}
	key := imageKey{maphash.Bytes(contentSeed, data), r.H}
	p, ok := b.view.pictures.Get(key)
	if !ok {
		p = b.view.loadPicture(key, r.H, func(context.Context) ([]byte, error) { return data, nil })
	}
	b.picture(p, r)
}

type imageKey struct {
	hash   uint64
	height float32
}

func (b *Builder) picture(p *picture, r text.Rect) {
	const radius = 12
	b.add(part{paint: func(s *text.Surface, origin fyne.Position) {
		colors := theme.Colors()
		look := text.Box{Border: colors.Hairline, Radius: radius}
		if p.pixels != nil {
			s.Picture(p.pixels, r.Add(origin), radius)
		} else {
			look.Fill = colors.Wash
		}
		if s.Box(r.Add(origin), look); p.err != nil {
			s.Icon("triangle-alert", 16, r.Add(origin), colors.Muted)
		}
	}})
}

// buildImage builds a Markdown image. Fetching it tells its host that the reply was read, and the
// address may carry anything, so that waits for a click.
func buildImage(b *Builder, r *blockRow) {
	address, v := r.block.Text, b.view
	chip := Chip{Icon: "image", Name: cmp.Or(r.block.Plain(), i18n.T("doc.image"))}
	if !IsWeb(address) {
		chip.Note, _, _ = strings.Cut(address, ",") // without the content of a data: address
		b.Chip(chip)
		return
	}
	p, _ := v.pictures.Get(address)
	loading := p != nil && p.loading()
	b.layout.stale = func() bool {
		now, _ := v.pictures.Get(address)
		return now != p || loading && !p.loading()
	}
	if p != nil && p.pixels != nil {
		size := fitted(p.size, fyne.NewSize(b.Width(), maxImageHeight))
		b.picture(p, text.Rect{X: b.Left, W: size.Width, H: size.Height})
		b.Y = size.Height
		return
	}
	u, _ := url.Parse(address)
	chip.Note = i18n.T("doc.loadImageFrom", u.Host)
	chip.Control = &Control{Label: i18n.T("doc.loadImage"), Hint: address, OnTap: func() {
		v.Hold()
		v.loadPicture(address, maxImageHeight, func(ctx context.Context) ([]byte, error) { return v.callbacks.FetchImage(ctx, address) })
	}}
	switch {
	case loading:
		chip.Note, chip.Control = i18n.T("doc.loadingImage"), nil
	case p == nil:
	case errors.Is(p.err, errNotImage):
		chip.Note = i18n.T("doc.imageUnreadable")
	case errors.Is(p.err, errTooLarge):
		chip.Note = i18n.T("doc.imageTooLarge")
	default:
		chip.Note = i18n.T("doc.imageFailed", p.err)
	}
	b.Chip(chip)
}
