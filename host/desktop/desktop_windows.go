package desktop

import (
	"context"
	"os"
	"os/exec"
	"strings"
	"syscall"

	"golang.org/x/sys/windows"
)

// open hands an absolute path or a web address to the desktop.
func open(target string) error {
	wide, err := windows.UTF16PtrFromString(target)
	if err != nil {
		return err
	}
	return windows.ShellExecute(0, nil, wide, nil, nil, windows.SW_SHOWNORMAL)
}

// powerShell runs a fixed script. Title and body travel in the environment, where they stay text.
func powerShell(ctx context.Context, script, title, body string) (string, error) {
	cmd := exec.CommandContext(ctx, "powershell.exe", "-NoProfile", "-NonInteractive", "-STA", "-Command",
		"$ErrorActionPreference = 'Stop'; [Console]::OutputEncoding = New-Object Text.UTF8Encoding $false; "+script)
	cmd.Env = append(os.Environ(), "CLAWX_TITLE="+title, "CLAWX_BODY="+body)
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_NO_WINDOW}
	out, err := cmd.Output()
	return strings.TrimRight(string(out), "\r\n"), err
}

func chooseFolder(ctx context.Context, title string) (string, error) {
	return powerShell(ctx, `Add-Type -AssemblyName System.Windows.Forms
		$dialog = New-Object Windows.Forms.FolderBrowserDialog -Property @{Description = $env:CLAWX_TITLE}
		$owner = New-Object Windows.Forms.Form -Property @{TopMost = $true}
		if ($dialog.ShowDialog($owner) -eq 'OK') { $dialog.SelectedPath }`, title, "")
}

func notify(ctx context.Context, title, body string) error {
	_, err := powerShell(ctx, `$toasts = [Windows.UI.Notifications.ToastNotificationManager, Windows.UI.Notifications, ContentType = WindowsRuntime]
		$xml = $toasts::GetTemplateContent('ToastText02')
		$lines = $xml.GetElementsByTagName('text')
		[void]$lines.Item(0).AppendChild($xml.CreateTextNode($env:CLAWX_TITLE))
		[void]$lines.Item(1).AppendChild($xml.CreateTextNode($env:CLAWX_BODY))
		$toasts::CreateToastNotifier('ClawX').Show([Windows.UI.Notifications.ToastNotification]::new($xml))`, title, body)
	return err
}

func hasTray(context.Context) bool { return true }
