package main

import (
	"context"
	"flag"
	"os"

	"clawx/acp/bridge"
	"clawx/gateway"
	"clawx/host"
	"clawx/host/local"
	"clawx/host/logging"
	"clawx/host/preview"
)

// acp runs the bridge. Without a Gateway in the environment, it asks the running app for one.
func acp(ctx context.Context, args []string) error {
	return withApp(args, 0, nil, func(app local.Client, _ []string) error {
		endpoint := app.Endpoint
		if fixed, ok := bridge.EndpointFromEnv(); ok {
			logging.Hide(fixed.Token)
			endpoint = func(context.Context) (gateway.Endpoint, error) { return fixed, nil }
		}
		return bridge.Run(ctx, os.Stdin, os.Stdout, bridge.Options{Endpoint: endpoint, Version: version, Log: logging.New(os.Stderr)})
	})
}

// secret takes the profile as an argument, because the Gateway runs it with no environment.
func secret(_ context.Context, args []string) error {
	var home string
	if _, err := parse(args, 0, func(f *flag.FlagSet) { f.StringVar(&home, "home", "", "") }); err != nil {
		return err
	}
	if home == "" {
		var err error
		if home, err = host.Home(); err != nil {
			return err
		}
	}
	return local.ResolveSecrets(home, os.Stdin, os.Stdout)
}

func decodePreview(_ context.Context, args []string) error {
	if _, err := parse(args, 0, nil); err != nil {
		return err
	}
	return preview.Serve(os.Stdin, os.Stdout)
}
