package bridge

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"clawx/acp/wire"
	"clawx/gateway/transcript"
)

const (
	// maxImageBytes is the Gateway's limit for one image.
	maxImageBytes = 6 << 20
	// replayedImageBytes bounds the images in one replay. Older ones come as links.
	replayedImageBytes = 32 << 20
)

type attachment struct {
	Type     string `json:"type"`
	MimeType string `json:"mimeType"`
	FileName string `json:"fileName,omitempty"`
	Content  []byte `json:"content"`
}

// A link is stored as a line of the text, in the form that `openclaw acp` uses.
var (
	linkLine    = regexp.MustCompile(`^\[Resource link(?: \(((?:[^\\]|\\.)*?)\))?\] (\S+)$`)
	escapeTitle = strings.NewReplacer(`\`, `\\`, `(`, `\(`, `)`, `\)`, `[`, `\[`, `]`, `\]`, "\n", `\n`, "\r", `\r`, "\t", `\t`)
	restore     = strings.NewReplacer(`\\`, `\`, `\(`, `(`, `\)`, `)`, `\[`, `[`, `\]`, `]`, `\n`, "\n", `\r`, "\r", `\t`, "\t")
)

// compose turns a prompt into a message for the Gateway.
func compose(blocks []wire.Block) (string, []attachment, error) {
	var lines []string
	var files []attachment
	for _, block := range blocks {
		switch {
		case block.Type == wire.BlockText:
			lines = append(lines, block.String())
		case block.Type == wire.BlockLink:
			title := ""
			if block.Name != "" {
				title = " (" + escapeTitle.Replace(block.Name) + ")"
			}
			lines = append(lines, "[Resource link"+title+"] "+strings.NewReplacer(" ", "%20", "\n", "%0A", "\r", "%0D").Replace(block.URI))
		case block.Type == wire.BlockImage && len(block.Data) > maxImageBytes:
			return "", nil, fmt.Errorf("an image may have at most %d MB", maxImageBytes>>20)
		case block.Type == wire.BlockImage:
			files = append(files, attachment{Type: "image", MimeType: block.MimeType, FileName: baseName(block.URI), Content: block.Data})
		case block.Resource != nil && block.Resource.Blob != nil:
			mimeType := cmp.Or(block.Resource.MimeType, "application/octet-stream")
			files = append(files, attachment{Type: "file", MimeType: mimeType, FileName: baseName(block.Resource.URI), Content: block.Resource.Blob})
		case block.Resource != nil:
			lines = append(lines, "[Contents of "+block.Resource.URI+"]", block.Resource.Text)
		default:
			return "", nil, fmt.Errorf("content of type %q is not supported", block.Type)
		}
	}
	switch text := strings.Join(lines, "\n"); {
	case len(text) > wire.MaxTextBytes:
		return "", nil, fmt.Errorf("a message may have at most %d MB of text", wire.MaxTextBytes>>20)
	case strings.TrimSpace(text) == "" && len(files) == 0:
		return "", nil, errors.New("the message is empty")
	default:
		return text, files, nil
	}
}

func baseName(uri string) string {
	if uri == "" {
		return ""
	}
	return path.Base(uri)
}

// userBlocks turns a stored message back into blocks. images holds those that were fetched, by URL.
func userBlocks(row *transcript.Message, images map[string][]byte) []wire.Block {
	text := transcript.Typed(row.Content.Text())
	var links []wire.Block
	for {
		start := strings.LastIndexByte(text, '\n') + 1
		link := linkLine.FindStringSubmatch(text[start:])
		if link == nil {
			break
		}
		links = append(links, wire.Block{Type: wire.BlockLink, Name: cmp.Or(restore.Replace(link[1]), path.Base(link[2])), URI: link[2]})
		text = text[:max(start-1, 0)]
	}
	slices.Reverse(links)
	blocks := []wire.Block{wire.Text(text)}
	for _, file := range row.Record.Media {
		block := wire.Block{Type: wire.BlockLink, Name: cmp.Or(file.FileName, path.Base(file.URL)), MimeType: file.ContentType, URI: file.URL}
		if block.Data = images[file.URL]; block.Data != nil {
			block.Type = wire.BlockImage
		}
		if file.URL != "" {
			blocks = append(blocks, block)
		}
	}
	return append(blocks, links...)
}

// fetchImages downloads the images that the user sent in some turns, newest first, within a budget.
func (s *session) fetchImages(turns []*turn) map[string][]byte {
	images, budget, conn := map[string][]byte{}, replayedImageBytes, s.link.current()
	for _, t := range slices.Backward(turns) {
		if t.user == nil || conn == nil || !s.open {
			continue
		}
		for _, file := range t.user.Record.Media {
			if budget <= 0 || !strings.HasPrefix(file.ContentType, "image/") || !strings.HasPrefix(file.URL, "media://") {
				continue
			}
			data, err := conn.Media(s.ctx, s.key, file.URL, maxImageBytes)
			if err != nil {
				s.log.Warn("an image is replayed as a link", "error", err)
				continue
			}
			images[file.URL], budget = data, budget-len(data)
		}
	}
	return images
}
