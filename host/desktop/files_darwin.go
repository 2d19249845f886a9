package desktop

import (
	"bytes"
	"context"
	"encoding/json"
	"image"
	"image/draw"
	"image/png"
	"os/exec"

	"clawx/host/api"
)

func reveal(ctx context.Context, path string) error {
	return exec.CommandContext(ctx, opener, "-R", path).Run()
}

func launch(ctx context.Context, app, path string) error {
	return exec.CommandContext(ctx, opener, "-a", app, path).Run()
}

func chooseSavePath(ctx context.Context, title, name string) (string, error) {
	return appleScript(ctx, `try
		activate
		return POSIX path of (choose file name with prompt (item 1 of argv) default name (item 2 of argv))
	on error number -128
		return ""
	end try`, title, name)
}

const listApps = `ObjC.import('AppKit')
function run(argv) {
	const workspace = $.NSWorkspace.sharedWorkspace, file = $.NSURL.fileURLWithPath(argv[0])
	const usual = ObjC.unwrap(workspace.URLForApplicationToOpenURL(file).path)
	return JSON.stringify(ObjC.unwrap(workspace.URLsForApplicationsToOpenURL(file)).map(app => {
		const small = $.NSImage.alloc.initWithSize($.NSMakeSize(32, 32))
		small.lockFocus
		workspace.iconForFile(app.path).drawInRect($.NSMakeRect(0, 0, 32, 32))
		small.unlockFocus
		const png = $.NSBitmapImageRep.imageRepWithData(small.TIFFRepresentation).representationUsingTypeProperties($.NSBitmapImageFileTypePNG, $())
		return {
			Path: app.path.js, Default: app.path.js === usual, Icon: png.base64EncodedStringWithOptions(0).js,
			Name: $.NSFileManager.defaultManager.displayNameAtPath(app.path).js.replace(/\.app$/, ''),
		}
	}))
}`

func apps(ctx context.Context, path string) (found []api.App, err error) {
	var listed []struct {
		Path, Name string
		Default    bool
		Icon       []byte
	}
	out, err := exec.CommandContext(ctx, "/usr/bin/osascript", "-l", "JavaScript", "-e", listApps, "--", path).Output()
	if err == nil {
		err = json.Unmarshal(out, &listed)
	}
	for _, entry := range listed {
		app := api.App{ID: entry.Path, Name: entry.Name, Default: entry.Default}
		if icon, err := png.Decode(bytes.NewReader(entry.Icon)); err == nil {
			app.Icon = image.NewRGBA(icon.Bounds())
			draw.Draw(app.Icon, app.Icon.Rect, icon, image.Point{}, draw.Src)
		}
		found = append(found, app)
	}
	return found, err
}
