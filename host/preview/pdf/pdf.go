// Package pdf draws pages with PDFium, which runs as WebAssembly and sees no file.
package pdf

import (
	"bytes"
	"context"
	"errors"
	"image"
	"io"
	"os"
	"runtime"
	"slices"
	"time"

	"github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/enums"
	pdfiumerrors "github.com/klippa-app/go-pdfium/errors"
	"github.com/klippa-app/go-pdfium/requests"
	"github.com/klippa-app/go-pdfium/responses"
	"github.com/klippa-app/go-pdfium/webassembly"
	"github.com/tetratelabs/wazero"
	wasm "github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"

	"clawx/host/api"
	"clawx/host/preview/decoded"
)

// Open reads a PDF. Compiling the engine takes seconds, so the result is kept in cacheDir.
func Open(data []byte, cacheDir string) (*decoded.Document, error) {
	if !looksWhole(data) {
		return nil, errors.New("not a PDF")
	}
	// The interpreter is too slow to draw with, but says at once that a file will not open.
	if compiled, _ := os.ReadDir(cacheDir); len(compiled) == 0 {
		engine, _, err := load(data, wazero.NewRuntimeConfigInterpreter())
		if err != nil {
			return nil, err
		}
		engine.Close()
	}
	config := wazero.NewRuntimeConfig()
	if cacheDir != "" {
		if cache, err := wazero.NewCompilationCacheWithDir(cacheDir); err == nil {
			config = config.WithCompilationCache(cache)
		}
	}
	engine, opened, err := load(data, config)
	if err != nil {
		return nil, err
	}
	count, err := engine.FPDF_GetPageCount(&requests.FPDF_GetPageCount{Document: opened.Document})
	if err != nil || count.PageCount == 0 {
		return nil, errors.Join(err, errors.New("no pages"))
	}
	document := &decoded.Document{}
	for i := range count.PageCount {
		size := api.Size{W: 794, H: 1123} // one bad page hides no other
		if got, err := engine.FPDF_GetPageSizeByIndex(&requests.FPDF_GetPageSizeByIndex{Document: opened.Document, Index: i}); err == nil {
			size = api.Size{W: max(1, float32(got.Width)*4/3), H: max(1, float32(got.Height)*4/3)}
		}
		document.Pages = append(document.Pages, size)
	}
	document.Page = func(index int, pixels image.Point) (api.Page, error) {
		page := requests.Page{ByIndex: &requests.PageByIndex{Document: opened.Document, Index: index}}
		drawn, err := engine.RenderPageInPixels(&requests.RenderPageInPixels{
			Page: page, Width: pixels.X, Height: pixels.Y, RenderFlags: enums.FPDF_RENDER_FLAG_ANNOT,
		})
		if err != nil {
			return api.Page{}, err
		}
		defer drawn.Cleanup()
		picture := *drawn.Result.RenderedImage.(*image.RGBA)
		picture.Pix = slices.Clone(picture.Pix)
		return api.Page{Pixels: &picture, Size: document.Pages[index], Frames: missingText(engine, page, document.Pages[index])}, nil
	}
	return document, nil
}

// load starts the engine and opens the document in it.
func load(data []byte, config wazero.RuntimeConfig) (pdfium.Pdfium, *responses.OpenDocument, error) {
	pool, err := webassembly.Init(webassembly.Config{
		Context:  experimental.WithCompilationWorkers(context.Background(), min(4, runtime.NumCPU())),
		MaxTotal: 1, MaxIdle: 1, Stdout: io.Discard, Stderr: io.Discard,
		RuntimeConfig: config.WithCoreFeatures(wasm.CoreFeaturesV2 | experimental.CoreFeaturesExceptionHandling),
		FSConfig:      wazero.NewFSConfig(), // without it, the whole disk is mounted
	})
	if err != nil {
		return nil, nil, err
	}
	engine, err := pool.GetInstance(time.Minute)
	if err != nil {
		return nil, nil, err
	}
	opened, err := engine.OpenDocument(&requests.OpenDocument{File: &data})
	if errors.Is(err, pdfiumerrors.ErrPassword) || errors.Is(err, pdfiumerrors.ErrSecurity) {
		err = decoded.Refusal(api.CodePreviewEncrypted)
	}
	return engine, opened, err
}

// looksWhole spares a file that has no header, or was cut short, the wait for the engine.
func looksWhole(data []byte) bool {
	return bytes.Contains(data[:min(len(data), 1024)], []byte("%PDF-")) && (bytes.Contains(data, []byte("trailer")) || bytes.Contains(data, []byte("startxref")))
}
