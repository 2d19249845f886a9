package desktop

import (
	"context"
	"encoding/base64"
	"os"
	"strings"
)

const useForms = "Add-Type -AssemblyName System.Windows.Forms, System.Drawing\n"

func lines(s string) []string {
	return strings.FieldsFunc(s, func(r rune) bool { return r == '\r' || r == '\n' })
}

func chooseFiles(ctx context.Context, title string) ([]string, error) {
	out, err := powerShell(ctx, useForms+`$dialog = New-Object Windows.Forms.OpenFileDialog -Property @{Title = $env:CLAWX_TITLE; Multiselect = $true}
		$owner = New-Object Windows.Forms.Form -Property @{TopMost = $true}
		if ($dialog.ShowDialog($owner) -eq 'OK') { $dialog.FileNames }`, title, "")
	return lines(out), err
}

func readClipboard(ctx context.Context) (paths []string, picture []byte, err error) {
	out, err := powerShell(ctx, useForms+`$board = [Windows.Forms.Clipboard]
		if ($board::ContainsFileDropList()) { $board::GetFileDropList() } elseif ($board::ContainsImage()) {
			$png = New-Object IO.MemoryStream
			$board::GetImage().Save($png, [Drawing.Imaging.ImageFormat]::Png)
			[Console]::Write('*' + [Convert]::ToBase64String($png.ToArray()))
		}`, "", "")
	if encoded, isImage := strings.CutPrefix(out, "*"); isImage && err == nil {
		picture, err = base64.StdEncoding.DecodeString(encoded)
		return nil, picture, err
	}
	return lines(out), nil, err
}

func writeClipboard(ctx context.Context, png []byte) error {
	file, err := os.CreateTemp("", "clawx*.png")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	_, err = file.Write(png)
	if file.Close(); err == nil {
		_, err = powerShell(ctx, useForms+`[Windows.Forms.Clipboard]::SetImage([Drawing.Image]::FromFile($env:CLAWX_BODY))`, "", file.Name())
	}
	return err
}
