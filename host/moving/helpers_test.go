package moving

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hashicorp/go-hclog"
	"go.uber.org/goleak"

	"clawx/config/store"
	"clawx/host/api"
	"clawx/host/runtime"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func quietly(api.MoveProgress) {}

// put writes files by name.
func put(t testing.TB, dir string, files map[string]string) {
	t.Helper()
	for name, content := range files {
		check(t, writeFile(in(dir, name), []byte(content)))
	}
}

// contents returns the files under dir by name, and each link as "-> target".
func contents(t testing.TB, dir string) map[string]string {
	all := map[string]string{}
	check(t, filepath.WalkDir(dir, func(path string, found fs.DirEntry, err error) error {
		if err != nil || found.IsDir() {
			return err
		}
		data, _ := os.ReadFile(path)
		if target, err := os.Readlink(path); err == nil {
			data = []byte("-> " + target)
		}
		all[filepath.ToSlash(path[len(dir)+1:])] = string(data)
		return nil
	}))
	return all
}

func holdsNone(t testing.TB, files map[string]string, texts ...string) {
	t.Helper()
	for name, content := range files {
		for _, text := range texts {
			if strings.Contains(content, text) {
				t.Errorf("%s holds %s", name, text)
			}
		}
	}
}

// serve opens a profile whose Gateway never starts.
func serve(t testing.TB, home string) *Service {
	t.Helper()
	t.Setenv("CLAWX_SECRET_STORE", "file")
	db, err := store.Open(in(home, databaseName))
	check(t, err)
	program, _ := os.Executable()
	rt, err := runtime.New(runtime.Options{Home: home, Store: db, Log: hclog.NewNullLogger(), Publish: func(api.Event) {}, Resolver: program})
	check(t, err)
	<-rt.Vault().Settled()
	s := New(Options{Home: home, Program: program, Runtime: rt, Store: db, Log: hclog.NewNullLogger(), Publish: func(api.Event) {}})
	<-s.swept
	t.Cleanup(func() {
		s.Close()
		rt.Close()
		db.Close()
	})
	return s
}

// inUse makes a database whose rows are all still in its side file, as a running program's are.
func inUse(t testing.TB, path, script string) {
	t.Helper()
	check(t, writeFile(path, nil))
	db, err := connect(t.Context(), path, "_journal_mode=WAL")
	check(t, err)
	_, err = db.ExecContext(t.Context(), script)
	check(t, err)
	files := contents(t, filepath.Dir(path))
	check(t, db.close())
	put(t, filepath.Dir(path), files)
}

func ask(t testing.TB, path, query string) (answer string) {
	t.Helper()
	check(t, read(t.Context(), path, t.TempDir(), func(db *database) error {
		values, err := db.column(t.Context(), query)
		answer = strings.Join(values, "|")
		return err
	}))
	return answer
}
