package bridge

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"clawx/acp/wire"
	"clawx/gateway/transcript"
)

const (
	// maxImageBytes is the Gateway's limit for one image.
	maxImageBytes = 6 << 20
	// replayedBytes bounds the user's files in one replay. Older ones come as links.
	replayedBytes = 32 << 20
)

type attachment struct {
	Type     string `json:"type"`
	MimeType string `json:"mimeType"`
	FileName string `json:"fileName,omitempty"`
	Content  []byte `json:"content"`
}

// compose turns a prompt into a message for the Gateway.
func compose(blocks []wire.Block) (string, []attachment, error) {
	var lines []string
	var files []attachment
	for _, block := range blocks {
		switch {
		case block.Type == wire.BlockText:
			lines = append(lines, block.String())
		case block.Type == wire.BlockLink:
			lines = append(lines, transcript.Link{Name: block.Name, URI: block.URI}.Line())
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

// userBlocks turns a stored message back into blocks. fetched holds the files that were downloaded, by URL.
func userBlocks(row *transcript.Message, fetched map[string][]byte) []wire.Block {
	text, links := transcript.CutLinks(transcript.Typed(row.Content.Text()))
	blocks := []wire.Block{wire.Text(text)}
	for _, file := range row.Record.Media {
		block := wire.Block{Type: wire.BlockLink, Name: cmp.Or(file.FileName, path.Base(file.URL)), MimeType: file.ContentType, URI: file.URL}
		if data := fetched[file.URL]; data != nil && strings.HasPrefix(file.ContentType, "image/") {
			block.Type, block.Data = wire.BlockImage, data
		} else if data != nil {
			block = wire.Block{Type: wire.BlockResource, Name: block.Name, Resource: &wire.Resource{URI: file.URL, MimeType: file.ContentType, Blob: data}}
		}
		if file.URL != "" {
			blocks = append(blocks, block)
		}
	}
	for _, link := range links {
		blocks = append(blocks, wire.Block{Type: wire.BlockLink, Name: link.Name, URI: link.URI})
	}
	return blocks
}

// fetchFiles downloads the files that the user sent in some turns, newest first, within a budget.
// Sound and video, which a channel's chat can be full of, would hold up the replay.
func (s *session) fetchFiles(turns []*turn) map[string][]byte {
	fetched, budget, conn := map[string][]byte{}, replayedBytes, s.link.current()
	for _, t := range slices.Backward(turns) {
		if t.user == nil || conn == nil || !s.open {
			continue
		}
		for _, file := range t.user.Record.Media {
			kind, _, _ := strings.Cut(file.ContentType, "/")
			if budget <= 0 || kind == "audio" || kind == "video" || !strings.HasPrefix(file.URL, wire.StoredMedia) {
				continue
			}
			data, err := conn.Media(s.ctx, s.key, file.URL, wire.MaxFileBytes)
			if err != nil {
				s.log.Warn("a file is replayed as a link", "error", err)
				continue
			}
			fetched[file.URL], budget = data, budget-len(data)
		}
	}
	return fetched
}
