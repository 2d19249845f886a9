package runtime

import (
	"context"
	"os/exec"
	"path/filepath"
	goruntime "runtime"
	"strings"

	"github.com/kballard/go-shellquote"

	"clawx/assets"
	"clawx/gateway/install"
	"clawx/host/api"
)

// PackageDir returns where OpenClaw's own files are, once it is installed.
func (s *Service) PackageDir() string { return install.PackageDir(s.installOptions("")) }

func (s *Service) installOptions(node string) install.Options {
	return install.Options{Package: assets.RuntimePackage, Lock: assets.RuntimeLock, Dir: s.runtimeDir, Node: node}
}

// Node returns the Node.js that the user has named, or "".
func (s *Service) Node() string { return s.currentSettings().Node }

// SetNode implements part of api.Settings.
func (s *Service) SetNode(ctx context.Context, typed string) (err error) {
	path := ExpandPath(strings.Trim(typed, " \t\r\n\"'"))
	if path != "" {
		if path, err = exec.LookPath(path); err != nil {
			return &api.Error{Kind: api.Validation, Code: api.CodeNoProgram, Field: api.FieldValue, Detail: err.Error()}
		}
	}
	if path == s.Node() {
		return nil
	} else if path != "" {
		if err := install.CheckNode(ctx, s.installOptions(path)); err != nil {
			return &api.Error{Kind: api.Validation, Code: api.CodeUnfitNode, Field: api.FieldValue, Detail: err.Error()}
		}
	}
	if err := s.choose(ctx, func(chosen *settings) { chosen.Node = path }); err != nil {
		return err
	}
	return s.whileStopped(func() error { return nil })
}

// CLI returns a line for the system's shell that runs OpenClaw on the state folder, or "".
func (s *Service) CLI() string {
	node, entry := s.Status().Node.Path, filepath.Join(s.PackageDir(), "openclaw.mjs")
	if node == "" {
		return ""
	}
	if goruntime.GOOS == "windows" {
		quote := func(word string) string { return "'" + strings.ReplaceAll(word, "'", "''") + "'" }
		return "$env:OPENCLAW_STATE_DIR = " + quote(s.StateDir()) + "; & " + quote(node) + " " + quote(entry)
	}
	return "OPENCLAW_STATE_DIR=" + shellquote.Join(s.StateDir(), node, entry)
}
