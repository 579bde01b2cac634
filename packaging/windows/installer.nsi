; make.sh defines VERSION, TREE, OUTPUT and REMOVALS, a file that names each of the tree's files and folders.
Target amd64-unicode
SetCompressor zlib
ManifestSupportedOS Win10
ManifestDPIAware true
!include MUI2.nsh
!include FileFunc.nsh
!include LogicLib.nsh

!define KEY "Software\Microsoft\Windows\CurrentVersion\Uninstall\Clarion"

Name "Clarion ${VERSION}"
OutFile "${OUTPUT}"
RequestExecutionLevel admin
; No page offers another folder. Every program loads the driver, so it belongs where only administrators can write.
InstallDir "$PROGRAMFILES64\Clarion"

!define MUI_WELCOMEPAGE_TEXT "This installs Clarion's OpenCL driver, its command, and the headers and libraries for \
Visual Studio and mingw, in $INSTDIR.$\r$\n$\r$\nIt offers the driver to every program, and adds the command to the PATH."
!define MUI_FINISHPAGE_TEXT "In a new terminal, try:$\r$\n$\r$\nclarion doctor$\r$\nclarion new hello"
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

!macro Fail reason
    SetErrorLevel 1
    Abort "${reason}"
!macroend

Function RemoveEarlierRelease
    ReadRegStr $0 HKLM "${KEY}" InstallLocation
    ${If} $0 != ""
    ${AndIf} ${FileExists} "$0\uninstall.exe"
        ; With _?= it runs where it is, so it can be waited for, but cannot delete itself.
        ExecWait '"$0\uninstall.exe" /S /UPGRADE _?=$0' $1
        ${If} $1 != 0
            !insertmacro Fail "The earlier release could not be removed."
        ${EndIf}
        Delete "$0\uninstall.exe"
        RMDir "$0"
    ${EndIf}
FunctionEnd

Section
    Call RemoveEarlierRelease
    SetOutPath "$INSTDIR"
    ; First, so that an install that fails half-way can be removed.
    WriteUninstaller "$INSTDIR\uninstall.exe"
    WriteRegStr HKLM "${KEY}" DisplayName Clarion
    WriteRegStr HKLM "${KEY}" DisplayVersion "${VERSION}"
    WriteRegStr HKLM "${KEY}" InstallLocation "$INSTDIR"
    WriteRegStr HKLM "${KEY}" UninstallString '"$INSTDIR\uninstall.exe"'
    WriteRegStr HKLM "${KEY}" QuietUninstallString '"$INSTDIR\uninstall.exe" /S'
    WriteRegDWORD HKLM "${KEY}" NoModify 1
    WriteRegDWORD HKLM "${KEY}" NoRepair 1
    AllowSkipFiles off
    File /r "${TREE}/*"
    nsExec::ExecToLog '"$INSTDIR\bin\clarion-register.exe" --path'
    Pop $0
    ${If} $0 != 0
        !insertmacro Fail "The driver could not be registered."
    ${EndIf}
SectionEnd

; A file that a program has loaded can only be renamed. Under its own name, the restart would delete a later release's.
Function un.RemoveFile
    Pop $0
    Delete "$0"
    ${If} ${FileExists} "$0"
        GetTempFileName $1 "$INSTDIR"
        Delete "$1"
        Rename "$0" "$1"
        Delete /REBOOTOK "$1"
    ${EndIf}
FunctionEnd

!macro RemoveFile path
    Push "$INSTDIR\${path}"
    Call un.RemoveFile
!macroend

; Only what was installed goes. Anything that a user has put in the folder stays.
Section Uninstall
    ${GetParameters} $0
    ClearErrors
    ${GetOptions} $0 /UPGRADE $1
    StrCpy $2 --remove
    ${If} ${Errors}
        StrCpy $2 --remove-cache
    ${EndIf}
    ${If} ${FileExists} "$INSTDIR\bin\clarion-register.exe"
        nsExec::ExecToLog '"$INSTDIR\bin\clarion-register.exe" $2 --path'
        Pop $0
        ${If} $0 != 0
            !insertmacro Fail "The driver could not be taken out of the registry."
        ${EndIf}
    ${EndIf}
    !include "${REMOVALS}"
    DeleteRegKey HKLM "${KEY}"
    Delete "$INSTDIR\uninstall.exe"
    RMDir "$INSTDIR"
    ${If} ${RebootFlag}
        RMDir /REBOOTOK "$INSTDIR"
    ${EndIf}
SectionEnd
