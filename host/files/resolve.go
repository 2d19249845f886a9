package files

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"clawx/acp/sessionkey"
	"clawx/gateway"
	"clawx/host/api"
)

// target is a reference as it resolves at this moment.
type target struct {
	api.FileInfo
	ref api.FileRef
	// known is false where neither name nor type says what the file is.
	known bool
	// For a local file, path has no symlinks and stat is what was found there.
	path     string
	stat     fs.FileInfo
	web      *url.URL
	download artifactAnswer
}

func (s *Service) resolve(ctx context.Context, ref api.FileRef) (*target, error) {
	t := &target{ref: ref, FileInfo: api.FileInfo{Name: api.SafeName(ref.Name), Size: -1}}
	var session Context
	var err error
	if ref.Source == api.FromAttachment || ref.Source == api.FromArtifact || ref.Source == api.FromWorkspace {
		if session, err = s.session(ref.FileSession); err != nil {
			return nil, err
		}
	}
	switch ref.Source {
	case api.FromAttachment:
		err = t.findAttachment(session)
	case api.FromWorkspace:
		err = t.findInWorkspace(session)
	case api.FromArtifact:
		err = s.findArtifact(ctx, t)
	case api.FromSkill:
		err = s.findSkill(ctx, t)
	case api.FromUser:
		err = t.findAttachment(Context{})
	case api.FromData:
		t.Size = int64(len(ref.Reference))
	}
	if err != nil {
		return nil, err
	}
	t.classify()
	return t, nil
}

func (s *Service) session(id api.FileSession) (Context, error) {
	session, ok := s.Sessions.FileContext(id.Key)
	if !ok || session.Generation != id.Generation {
		return Context{}, refusal(api.CodeFileStale)
	}
	return session, nil
}

func (t *target) classify() {
	// The file's own name decides, since the declared one may be any label.
	name := t.Name
	if t.Local {
		name = filepath.Base(t.path)
	}
	if !t.Folder && t.web == nil {
		t.Format, t.known = api.FormatOf(name, t.ref.MimeType)
	}
	switch {
	case t.Format != api.FormatNone && t.Size <= t.Format.Limit():
		t.Action = api.ActionPreview
	case t.Local || t.web != nil:
		t.Action = api.ActionOpen
	default:
		t.Action = api.ActionSave
	}
}

func (t *target) findAttachment(session Context) error {
	path, web, err := parseReference(t.ref.Reference)
	switch {
	case err != nil:
		return err
	case web != nil:
		t.web, t.Name, t.Location = web, cmp.Or(t.Name, api.SafeName(web.Path), web.Host), api.Visible(web.String())
		return nil
	case session.Remote:
		return refusal(api.CodeFileRemote)
	}
	if path, err = absolute(path, session.Cwd); err != nil {
		return err
	}
	return t.findLocal(path)
}

func (t *target) findLocal(path string) (err error) {
	if t.path, err = filepath.EvalSymlinks(path); err == nil {
		t.stat, err = os.Lstat(t.path)
	}
	switch {
	case err != nil:
		return fileError(err)
	case t.stat.IsDir():
		t.Folder = true
	case t.stat.Mode().IsRegular():
		t.Size = t.stat.Size()
	default:
		return refusal(api.CodeFileNotPlain)
	}
	t.Name, t.Location, t.Local = cmp.Or(t.Name, api.SafeName(path)), location(path), true
	return nil
}

// root returns the workspace's folder, unless that has since been replaced by a link.
func (c Context) root() (string, error) {
	switch now, err := filepath.EvalSymlinks(c.Root); {
	case c.Remote:
		return "", refusal(api.CodeFileRemote)
	case err != nil || c.Root == "":
		return "", refusal(api.CodeFileMissing)
	case now != filepath.Clean(c.Root):
		return "", refusal(api.CodeFileOutside)
	default:
		return now, nil
	}
}

func (t *target) findInWorkspace(session Context) error {
	root, err := session.root()
	if err != nil {
		return err
	}
	relative := filepath.FromSlash(t.ref.Reference)
	if !wellFormed(t.ref.Reference) || !filepath.IsLocal(relative) {
		return refusal(api.CodeFileRefused)
	}
	if err := t.findLocal(filepath.Join(root, relative)); err != nil {
		return err
	}
	// Not filepath.Rel, which ignores case on Windows even where the folder does not.
	if separator := string(filepath.Separator); !strings.HasPrefix(t.path, strings.TrimSuffix(root, separator)+separator) {
		return refusal(api.CodeFileOutside)
	}
	if t.Location = api.Visible(t.ref.Reference); t.Folder {
		return refusal(api.CodeFileNotPlain)
	}
	return nil
}

func (s *Service) findSkill(ctx context.Context, t *target) error {
	var status struct {
		Skills []struct{ Name, FilePath string }
	}
	address, _, err := s.Gateway.Endpoint(ctx)
	if err != nil {
		return err
	}
	if !(gateway.Endpoint{URL: address}).Local() {
		return refusal(api.CodeFileRemote)
	}
	if err := s.Gateway.Call(ctx, "skills.status", map[string]string{"agentId": sessionkey.Agent(t.ref.Key)}, &status); err != nil {
		return api.AsError(err)
	}
	for _, skill := range status.Skills {
		if skill.Name == t.ref.Reference && filepath.IsAbs(skill.FilePath) {
			return t.findLocal(skill.FilePath)
		}
	}
	return refusal(api.CodeFileMissing)
}

func fileError(err error) error {
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return refusal(api.CodeFileMissing)
	}
	if inPath, ok := errors.AsType[*fs.PathError](err); ok {
		err = inPath.Err
	}
	return &api.Error{Kind: api.Unsupported, Code: "file-unreadable", Detail: err.Error(), Err: err}
}
