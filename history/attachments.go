package history

import (
	"cmp"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"clawx/acp/model"
	"clawx/gateway/transcript"
)

const maxReference = 4096

// attachments returns the files that an assistant's row names: its stored facts, then its directives.
func attachments(row *transcript.Message) (files []*model.Attachment) {
	var artifacts []transcript.Artifact
	for _, block := range row.Shown {
		switch block.Type {
		case "image":
			artifacts = append(artifacts, block.Artifact)
		case "attachment", "attachment_error":
			artifacts = append(artifacts, block.Attachment)
		}
	}
	add := func(reference string, a transcript.Artifact) {
		known := slices.ContainsFunc(files, func(file *model.Attachment) bool { return file.URI == reference })
		if !known && acceptable(reference) {
			files = append(files, &model.Attachment{
				Name: cmp.Or(a.Label, a.Alt, baseName(reference)), MimeType: a.MimeType, URI: reference, Artifact: a.ID, Width: a.Width, Height: a.Height,
			})
		}
	}
	for i, reference := range row.Delivery.MediaURLs {
		// An artifact goes by its name. A generated image was renamed, but is alone or in order.
		named := slices.DeleteFunc(slices.Clone(artifacts), func(a transcript.Artifact) bool { return cmp.Or(a.Label, a.Alt) != baseName(reference) })
		switch {
		case len(named) == 1:
			add(reference, named[0])
		case len(artifacts) == len(row.Delivery.MediaURLs):
			add(reference, artifacts[i])
		default:
			add(reference, transcript.Artifact{})
		}
	}
	for _, media := range row.Record.Media {
		add(media.URL, transcript.Artifact{Label: media.FileName, MimeType: media.ContentType})
	}
	for _, reference := range directives(row.Content.Text()) {
		add(reference, transcript.Artifact{})
	}
	return files
}

func baseName(reference string) string {
	if link, err := url.Parse(reference); err == nil && len(link.Scheme) > 1 {
		reference = link.Path
	}
	return path.Base(strings.ReplaceAll(reference, `\`, "/"))
}

var (
	scheme = regexp.MustCompile(`^([A-Za-z][A-Za-z0-9+.-]*):`)
	drive  = regexp.MustCompile(`^[A-Za-z]:[\\/]`)
)

// acceptable passes paths, file: URIs and web addresses. Whoever opens one checks it further.
func acceptable(reference string) bool {
	if reference == "" || len([]rune(reference)) > maxReference {
		return false
	}
	found := scheme.FindStringSubmatch(reference)
	if found == nil || drive.MatchString(reference) {
		return true
	}
	link, err := url.Parse(reference)
	switch strings.ToLower(found[1]) {
	case "file":
		return strings.HasPrefix(reference[len(found[0]):], "//")
	case "http", "https":
		return err == nil && link.Host != ""
	}
	return false
}

// directives returns the references of the lines that are nothing but "MEDIA:" and one of them.
func directives(text string) (references []string) {
	const marker = "MEDIA:"
	var fence string
	for line := range strings.Lines(text) {
		line = strings.TrimRight(line, "\r\n")
		run, rest := fenceRun(line)
		switch trimmed := strings.TrimSpace(line); {
		case fence != "":
			if strings.HasPrefix(run, fence) && strings.TrimSpace(rest) == "" {
				fence = ""
			}
		case run != "" && (run[0] == '~' || !strings.Contains(rest, "`")):
			fence = run
		case len(trimmed) > len(marker) && strings.EqualFold(trimmed[:len(marker)], marker):
			if reference := unquote(strings.TrimSpace(trimmed[len(marker):])); reference != "" {
				references = append(references, reference)
			}
		}
	}
	return references
}

// fenceRun splits off the backticks or tildes with which a line could open or close a code fence.
func fenceRun(line string) (run, rest string) {
	start := strings.TrimLeft(line, " ")
	if len(line)-len(start) > 3 || !strings.HasPrefix(start, "```") && !strings.HasPrefix(start, "~~~") {
		return "", ""
	}
	rest = strings.TrimLeft(start, start[:1])
	return start[:len(start)-len(rest)], rest
}

// unquote returns "" for what is not one plain reference, such as prose or Markdown.
func unquote(s string) string {
	if quote := s[0]; quote == '"' || quote == '\'' {
		if len(s) < 3 || strings.IndexByte(s[1:], quote) != len(s)-2 {
			return ""
		}
		s = s[1 : len(s)-1]
	} else if len(strings.Fields(s)) != 1 {
		return ""
	}
	if strings.ContainsAny(s[:1], "`*_[(<{") || strings.ContainsAny(s[len(s)-1:], "`*])>}") {
		return ""
	}
	return s
}
