package agents

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"clawx/config"
	"clawx/host/runtime"
)

// maxSlug leaves room for a number within OpenClaw's 64 characters.
const maxSlug = 56

// instructions are the files that make an agent what it is.
var instructions = []string{"AGENTS.md", "SOUL.md", "USER.md", "IDENTITY.md", "BOOT.md"}

// reserved are ids that OpenClaw keeps for itself.
var reserved = []string{config.MainAgent, "openclaw", "crestodian"}

// Add implements api.Agents.
func (s *Service) Add(ctx context.Context, typed string, inherit bool) error {
	name, err := cleanName(typed)
	if err != nil {
		return err
	}
	s.adding.Lock()
	defer s.adding.Unlock()
	doc, err := s.Runtime.ReadConfig(ctx)
	if err != nil {
		return err
	}
	id := freeID(name, func(id string) bool {
		_, workspace := os.Lstat(s.workspaceFor(id))
		_, state := os.Lstat(filepath.Join(s.Runtime.StateDir(), "agents", id))
		return slices.Contains(doc.AgentIDs(), id) || workspace == nil || state == nil
	})
	// OpenClaw takes the id from the name, so the real name has to follow.
	err = s.Runtime.CallWriting(ctx, cause, "agents.create", agentCall{Name: id, Workspace: s.workspaceFor(id)}, nil)
	if err != nil && !errors.Is(err, config.ErrNotApplied) {
		return err
	}
	if err == nil && inherit {
		err = s.inherit(ctx, doc, id)
	}
	if err == nil && (inherit || name != id) {
		err = s.Runtime.CallWriting(ctx, cause, "agents.update", agentCall{AgentID: id, Name: name}, nil)
	}
	if err != nil {
		err = errors.Join(err, s.Delete(ctx, id))
	}
	return runtime.Failure(err)
}

// freeID returns the first id for a name that is not taken.
func freeID(name string, taken func(id string) bool) string {
	plain := regexp.MustCompile(`\p{Mn}`).ReplaceAllString(norm.NFKD.String(name), "")
	slug := strings.Join(regexp.MustCompile(`[a-z0-9]+`).FindAllString(strings.ToLower(plain), -1), "-")
	slug = strings.TrimRight(slug[:min(len(slug), maxSlug)], "-")
	if strings.Trim(slug, "0123456789") == "" || slices.Contains(reserved, slug) {
		slug = "agent"
	}
	id := slug
	for n := 2; taken(id); n++ {
		id = fmt.Sprint(slug, "-", n)
	}
	return id
}

func (s *Service) inherit(ctx context.Context, doc config.Doc, id string) error {
	main := doc.AgentIDs()[0]
	for _, name := range instructions {
		var err error
		switch {
		case !s.Runtime.Config().Attached():
			err = copyFile(filepath.Join(runtime.ExpandPath(doc.AgentWorkspace(main)), name), filepath.Join(s.workspaceFor(id), name))
		case name != "BOOT.md": // which no RPC reaches
			err = s.copyOnGateway(ctx, main, id, name)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func copyFile(from, to string) error {
	content, err := os.ReadFile(from)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	return os.WriteFile(to, content, 0o600)
}

func (s *Service) copyOnGateway(ctx context.Context, from, to, name string) error {
	type file struct {
		AgentID string  `json:"agentId"`
		Name    string  `json:"name"`
		Content *string `json:"content,omitempty"`
	}
	var read struct{ File file }
	if err := s.Runtime.Call(ctx, "agents.files.get", file{AgentID: from, Name: name}, &read); err != nil || read.File.Content == nil {
		return err
	}
	return s.Runtime.Call(ctx, "agents.files.set", file{to, name, read.File.Content}, nil)
}
