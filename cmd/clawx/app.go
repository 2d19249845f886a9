package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"time"

	"clawx/host"
	"clawx/host/desktop"
	"clawx/host/local"
	"clawx/ui"
	"clawx/ui/loop"
	"clawx/ui/native"
)

// claimTimeout is longer than it takes another app to stop its Gateway and quit.
const claimTimeout = 30 * time.Second

func app(ctx context.Context, args []string) (err error) {
	var hidden, showVersion bool
	_, err = parse(args, 0, func(f *flag.FlagSet) {
		f.BoolVar(&hidden, "hidden", false, "")
		f.BoolVar(&showVersion, "version", false, "")
	})
	if err != nil {
		return err
	}
	if showVersion {
		fmt.Println("clawx", version)
		return nil
	}
	home, err := host.Home()
	if err != nil {
		return err
	}
	self, err := os.Executable()
	if err != nil {
		return err
	}

	claimCtx, cancel := context.WithTimeout(ctx, claimTimeout)
	defer cancel()
	instance, err := local.Claim(claimCtx, home, !hidden)
	if errors.Is(err, local.ErrRunning) {
		return nil
	} else if err != nil {
		return err
	}
	var services *host.Host
	defer func() {
		if instance.Release(); services != nil {
			err = errors.Join(err, services.StartUpdate())
		}
	}()

	log.SetOutput(os.Stderr) // Fyne reports there why it cannot open a window
	desktop.Prepare()
	window, err := native.New(version, desktop.ColorScheme())
	if err != nil {
		return err
	}
	services, err = host.Open(host.Options{Home: home, Program: self, Version: version})
	if err != nil {
		ui.ShowFailure(window, window, err)
		window.Run(false, func() bool { return false }, func() {})
		return err
	}
	defer services.Close()
	log.SetOutput(services.LogWriter())

	front := ui.New(ui.Options{
		Host: services.Host, Window: window, Shell: window, Version: version, Homepage: homepage,
		FontCache: filepath.Join(home, "cache"),
	})
	defer front.Close()
	defer context.AfterFunc(ctx, func() { loop.Post(window.Quit) })()
	// The Gateway starts after the first frame, since it takes all the processor that it can get.
	window.Run(hidden, func() bool { return services.Desktop.HasTray(ctx) }, func() { services.Start(instance) })
	return nil
}
