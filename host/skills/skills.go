// Package skills finds the agents' skills, and switches, shows and removes them.
package skills

import (
	"cmp"
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"clawx/config"
	"clawx/host/api"
	"clawx/host/runtime"
)

const (
	cause          config.Cause = "skill"
	installTimeout              = 10 * time.Minute
	maxFiles                    = 500
)

// Service implements api.Skills.
type Service struct {
	Runtime *runtime.Service
	Publish func(api.Event)
	// OpenPath shows a folder in the file manager.
	OpenPath func(path string) error

	mu sync.Mutex
	// listed is the last answer of List. A key can reach no folder but the one that it showed.
	listed []api.SkillDetails
}

func (s *Service) ownFolder() string { return filepath.Join(s.Runtime.StateDir(), "skills") }

// roots lists the folders of skills, the one that wins first.
func (s *Service) roots(doc config.Doc) (roots []root) {
	if s.Runtime.Config().Attached() {
		return nil
	}
	for _, id := range doc.AgentIDs() {
		if workspace := runtime.ExpandPath(doc.AgentWorkspace(id)); workspace != "" {
			roots = append(roots, root{filepath.Join(workspace, "skills"), "workspace", id}, root{filepath.Join(workspace, ".agents", "skills"), "project", id})
		}
	}
	main := doc.AgentIDs()[0]
	return append(roots, root{runtime.ExpandPath("~/.agents/skills"), "personal", main}, root{s.ownFolder(), "managed", main},
		root{filepath.Join(s.Runtime.PackageDir(), "skills"), "bundled", main})
}

// List implements api.Skills.
func (s *Service) List(ctx context.Context) (skills []api.SkillDetails, err error) {
	doc, err := s.Runtime.ReadConfig(ctx)
	if err != nil {
		return nil, err
	}
	found := map[string]*api.SkillDetails{}
	for _, root := range s.roots(doc) {
		for _, skill := range root.scan() {
			found[skill.Key] = cmp.Or(found[skill.Key], &skill)
		}
	}
	if err := s.addStatus(ctx, doc.AgentIDs()[0], found); err != nil && !api.HasCode(err, api.CodeGatewayDown) {
		return nil, err
	}
	for key, skill := range found {
		skill.Enabled = skill.Always || doc.Get("skills", "entries", key, "enabled") != false
		skills = append(skills, *skill)
	}
	slices.SortFunc(skills, func(a, b api.SkillDetails) int {
		return cmp.Or(strings.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name)), strings.Compare(a.Key, b.Key))
	})
	s.mu.Lock()
	defer s.mu.Unlock()
	s.listed = skills
	return skills, nil
}

// skillCall holds the parameters of the skills.* RPCs.
type skillCall struct {
	AgentID   string `json:"agentId,omitempty"`
	Query     string `json:"query,omitempty"`
	Source    string `json:"source,omitempty"`
	Slug      string `json:"slug,omitempty"`
	Name      string `json:"name,omitempty"`
	InstallID string `json:"installId,omitempty"`
}

// addStatus adds what only the Gateway knows: what each skill lacks, and those of plugins.
func (s *Service) addStatus(ctx context.Context, agentID string, found map[string]*api.SkillDetails) error {
	var status struct {
		Skills []struct {
			SkillKey, Name, Description, Emoji, BaseDir string
			Always, Bundled                             bool
			Missing                                     struct{ Bins, AnyBins, Env, Config, OS []string }
			Install                                     []api.SkillInstaller
		}
	}
	err := s.Runtime.Ask(ctx, "skills.status", skillCall{AgentID: agentID}, &status)
	for _, known := range status.Skills {
		// The Gateway is slow to notice that a folder has gone.
		if _, err := os.Stat(known.BaseDir); err != nil && !s.Runtime.Config().Attached() {
			continue
		}
		skill := cmp.Or(found[known.SkillKey], &api.SkillDetails{
			Key: known.SkillKey, Name: known.Name, Description: known.Description, Emoji: known.Emoji, Always: known.Always, Path: known.BaseDir,
			Source: map[bool]string{true: "bundled", false: "extra"}[known.Bundled], AgentID: agentID, Local: !s.Runtime.Status().Gateway.Remote,
		})
		lacks := known.Missing
		found[skill.Key], skill.Missing = skill, slices.Concat(lacks.Bins, lacks.AnyBins, lacks.Env, lacks.Config, lacks.OS)
		if len(lacks.Bins)+len(lacks.AnyBins) > 0 {
			skill.Installers = known.Install
		}
	}
	return err
}

// find returns a listed skill that passes a test.
func (s *Service) find(key string, passes func(api.SkillDetails) bool) (api.SkillDetails, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if i := slices.IndexFunc(s.listed, func(skill api.SkillDetails) bool { return skill.Key == key && passes(skill) }); i >= 0 {
		return s.listed[i], nil
	}
	return api.SkillDetails{}, &api.Error{Kind: api.Validation, Code: api.CodeSkillMissing, Detail: key}
}

func isLocal(skill api.SkillDetails) bool { return skill.Local }

// SetEnabled implements api.Skills.
func (s *Service) SetEnabled(ctx context.Context, key string, on bool) error {
	return s.Runtime.Change(ctx, cause, func(doc config.Doc) error {
		doc.Set(on, "skills", "entries", key, "enabled")
		return nil
	})
}

// OpenFolder implements api.Skills.
func (s *Service) OpenFolder(_ context.Context, key string) (err error) {
	skill := api.SkillDetails{Path: s.ownFolder()}
	if key == "" {
		err = os.MkdirAll(skill.Path, 0o700)
	} else {
		skill, err = s.find(key, isLocal)
	}
	if err != nil {
		return runtime.Failure(err)
	}
	return s.OpenPath(skill.Path)
}

// within runs fn on the folder of a local skill.
func (s *Service) within(key string, fn func(*os.Root) error) error {
	skill, err := s.find(key, isLocal)
	if err != nil {
		return err
	}
	folder, err := os.OpenRoot(skill.Path)
	if err != nil {
		return runtime.Failure(err)
	}
	defer folder.Close()
	return runtime.Failure(fn(folder))
}

// Files implements api.Skills.
func (s *Service) Files(_ context.Context, key string) (files []string, err error) {
	err = s.within(key, func(folder *os.Root) error {
		return fs.WalkDir(folder.FS(), ".", func(path string, entry fs.DirEntry, err error) error {
			switch {
			case err != nil:
			case len(files) == maxFiles:
				return fs.SkipAll
			case path != "." && entry.IsDir() && (entry.Name()[0] == '.' || entry.Name() == "node_modules"):
				return fs.SkipDir
			case entry.Type().IsRegular():
				files = append(files, path)
			}
			return err
		})
	})
	return files, err
}

// Read implements api.Skills.
func (s *Service) Read(_ context.Context, key, path string) (content string, err error) {
	err = s.within(key, func(folder *os.Root) error {
		data, err := readPlain(folder, path, maxPreview)
		if content = string(data); err == nil && len(data) > maxPreview {
			return &api.Error{Kind: api.Unsupported, Code: api.CodeSkillTooLarge}
		}
		return err
	})
	return content, err
}

// Uninstall implements api.Skills.
func (s *Service) Uninstall(ctx context.Context, key string) error {
	skill, err := s.find(key, func(skill api.SkillDetails) bool { return skill.Removable })
	if err == nil {
		err = os.RemoveAll(skill.Path)
	}
	if err != nil {
		return runtime.Failure(err)
	}
	return s.Runtime.Change(ctx, cause, func(doc config.Doc) error {
		doc.Delete("skills", "entries", key)
		return nil
	})
}

// InstallTool implements api.Skills.
func (s *Service) InstallTool(ctx context.Context, key, installerID string) error {
	skill, err := s.find(key, func(skill api.SkillDetails) bool { return len(skill.Installers) > 0 })
	if err != nil {
		return err
	}
	return s.install(ctx, skillCall{AgentID: skill.AgentID, Name: skill.Name, InstallID: installerID})
}

func (s *Service) install(ctx context.Context, call skillCall) error {
	ctx, cancel := context.WithTimeout(ctx, installTimeout)
	defer cancel()
	defer s.Publish(api.ConfigChanged{})
	return s.Runtime.Ask(ctx, "skills.install", call, nil)
}
