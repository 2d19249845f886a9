package api

import (
	"path"
	"slices"
	"strings"
)

// Format is how a file is previewed.
type Format int

// The formats.
const (
	FormatNone Format = iota
	FormatText
	FormatMarkdown
	FormatCSV
	FormatHTML
	FormatImage
	FormatPDF
	FormatSheet
	FormatWord
	FormatSlides
)

// Limit returns the size in bytes of the largest file that is previewed.
func (f Format) Limit() int64 {
	switch f {
	case FormatText, FormatMarkdown, FormatCSV, FormatHTML:
		return 2 << 20
	case FormatWord, FormatSlides:
		return 20 << 20
	}
	return 50 << 20
}

var extensions = [...]string{
	FormatNone: `doc ppt zip gz tgz bz2 xz zst 7z rar tar jar dmg iso exe dll so bin mp3 wav flac ogg opus m4a aac
		mp4 mov mkv webm avi m4v avif tif tiff heic odt ods odp rtf epub db sqlite`,
	FormatText: `txt text log json jsonl ndjson json5 jsonc ipynb yaml yml toml ini cfg conf env properties xml plist lock
		js mjs cjs jsx ts mts cts tsx vue svelte astro css scss sass less py pyi rb php pl lua r jl go mod sum rs zig c h cc cpp
		cxx hpp m mm cs fs java kt kts scala groovy gradle swift dart ex exs erl hs ml clj sh bash zsh fish ps1 bat cmd sql
		graphql proto tf nix cmake mk diff patch tex bib rst adoc org srt vtt ics eml mmd gitignore gitattributes
		dockerignore editorconfig npmrc`,
	FormatMarkdown: "md markdown mdx",
	FormatCSV:      "csv tsv",
	FormatHTML:     "html htm",
	FormatImage:    "png jpg jpeg gif webp bmp svg ico",
	FormatPDF:      "pdf",
	FormatSheet:    "xlsx xls",
	FormatWord:     "docx",
	FormatSlides:   "pptx",
}

var mediaTypes = map[string]Format{
	"text/markdown": FormatMarkdown, "text/csv": FormatCSV, "text/html": FormatHTML, "application/json": FormatText,
	"application/xml": FormatText, "application/pdf": FormatPDF, "application/vnd.ms-excel": FormatSheet,
	"application/vnd.openxmlformats-officedocument.spreadsheetml.sheet": FormatSheet,
	"image/png": FormatImage, "image/jpeg": FormatImage, "image/gif": FormatImage, "image/webp": FormatImage,
	"image/bmp": FormatImage, "image/svg+xml": FormatImage, "image/x-icon": FormatImage,
}

// Extension returns what follows the last dot of a name, in lower case.
func Extension(name string) string { return strings.ToLower(strings.TrimPrefix(path.Ext(name), ".")) }

// FormatOf goes by the extension, and by the MIME type only where that is unknown.
// Known is false where neither says anything.
func FormatOf(name, mimeType string) (format Format, known bool) {
	extension := Extension(name)
	for format, list := range extensions {
		if slices.Contains(strings.Fields(list), extension) {
			return Format(format), true
		}
	}
	mimeType, _, _ = strings.Cut(strings.ToLower(mimeType), ";")
	mimeType = strings.TrimSpace(mimeType)
	if format, ok := mediaTypes[mimeType]; ok {
		return format, true
	}
	if strings.HasPrefix(mimeType, "text/") || slices.Contains([]string{"makefile", "dockerfile", "license", "readme"}, strings.ToLower(name)) {
		return FormatText, true
	}
	return FormatNone, false
}
