package runtime

import (
	"cmp"
	"context"
	"os"
	"strings"

	"clawx/assets"
	"clawx/gateway/install"
	"clawx/host/api"
	"clawx/host/logging"
)

// Install puts Node and OpenClaw in place, and needs no profile. It reports each change of the
// two, and each line that the installers write. Its error is an *api.Error.
func Install(ctx context.Context, report func(node, openClaw api.Component), log func(line string)) (install.Runtime, error) {
	return installWith(ctx, "", report, log)
}

// installWith is Install for a user who has named a Node.js in Settings. CLAWX_NODE outranks it.
func installWith(ctx context.Context, node string, report func(node, openClaw api.Component), log func(line string)) (install.Runtime, error) {
	parts := [...]api.Component{install.PartNode: {State: api.ComponentWaiting}, install.PartOpenClaw: {State: api.ComponentWaiting}}
	installed, err := install.Ensure(ctx, install.Options{
		Package: assets.RuntimePackage, Lock: assets.RuntimeLock,
		Node: cmp.Or(strings.TrimSpace(os.Getenv("CLAWX_NODE")), node),
		Log:  func(line string) { log(logging.Redact(line)) },
		Progress: func(p install.Progress) {
			parts[p.Part] = api.Component{State: api.ComponentInstalling, Done: p.Done, Total: p.Total, Version: p.Version, Path: p.Path}
			if p.Ready {
				parts[p.Part].State = api.ComponentReady
			}
			report(parts[install.PartNode], parts[install.PartOpenClaw])
		},
	})
	if err == nil {
		return installed, nil
	}
	failed := &parts[install.PartNode]
	if failed.State == api.ComponentReady {
		failed = &parts[install.PartOpenClaw]
	}
	if *failed = (api.Component{State: api.ComponentCancelled}); ctx.Err() == nil {
		*failed = api.Component{State: api.ComponentFailed, Err: Explain(err)}
	}
	report(parts[install.PartNode], parts[install.PartOpenClaw])
	return installed, Explain(err)
}
