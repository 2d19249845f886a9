; Installs ClawX for one user, with no administrator. package.sh gives the defines.
;   /S         no window          /RESTART   start the app at the end
;   /D=FOLDER  last and unquoted
; The exit code is 0 only if the new program is in place.

Target amd64-unicode
ManifestDPIAware true
RequestExecutionLevel user
SetCompressor /SOLID lzma
AllowSkipFiles off

!include FileFunc.nsh
!include LogicLib.nsh
!include MUI2.nsh
!include WordFunc.nsh

!define UNINSTALL_KEY "Software\Microsoft\Windows\CurrentVersion\Uninstall\ClawX"
; Windows shows notifications only for a name that is registered here.
!define NOTIFY_KEY "Software\Classes\AppUserModelId\ClawX"
; This form of a path may be longer than 260 characters, as some in OpenClaw are.
!define RUNTIME "\\?\$INSTDIR\runtime"

Name ClawX
OutFile "${OUT}"
BrandingText "ClawX ${VERSION}"
InstallDir "$LOCALAPPDATA\Programs\ClawX"
InstallDirRegKey HKCU "${UNINSTALL_KEY}" InstallLocation
!uninstfinalize '${SIGN} "%1"' = 0

!define MUI_ICON "${WORK}/icons/clawx.ico"
!define MUI_UNICON "${MUI_ICON}"
!define MUI_FINISHPAGE_RUN "$INSTDIR\clawx.exe"
!define MUI_WELCOMEFINISHPAGE_BITMAP "${WORK}/icons/installer.bmp"
!insertmacro MUI_PAGE_DIRECTORY
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!define MUI_UNCONFIRMPAGE_TEXT_TOP "$(Kept)"
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES

!insertmacro MUI_LANGUAGE English
!insertmacro MUI_LANGUAGE Japanese
!insertmacro MUI_LANGUAGE Russian
!insertmacro MUI_LANGUAGE SimpChinese
LangString Kept ${LANG_ENGLISH} "ClawX will be removed. Your chats, settings and keys are kept."
LangString Kept ${LANG_JAPANESE} "ClawX を削除します。チャット、設定、キーは残ります。"
LangString Kept ${LANG_RUSSIAN} "ClawX будет удалён. Ваши чаты, настройки и ключи сохранятся."
LangString Kept ${LANG_SIMPCHINESE} "将移除 ClawX。你的对话、设置和密钥会保留。"
LangString InUse ${LANG_ENGLISH} "ClawX is still running. Quit it, and any editor that uses it, then retry."
LangString InUse ${LANG_JAPANESE} "ClawX が実行中です。ClawX とそれを使用しているエディターを終了してから、再試行してください。"
LangString InUse ${LANG_RUSSIAN} "ClawX ещё работает. Закройте его и редакторы, которые его используют, затем повторите."
LangString InUse ${LANG_SIMPCHINESE} "ClawX 仍在运行。请退出 ClawX 及正在使用它的编辑器，然后重试。"

VIProductVersion "${RELEASE}.0"
VIAddVersionKey /LANG=0 ProductName ClawX
VIAddVersionKey /LANG=0 FileDescription "ClawX Setup"
VIAddVersionKey /LANG=0 FileVersion "${VERSION}"
VIAddVersionKey /LANG=0 LegalCopyright "Copyright The ClawX authors. MIT licence."

; QuitApp asks the app to quit, and waits up to a minute until its program can be written.
!macro QuitApp
	${If} ${FileExists} "$INSTDIR\clawx.exe"
		ExecWait '"$INSTDIR\clawx.exe" quit'
		StrCpy $1 0
		${Do}
			ClearErrors
			FileOpen $0 "$INSTDIR\clawx.exe" a
			${IfNot} ${Errors}
				FileClose $0
				${Break}
			${EndIf}
			IntOp $1 $1 + 1
			${If} $1 > 240
				MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION "$(InUse)" /SD IDCANCEL IDRETRY +2
				Abort
			${EndIf}
			Sleep 250
		${Loop}
	${EndIf}
!macroend

; EditPath adds ("+") the app's folder to the user's PATH, or removes ("-") it. NSIS would cut a long
; value short, and reads a longer one as empty, so those are left alone.
!macro EditPath SIGN_OF_EDIT
	System::Call 'advapi32::RegGetValueW(p -2147483647, w "Environment", w "Path", i 0x1000FFFF, p 0, p 0, *i 0 r1) i .r2'
	StrLen $3 ";$INSTDIR"
	IntOp $1 $1 / 2
	IntOp $1 $1 + $3
	${If} $1 < ${NSIS_MAX_STRLEN}
		ReadRegStr $0 HKCU Environment Path
		${WordAdd} $0 ";" "${SIGN_OF_EDIT}$INSTDIR" $0
		WriteRegExpandStr HKCU Environment Path $0
		SendMessage ${HWND_BROADCAST} ${WM_SETTINGCHANGE} 0 "STR:Environment" /TIMEOUT=500
	${EndIf}
!macroend

Section
	; The old program gives way only to a whole new one.
	SetOutPath $INSTDIR
	File /oname=clawx.exe.new "${WORK}/app/clawx.exe"
	!insertmacro QuitApp
	System::Call 'kernel32::MoveFileExW(w "$INSTDIR\clawx.exe.new", w "$INSTDIR\clawx.exe", i 1) i .r0'
	${If} $0 = 0
		Abort "$(InUse)"
	${EndIf}
	SetOverwrite try ; the launcher may be in use, and fits every version
	File "${WORK}/app/clawx.com"
	SetOverwrite on
	File "${WORK}/app/*.txt"
	File /oname=clawx.png "${WORK}/icons/64.png"
	WriteUninstaller "$INSTDIR\uninstall.exe"
	!ifdef CARRY
		SetDetailsPrint textonly
		RMDir /r "${RUNTIME}"
		SetOutPath "${RUNTIME}"
		File /r "${CARRY}/*"
		SetOutPath $INSTDIR
	!endif

	CreateShortcut "$SMPROGRAMS\ClawX.lnk" "$INSTDIR\clawx.exe"
	!insertmacro EditPath "+"
	WriteRegStr HKCU "${NOTIFY_KEY}" DisplayName ClawX
	WriteRegStr HKCU "${NOTIFY_KEY}" IconUri "$INSTDIR\clawx.png"
	WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayName ClawX
	WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayVersion "${VERSION}"
	WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayIcon "$INSTDIR\clawx.exe"
	WriteRegStr HKCU "${UNINSTALL_KEY}" Publisher "The ClawX authors"
	WriteRegStr HKCU "${UNINSTALL_KEY}" InstallLocation $INSTDIR
	WriteRegStr HKCU "${UNINSTALL_KEY}" UninstallString '"$INSTDIR\uninstall.exe"'
	WriteRegStr HKCU "${UNINSTALL_KEY}" QuietUninstallString '"$INSTDIR\uninstall.exe" /S'
	WriteRegDWORD HKCU "${UNINSTALL_KEY}" NoModify 1
	WriteRegDWORD HKCU "${UNINSTALL_KEY}" NoRepair 1
	SectionGetSize 0 $0
	WriteRegDWORD HKCU "${UNINSTALL_KEY}" EstimatedSize $0
SectionEnd

Function Restart
	${GetParameters} $0
	ClearErrors
	${GetOptions} $0 /RESTART $1
	${IfNot} ${Errors}
		Exec '"$INSTDIR\clawx.exe"'
	${EndIf}
FunctionEnd

Function .onInstSuccess
	Call Restart
FunctionEnd

Function .onInstFailed
	Delete "$INSTDIR\clawx.exe.new"
	Call Restart
FunctionEnd

; Only what the installer wrote is removed, since the folder may be one that holds more.
Section Uninstall
	!insertmacro QuitApp
	Delete "$INSTDIR\clawx.exe"
	Delete "$INSTDIR\clawx.com"
	Delete "$INSTDIR\clawx.png"
	Delete "$INSTDIR\LICENSE.txt"
	Delete "$INSTDIR\NOTICES.txt"
	Delete "$INSTDIR\uninstall.exe"
	${If} ${FileExists} "$INSTDIR\runtime\.complete"
		SetDetailsPrint textonly
		RMDir /r "${RUNTIME}"
	${EndIf}
	RMDir $INSTDIR
	Delete "$SMPROGRAMS\ClawX.lnk"
	!insertmacro EditPath "-"
	DeleteRegValue HKCU "Software\Microsoft\Windows\CurrentVersion\Run" ClawX
	DeleteRegKey HKCU "${NOTIFY_KEY}"
	DeleteRegKey HKCU "${UNINSTALL_KEY}"
SectionEnd
