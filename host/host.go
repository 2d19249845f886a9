// Package host puts the services together. They own every process, socket, file and secret.
package host

import (
	"io"
	"path/filepath"

	"github.com/hashicorp/go-hclog"

	"clawx/config/store"
	"clawx/host/api"
	"clawx/host/chat"
	"clawx/host/desktop"
	"clawx/host/files"
	"clawx/host/local"
	"clawx/host/logging"
	"clawx/host/moving"
	"clawx/host/prefs"
	"clawx/host/preview"
	"clawx/host/providers"
	"clawx/host/runtime"
	"clawx/host/update"
)

// Options say where a Host lives.
type Options struct {
	// Home is the profile's folder.
	Home string
	// Program is this program, which the host also runs as the bridge and as the resolver.
	Program string
	Version string
}

// Host is the running services of one profile.
type Host struct {
	api.Host
	*session
	events  bus
	runtime *runtime.Service
	chat    *chat.Service
	updates *update.Service
	// closers undo Open, from the last to the first.
	closers []func()
}

// Open reads the profile. It starts no process and waits for none.
func Open(options Options) (*Host, error) {
	s := &session{options: options, unstored: map[string]map[string]string{}}
	s.log, s.logFile = logging.Open(options.Home)
	h, err := s.openHost(nil)
	if err != nil {
		s.logFile.Close()
	}
	return h, err
}

func (h *Host) open(options Options) error {
	publish := h.events.publish
	db, err := store.Open(filepath.Join(options.Home, "clawx.db"))
	if err != nil {
		return runtime.Failure(err)
	}
	h.closers = append(h.closers, func() { db.Close() })

	preferences, err := prefs.Open(db, publish)
	if err != nil {
		return err
	}
	h.closers = append(h.closers, preferences.Close)

	h.runtime, err = runtime.New(runtime.Options{
		Home: options.Home, Store: db, Log: h.log, Publish: publish, Resolver: options.Program, Version: options.Version,
	})
	if err != nil {
		return err
	}
	h.closers = append(h.closers, h.runtime.Close)

	desk := desktop.Service{LogFolder: logging.Dir(options.Home), PasteFolder: filepath.Join(options.Home, "pasted")}
	opener := &files.Service{
		Gateway: h.runtime, Desktop: desk,
		Decoder: &preview.Decoder{Command: []string{options.Program, "preview"}, CacheDir: filepath.Join(options.Home, "cache", "pdf")},
	}
	h.chat, err = chat.New(chat.Options{
		Files:   opener,
		Runtime: h.runtime, Store: db, Log: h.log.Named("chat"), Publish: publish, Version: options.Version,
		OtherBridgeDir: filepath.Join(options.Home, "bridge"),
		Bridge:         []string{options.Program, "acp"}, OtherBridge: func() []string { return preferences.Get().BridgeCommand },
	})
	if err != nil {
		return err
	}
	h.closers = append(h.closers, h.chat.Close)
	opener.Sessions = h.chat.Conversations

	h.updates = update.New(update.Options{
		Program: options.Program, Version: options.Version, Dir: filepath.Join(options.Home, "cache", "update"),
		Log: h.log, Publish: publish, Automatic: func() bool { return !preferences.Get().NoUpdateCheck },
	})
	h.closers = append(h.closers, h.updates.Close)

	mover := moving.New(moving.Options{
		Home: options.Home, Program: options.Program, Runtime: h.runtime, Store: db, Log: h.log.Named("moving"), Publish: publish,
		ChooseSavePath: desk.ChooseSavePath, Reopen: h.reopen,
	})
	h.closers = append(h.closers, mover.Close)

	accounts := providers.New(h.runtime, db, publish)
	h.Host = api.Host{
		Events: &h.events, Runtime: h.runtime, Gateways: h.runtime, ConfigHistory: h.runtime,
		Providers: accounts, Secrets: accounts, Chats: h.chat.List, Conversations: h.chat.Conversations,
		Preferences: preferences, Desktop: desk, Files: opener, Updates: h.updates, Moving: mover,
	}
	return h.openManagement(options, db)
}

// Start answers the profile's socket and brings the Gateway up. The socket must stay open until
// Close has returned, since the Gateway asks it for secrets.
func (h *Host) Start(instance *local.Instance) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.instance = instance
	h.current.begin()
}

func (h *Host) begin() {
	h.instance.Serve(h.handlers())
	h.runtime.Begin()
	h.updates.Begin()
}

// StartUpdate starts the newer version, if the user has installed one. Call it once the Host is
// closed and the profile released.
func (h *Host) StartUpdate() error { return h.current.updates.Restart() }

// LogWriter returns a writer into the app's log, for libraries that use the standard logger.
func (h *Host) LogWriter() io.Writer {
	return h.log.Named("toolkit").StandardWriter(&hclog.StandardLoggerOptions{})
}

// Close stops the replies under way, the bridge and our Gateway, and stores what is unsaved.
func (h *Host) Close() {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.closed = true
	h.current.stop()
	h.logFile.Close()
}
