//go:build linux && installers

package packages

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"testing/fstest"

	"clawx/test/harness"
)

// debian is a minimal Debian in a folder, with one user besides root.
type debian struct {
	*testing.T
	root, home string
	env        []string
}

func newDebian(t *testing.T, home string) *debian {
	base := filepath.Join(repository, ".build", "debian")
	if !exists(base) {
		check(t, os.RemoveAll(base+".partial"))
		run(t, exec.Command("unshare", "--mount", "debootstrap", "--variant=minbase", "bookworm", base+".partial", cmp.Or(os.Getenv("DEBIAN_MIRROR"), "http://deb.debian.org/debian")))
		check(t, os.Rename(base+".partial", base))
	}
	d := &debian{T: t, root: filepath.Join(t.TempDir(), "root"), home: home}
	run(t, exec.Command("cp", "-a", base, d.root))
	run(t, exec.Command("cp", "-L", "/etc/resolv.conf", "/etc/hosts", d.path("etc")))
	check(t, os.MkdirAll(d.path(home), 0o755))
	run(t, d.as("root", "useradd", "--home-dir", home, "user"))
	run(t, d.as("root", "apt-get", "update"))
	return d
}

func (d *debian) path(parts ...string) string { return filepath.Join(d.root, filepath.Join(parts...)) }

// as returns a command inside the root. Its mounts are in a namespace that ends with it.
func (d *debian) as(user string, args ...string) *exec.Cmd {
	const enter = `root=$0 user=$1; shift; mount --rbind /dev "$root/dev" && mount --rbind /proc "$root/proc" && exec chroot --userspec="$user" "$root" "$@"`
	cmd := exec.Command("unshare", append([]string{"--mount", "sh", "-c", enter, d.root, user + ":" + user}, args...)...)
	cmd.Env = append([]string{"HOME=" + d.home, "PATH=/usr/sbin:/usr/bin", "LANG=C.UTF-8", "DEBIAN_FRONTEND=noninteractive"}, d.env...)
	return cmd
}

// apt installs without what is only recommended, so that the dependencies have to be enough.
func (d *debian) apt(packages ...string) {
	run(d.T, d.as("root", append([]string{"apt-get", "install", "--yes", "--no-install-recommends"}, packages...)...))
}

func (d *debian) installDeb(product string) {
	run(d.T, exec.Command("cp", artefact(product, linux+".deb"), d.path("tmp/clawx.deb")))
	d.apt("/tmp/clawx.deb")
}

// withDownloads lets the app reach npm's registry as this machine does, and serves it the full
// package's Node from loopback, laid out as nodejs.org has it.
func (d *debian) withDownloads() {
	node := filepath.Join(repository, ".build", "runtime", "node")
	release := strings.TrimSpace(run(d.T, exec.Command(filepath.Join(node, "bin", "node"), "--version")))
	archive, err := exec.Command("tar", "-C", filepath.Dir(node), "--hard-dereference", "-I", "gzip -1", "-c", "node").Output()
	check(d.T, err)
	name := fmt.Sprintf("node-%s-linux-%s.tar.gz", release, strings.Replace(runtime.GOARCH, "amd64", "x64", 1))
	mirror := httptest.NewServer(http.FileServerFS(fstest.MapFS{
		"index.json":                {Data: fmt.Appendf(nil, `[{"version":%q}]`, release)},
		release + "/SHASUMS256.txt": {Data: fmt.Appendf(nil, "%x  %s\n", sha256.Sum256(archive), name)},
		release + "/" + name:        {Data: archive},
	}))
	d.Cleanup(mirror.Close)
	d.env = append(d.env, "NODEJS_ORG_MIRROR="+mirror.URL, "npm_config_registry="+os.Getenv("npm_config_registry"))
	if authorities := os.Getenv("NODE_EXTRA_CA_CERTS"); authorities != "" {
		run(d.T, exec.Command("install", "-m", "644", authorities, d.path("etc/extra-ca.pem")))
		d.env = append(d.env, "NODE_EXTRA_CA_CERTS=/etc/extra-ca.pem")
	}
}

// firstReply starts program as the user on a new profile, chats once, quits, and returns the config.
func (d *debian) firstReply(program string) string {
	t, profile := d.T, d.path(d.home, ".local/share/clawx")
	model := harness.NewModel()
	defer model.Close()
	_, err := harness.SeedConfig(filepath.Join(profile, "openclaw"), model.Config())
	check(t, err)
	passWizard(t, profile)
	run(t, d.as("root", "chown", "-R", "user:user", d.home))
	startDisplay(t)
	d.env = append(d.env, "DISPLAY="+os.Getenv("DISPLAY"), "CLAWX_SECRET_STORE=file", "DO_NOT_TRACK=1")

	app := start(t, d.as("user", program), nil)
	awaitWindow(t, "^ClawX$", t.Name()+"-start")
	waitFor(t, "the Gateway", func() bool {
		status, _ := try(d.as("user", program, "status"))
		if strings.Contains(status, "\nerror") || !app.ID().Alive() {
			t.Fatal(status)
		}
		return strings.Contains(status, "ready: true")
	})
	wantAll(t, run(t, d.as("user", program, "ask", "hello")), harness.DefaultReply)
	awaitWindow(t, "^ClawX$", t.Name())
	run(t, d.as("user", program, "quit"))
	check(t, app.Wait())
	config, err := os.ReadFile(filepath.Join(profile, "openclaw", "openclaw.json"))
	check(t, err)
	return string(config)
}

func TestDebReachesAFirstReplyAndItsRemovalKeepsTheProfile(t *testing.T) {
	d := newDebian(t, "/home/user")
	d.installDeb("clawx")
	d.withDownloads()
	// The Gateway's token comes through the resolver, which OpenClaw would refuse if root owned it.
	wantAll(t, d.firstReply("clawx"), `"/home/user/.local/share/clawx/bin/clawx"`)
	run(t, d.as("root", "apt-get", "purge", "--yes", "clawx"))
	if exists(d.path("usr/lib/clawx")) || !exists(d.path(d.home, ".local/share/clawx/clawx.db")) {
		t.Error("want the program gone and the profile kept")
	}
}

func TestFullDebReachesAFirstReplyWithLoopbackOnly(t *testing.T) {
	const rootVariable = "CLAWX_TEST_OFFLINE_ROOT"
	if os.Getenv(rootVariable) == "" {
		d := newDebian(t, "/home/user")
		d.installDeb("clawx")
		d.installDeb("clawx-full")
		// The model and the X server have to be in the app's network, so this test goes there too.
		offline := exec.Command("unshare", "--net", os.Args[0], "-test.run", "^"+t.Name()+"$", "-test.v")
		offline.Env = append(os.Environ(), rootVariable+"="+d.root)
		wantAll(t, run(t, offline), "--- PASS: "+t.Name())
		return
	}
	run(t, exec.Command("ip", "link", "set", "lo", "up"))
	interfaces, err := net.Interfaces()
	check(t, err)
	for _, each := range interfaces {
		if each.Flags&net.FlagUp != 0 && each.Flags&net.FlagLoopback == 0 {
			t.Fatalf("%s is up", each.Name)
		}
	}
	d := &debian{T: t, root: os.Getenv(rootVariable), home: "/home/user"}
	d.firstReply("clawx")
}

// The clone is built outside the root, for the sake of the build cache, and its install moved in.
func TestMakeInstallOutlivesItsClone(t *testing.T) {
	outside := t.TempDir()
	clone, home := filepath.Join(outside, "clone"), filepath.Join(outside, "home")
	run(t, exec.Command("git", "clone", "--quiet", "file://"+repository, clone))
	run(t, exec.Command("make", "-C", clone, "install", "PREFIX="+filepath.Join(home, ".local")))
	check(t, os.RemoveAll(clone))

	d := newDebian(t, home)
	run(t, exec.Command("mv", filepath.Join(home, ".local"), d.path(home)))
	d.apt("libgl1", "libxcursor1", "libxi6", "libxinerama1", "libxrandr2", "ca-certificates")
	d.withDownloads()
	wantAll(t, d.firstReply(filepath.Join(home, ".local/bin/clawx")), `"`+filepath.Join(home, ".local/lib/clawx/clawx")+`"`)
}
