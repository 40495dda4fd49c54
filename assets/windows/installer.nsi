; Installs for one user, with no administrator. `.ci/windows` gives VERSION, PACKAGE and OUT.

Target amd64-unicode
RequestExecutionLevel user
ManifestDPIAware true
Name "Runorder"
BrandingText "Runorder ${VERSION}"
OutFile "${OUT}/runorder-${VERSION}-setup.exe"
InstallDir "$LOCALAPPDATA\Programs\Runorder"

VIProductVersion "${VERSION}.0"
VIAddVersionKey ProductName "Runorder"
VIAddVersionKey FileDescription "Runorder's installer"
VIAddVersionKey FileVersion "${VERSION}"
VIAddVersionKey LegalCopyright "MIT OR Apache-2.0"

!define PROGRAM "$INSTDIR\runorder-window.exe"
!define CLASSES "Software\Classes"
!define FILE_TYPE "Runorder.Project"
!define APPS_ENTRY "Software\Microsoft\Windows\CurrentVersion\Uninstall\Runorder"

!include MUI2.nsh
!include Integration.nsh
!define MUI_ICON "${OUT}/runorder.ico"
!define MUI_UNICON "${OUT}/runorder.ico"
!define MUI_FINISHPAGE_RUN "${PROGRAM}"
!insertmacro MUI_PAGE_DIRECTORY
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

Section
  SetOutPath "$INSTDIR"
  File /r "${PACKAGE}/*"
  WriteUninstaller "$INSTDIR\uninstall.exe"
  ; The shortcut starts there, and so do the file dialogs.
  SetOutPath "$DOCUMENTS"
  CreateShortcut "$SMPROGRAMS\Runorder.lnk" "${PROGRAM}"

  WriteRegStr HKCU "${CLASSES}\.runorder" "" "${FILE_TYPE}"
  WriteRegStr HKCU "${CLASSES}\${FILE_TYPE}" "" "Runorder project"
  WriteRegStr HKCU "${CLASSES}\${FILE_TYPE}\DefaultIcon" "" "${PROGRAM},0"
  WriteRegStr HKCU "${CLASSES}\${FILE_TYPE}\shell\open\command" "" '"${PROGRAM}" "%1"'
  ${NotifyShell_AssocChanged}

  WriteRegStr HKCU "${APPS_ENTRY}" DisplayName "Runorder"
  WriteRegStr HKCU "${APPS_ENTRY}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${APPS_ENTRY}" DisplayIcon "${PROGRAM},0"
  WriteRegStr HKCU "${APPS_ENTRY}" UninstallString '"$INSTDIR\uninstall.exe"'
  WriteRegDWORD HKCU "${APPS_ENTRY}" NoModify 1
  WriteRegDWORD HKCU "${APPS_ENTRY}" NoRepair 1
SectionEnd

; The user may have chosen a folder that holds other things, so only the package's own files go, each by its name.
Section Uninstall
  !include "${OUT}/deletions.nsh"
  Delete "$INSTDIR\uninstall.exe"
  RMDir "$INSTDIR"
  Delete "$SMPROGRAMS\Runorder.lnk"
  DeleteRegKey HKCU "${CLASSES}\.runorder"
  DeleteRegKey HKCU "${CLASSES}\${FILE_TYPE}"
  DeleteRegKey HKCU "${APPS_ENTRY}"
  ${NotifyShell_AssocChanged}
SectionEnd
