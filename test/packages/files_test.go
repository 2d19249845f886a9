//go:build linux && installers

package packages

import (
	"debug/pe"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

const linux = "linux-" + runtime.GOARCH

func TestSmallPackagesAreSmallAndAllHaveChecksums(t *testing.T) {
	verify := exec.Command("sha256sum", "--check", "--strict", "SHA256SUMS")
	verify.Dir = filepath.Join(repository, "dist")
	verified := run(t, verify)
	for _, ending := range []string{linux + ".deb", linux + ".rpm", linux + ".tar.gz", "windows-amd64-setup.exe"} {
		info, err := os.Stat(artefact("clawx", ending))
		check(t, err)
		if t.Logf("%s: %.1f MB", info.Name(), float64(info.Size())/1e6); info.Size() > 30e6 {
			t.Error("that is over 30 MB")
		}
		wantAll(t, verified, info.Name()+": OK")
	}
}

func TestRPMHoldsWhatTheDebHolds(t *testing.T) {
	for _, product := range []string{"clawx", "clawx-full"} {
		rpm := artefact(product, linux+".rpm")
		run(t, exec.Command("rpm", "--checksig", "--nosignature", rpm))
		wantAll(t, run(t, exec.Command("rpm", "-qp", "--requires", rpm)), "libGL.so.1()(64bit)", "libc.so.6(GLIBC_2.")
		inRPM := map[string]bool{}
		for line := range strings.Lines(run(t, exec.Command("rpm", "-qp", "--list", rpm))) {
			inRPM[line] = true
		}
		inDeb := run(t, exec.Command("sh", "-c", `dpkg-deb --fsys-tarfile "$0" | tar -t --quoting-style=literal`, artefact(product, linux+".deb")))
		wantAll(t, inDeb, "./usr/bin/clawx\n", "/NOTICES.txt\n", "/256x256/apps/clawx.png\n")
		for line := range strings.Lines(inDeb) {
			if !strings.HasSuffix(line, "/\n") && !inRPM[line[1:]] {
				t.Fatalf("%s lacks %s", rpm, line)
			}
		}
	}
}

func TestArchiveInstallsInAnAwkwardHomeAndIsRemovedAgain(t *testing.T) {
	home, unpacked := filepath.Join(t.TempDir(), "Zoë 山田 (R&D) $5"), t.TempDir()
	for name, value := range map[string]string{"HOME": home, "XDG_DATA_HOME": "", "XDG_CONFIG_HOME": "", "LANG": "C.UTF-8"} {
		t.Setenv(name, value)
	}
	run(t, exec.Command("tar", "-C", unpacked, "--strip-components=1", "-xf", artefact("clawx", linux+".tar.gz")))
	for range 2 {
		run(t, exec.Command(filepath.Join(unpacked, "install.sh")))
	}
	check(t, os.RemoveAll(unpacked))

	local := filepath.Join(home, ".local")
	wantAll(t, run(t, exec.Command(filepath.Join(local, "bin/clawx"), "--version")), "clawx "+version)
	if out := run(t, exec.Command("desktop-file-validate", filepath.Join(local, "share/applications/clawx.desktop"))); out != "" {
		t.Error(out)
	}
	run(t, exec.Command("appstreamcli", "validate", "--no-net", filepath.Join(local, "share/metainfo/app.clawx.ClawX.metainfo.xml")))

	passWizard(t, filepath.Join(local, "share/clawx"))
	run(t, exec.Command(filepath.Join(local, "lib/clawx/install.sh"), "--remove"))
	if left := run(t, exec.Command("find", home, "!", "-type", "d", "-printf", "%P\n")); left != ".local/share/clawx/clawx.db\n" {
		t.Errorf("want only the profile left, got:\n%s", left)
	}
}

// wantWindowedProgram checks that Windows opens no console for the program, and finds its resources.
func wantWindowedProgram(t *testing.T, path string) {
	program, err := pe.Open(path)
	check(t, err)
	defer program.Close()
	if subsystem := program.OptionalHeader.(*pe.OptionalHeader64).Subsystem; subsystem != pe.IMAGE_SUBSYSTEM_WINDOWS_GUI {
		t.Errorf("the subsystem is %d", subsystem)
	}
	resources, err := program.Section(".rsrc").Data()
	check(t, err)
	text := strings.ReplaceAll(string(resources), "\x00", "")
	for _, part := range []string{"GLFW_ICON", "PerMonitorV2", "ProductVersion" + version} {
		if !strings.Contains(text, part) {
			t.Errorf("the resources lack %s", part)
		}
	}
}
