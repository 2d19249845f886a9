package preview

import (
	"cmp"
	"encoding/gob"
	"errors"
	"image"
	"io"
	"math"
	"os"
	"runtime/debug"
	"runtime/metrics"
	"slices"
	"time"

	"clawx/host/api"
	"clawx/host/preview/decoded"
	"clawx/host/preview/pdf"
	"clawx/host/preview/picture"
	"clawx/host/preview/sheet"
	"clawx/host/preview/slides"
	"clawx/host/preview/web"
	"clawx/host/preview/word"
)

const (
	maxMemory  = 1 << 30
	exitMemory = 77
	// maxWeight is the most that one answer may make the app hold.
	maxWeight = 96 << 20
	// A page stays within what any graphics card takes as one texture.
	maxSide, maxArea = 8192, 4096 * 4096
)

type file struct {
	Format                   api.Format
	Name, Language, CacheDir string
	Data                     []byte
}

type want int

const (
	wantPreview want = iota
	wantPage
	wantRows
)

// request carries the File if it is a child's first.
type request struct {
	File        *file
	Want        want
	Index, Page int
	Pixels      image.Point
}

type answer struct {
	Refusal api.Code
	Preview api.Preview
	// Whole says that the preview has no parts to ask for.
	Whole bool
	Page  api.Page
	Rows  api.Rows
}

// Serve is the child's main function. It answers requests about one file until in ends.
func Serve(in io.Reader, out io.Writer) error {
	go capMemory()
	receive, send := gob.NewDecoder(in), gob.NewEncoder(out)
	var document *decoded.Document
	var opening error
	for {
		var r request
		if err := receive.Decode(&r); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if r.File != nil {
			document, opening = open(r.File)
		}
		a, err := answer{}, opening
		if err == nil {
			a, err = reply(document, r)
		}
		if err != nil {
			code, _ := errors.AsType[decoded.Refusal](err)
			a = answer{Refusal: cmp.Or(api.Code(code), api.CodePreviewCorrupt)}
		}
		if err := send.Encode(a); err != nil {
			return err
		}
	}
}

// capMemory ends the process once it holds too much. Unlike a limit of the system's, that works
// everywhere, and it counts the PDF engine too, whose memory is a Go slice.
func capMemory() {
	debug.SetGCPercent(300)
	debug.SetMemoryLimit(maxMemory * 7 / 8)
	debug.SetMaxStack(64 << 20)
	samples := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
	for range time.Tick(25 * time.Millisecond) {
		if metrics.Read(samples); samples[0].Value.Uint64()-samples[1].Value.Uint64() > maxMemory {
			os.Exit(exitMemory)
		}
	}
}

func reply(document *decoded.Document, r request) (a answer, err error) {
	switch r.Want {
	case wantPreview:
		a.Preview, a.Whole = document.Preview, document.Page == nil && document.Rows == nil
	case wantPage:
		x, y := float64(max(1, r.Pixels.X)), float64(max(1, r.Pixels.Y))
		scale := min(1, maxSide/max(x, y), math.Sqrt(maxArea/(x*y)))
		a.Page, err = document.Page(r.Index, image.Pt(max(1, int(x*scale)), max(1, int(y*scale))))
	case wantRows:
		a.Rows, err = document.Rows(r.Index, r.Page)
	}
	cost := weight(a.Preview.Blocks)
	for _, frame := range a.Page.Frames {
		cost += 16 * weight(frame.Blocks) // these are all laid out at once
	}
	if cost > maxWeight {
		err = decoded.Refusal(api.CodePreviewMemory)
	}
	return a, err
}

// weight is roughly the bytes that blocks would take in the app.
func weight(blocks []api.Block) (bytes int) {
	const perBlock, perRun, longestParagraph = 400, 48, 2 << 20
	for _, b := range blocks {
		length := 0
		for _, run := range b.Runs {
			length += len(run.Text)
		}
		if bytes += perBlock + perRun*len(b.Runs) + length + weight(b.Blocks); length > longestParagraph {
			bytes += maxWeight
		}
		for _, cell := range slices.Concat(b.Rows...) {
			bytes += weight([]api.Block{cell.Block})
		}
	}
	return bytes
}

func open(f *file) (*decoded.Document, error) {
	switch f.Format {
	case api.FormatImage:
		return picture.Open(f.Data)
	case api.FormatPDF:
		return pdf.Open(f.Data, f.CacheDir)
	case api.FormatWord:
		return word.Open(f.Data)
	case api.FormatSlides:
		return slides.Open(f.Data)
	case api.FormatSheet:
		return sheet.Open(f.Data)
	}
	text, encoding, err := decodeText(f)
	if err != nil {
		return nil, err
	}
	document := &decoded.Document{}
	switch f.Format {
	case api.FormatCSV:
		document = sheet.Delimited(text, api.Extension(f.Name) == "tsv")
	case api.FormatHTML:
		document = web.Read(text)
	}
	document.Text, document.Encoding = text, encoding
	return document, nil
}
