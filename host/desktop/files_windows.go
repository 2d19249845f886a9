package desktop

import (
	"context"
	"errors"
	"fmt"
	"image"
	"path/filepath"
	"runtime"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"

	"clawx/host/api"
)

var (
	shell32 = windows.NewLazySystemDLL("shell32.dll")
	shlwapi = windows.NewLazySystemDLL("shlwapi.dll")
	user32  = windows.NewLazySystemDLL("user32.dll")
	gdi32   = windows.NewLazySystemDLL("gdi32.dll")

	iidShellItem   = windows.GUID{Data1: 0x43826d1e, Data2: 0xe718, Data3: 0x42ee, Data4: [8]byte{0xbc, 0x55, 0xa1, 0xe2, 0x61, 0xc3, 0x7b, 0xfe}}
	iidDataObject  = windows.GUID{Data1: 0x10e, Data4: [8]byte{0xc0, 0, 0, 0, 0, 0, 0, 0x46}}
	bindDataObject = windows.GUID{Data1: 0xb8c0bd9f, Data2: 0xed24, Data3: 0x455c, Data4: [8]byte{0x83, 0xe6, 0xd5, 0x39, 0x0c, 0x4f, 0xe8, 0xc4}}
)

// The places of methods in their interfaces' tables.
const (
	release                                                = 2
	enumNext                                               = 3          // IEnumAssocHandlers
	itemBind                                               = 3          // IShellItem
	handlerName, handlerUIName, handlerIcon, handlerInvoke = 3, 4, 5, 8 // IAssocHandler
)

// object is a COM interface.
type object struct{ methods *[16]uintptr }

//go:uintptrescapes
func (o *object) call(method int, args ...uintptr) error {
	return failure(syscall.SyscallN(o.methods[method], append([]uintptr{uintptr(unsafe.Pointer(o))}, args...)...))
}

func (o *object) release() { _ = o.call(release) }

func (o *object) text(method int) string {
	var wide *uint16
	_ = o.call(method, uintptr(unsafe.Pointer(&wide)))
	defer windows.CoTaskMemFree(unsafe.Pointer(wide))
	return windows.UTF16PtrToString(wide)
}

func failure(result, _ uintptr, _ error) error {
	if int32(result) < 0 {
		return fmt.Errorf("the shell answered %#x", uint32(result))
	}
	return nil
}

// inShell runs work on a thread that may use the shell, and stops waiting when ctx ends.
func inShell(ctx context.Context, path string, work func(path *uint16) error) error {
	wide, err := windows.UTF16PtrFromString(path)
	if err != nil {
		return err
	}
	done := make(chan error, 1)
	go func() {
		runtime.LockOSThread() // and ends with the goroutine
		_ = windows.CoInitializeEx(0, windows.COINIT_APARTMENTTHREADED)
		defer windows.CoUninitialize()
		done <- work(wide)
	}()
	select {
	case err := <-done:
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}

func reveal(ctx context.Context, path string) error {
	return inShell(ctx, path, func(path *uint16) error {
		var item unsafe.Pointer
		if err := failure(shell32.NewProc("SHParseDisplayName").Call(uintptr(unsafe.Pointer(path)), 0, uintptr(unsafe.Pointer(&item)), 0, 0)); err != nil {
			return err
		}
		defer windows.CoTaskMemFree(item)
		return failure(shell32.NewProc("SHOpenFolderAndSelectItems").Call(uintptr(item), 0, 0, 0))
	})
}

// eachHandler visits the apps that Explorer recommends for an extension.
func eachHandler(extension *uint16, visit func(*object)) error {
	const recommended = 1
	var list *object
	if err := failure(shell32.NewProc("SHAssocEnumHandlers").Call(uintptr(unsafe.Pointer(extension)), recommended, uintptr(unsafe.Pointer(&list)))); err != nil {
		return err
	}
	defer list.release()
	for {
		var handler *object
		var count uint32
		if err := list.call(enumNext, 1, uintptr(unsafe.Pointer(&handler)), uintptr(unsafe.Pointer(&count))); err != nil || count == 0 {
			return err
		}
		visit(handler)
		handler.release()
	}
}

func apps(ctx context.Context, path string) ([]api.App, error) {
	const friendlyAppName = 4
	var found []api.App
	err := inShell(ctx, filepath.Ext(path), func(extension *uint16) error {
		var usual [260]uint16
		size := uint32(len(usual))
		_, _, _ = shlwapi.NewProc("AssocQueryStringW").Call(0, friendlyAppName, uintptr(unsafe.Pointer(extension)), 0,
			uintptr(unsafe.Pointer(&usual)), uintptr(unsafe.Pointer(&size)))
		return eachHandler(extension, func(handler *object) {
			name := handler.text(handlerUIName)
			found = append(found, api.App{
				ID: handler.text(handlerName), Name: name, Default: name == windows.UTF16ToString(usual[:]), Icon: iconOf(handler),
			})
		})
	})
	if err != nil {
		return nil, err
	}
	return found, nil
}

// iconOf returns nil for an icon that is not in a program's file, as with apps from the Store.
func iconOf(handler *object) *image.RGBA {
	const side = 32
	var file *uint16
	var index int32
	var icon uintptr
	if handler.call(handlerIcon, uintptr(unsafe.Pointer(&file)), uintptr(unsafe.Pointer(&index))) != nil {
		return nil
	}
	defer windows.CoTaskMemFree(unsafe.Pointer(file))
	_, _, _ = shell32.NewProc("SHDefExtractIconW").Call(uintptr(unsafe.Pointer(file)), uintptr(index), 0, uintptr(unsafe.Pointer(&icon)), 0, side)
	if icon == 0 {
		return nil
	}
	draw := func(dll *windows.LazyDLL, name string, args ...uintptr) uintptr {
		result, _, _ := dll.NewProc(name).Call(args...)
		return result
	}
	defer draw(user32, "DestroyIcon", icon)
	header := [11]int32{40, side, -side, 1 | 32<<16} // BITMAPINFO: top down, one plane of 32 bits
	var bits *[4 * side * side]byte
	bitmap, _, _ := gdi32.NewProc("CreateDIBSection").Call(0, uintptr(unsafe.Pointer(&header)), 0, uintptr(unsafe.Pointer(&bits)), 0, 0)
	if bitmap == 0 {
		return nil
	}
	defer draw(gdi32, "DeleteObject", bitmap)
	canvas := draw(gdi32, "CreateCompatibleDC", 0)
	defer draw(gdi32, "DeleteDC", canvas)
	draw(gdi32, "SelectObject", canvas, bitmap)
	draw(user32, "DrawIconEx", canvas, 0, 0, icon, side, side, 0, 0, 3)
	draw(gdi32, "GdiFlush")
	picture := image.NewRGBA(image.Rect(0, 0, side, side))
	for i := 0; i < len(bits); i += 4 {
		copy(picture.Pix[i:], []byte{bits[i+2], bits[i+1], bits[i], bits[i+3]})
	}
	return picture
}

func launch(ctx context.Context, appID, path string) error {
	return inShell(ctx, path, func(wide *uint16) error {
		var item, data *object
		if err := failure(shell32.NewProc("SHCreateItemFromParsingName").Call(uintptr(unsafe.Pointer(wide)), 0,
			uintptr(unsafe.Pointer(&iidShellItem)), uintptr(unsafe.Pointer(&item)))); err != nil {
			return err
		}
		defer item.release()
		if err := item.call(itemBind, 0, uintptr(unsafe.Pointer(&bindDataObject)), uintptr(unsafe.Pointer(&iidDataObject)), uintptr(unsafe.Pointer(&data))); err != nil {
			return err
		}
		defer data.release()
		outcome := errors.New("the app is not installed")
		listing := eachHandler(windows.StringToUTF16Ptr(filepath.Ext(path)), func(handler *object) {
			if outcome != nil && handler.text(handlerName) == appID {
				outcome = handler.call(handlerInvoke, uintptr(unsafe.Pointer(data)))
			}
		})
		return errors.Join(outcome, listing)
	})
}

func chooseSavePath(ctx context.Context, title, name string) (string, error) {
	return powerShell(ctx, `Add-Type -AssemblyName System.Windows.Forms
		$dialog = New-Object Windows.Forms.SaveFileDialog -Property @{Title = $env:CLAWX_TITLE; FileName = $env:CLAWX_BODY}
		$dialog.DefaultExt = [IO.Path]::GetExtension($env:CLAWX_BODY)
		$owner = New-Object Windows.Forms.Form -Property @{TopMost = $true}
		if ($dialog.ShowDialog($owner) -eq 'OK') { $dialog.FileName }`, title, name)
}
