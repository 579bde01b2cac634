#!/usr/bin/env bash
# usage: wine.sh [--display] PROGRAM [ARGUMENT...]
#        wine.sh --start | --stop
# Runs a Windows program in the project's own wine prefix, or in WINEPREFIX. --start makes the prefix if there is none,
# and leaves wine's server running, which else starts again for each program and keeps its pipes open.
set -euo pipefail
export WINEPREFIX=${WINEPREFIX:-${XDG_CACHE_HOME:-$HOME/.cache}/clarion-windows/wine} WINEDEBUG=${WINEDEBUG:--all}
# Wine takes the encoding of file names from the locale. Without the overrides it would ask to download .NET and a
# browser, add to the desktop's menus, open a debugger at each crash, poll for joysticks, and offer Linux's OpenCL.
export LC_ALL=C.UTF-8 WINEDLLOVERRIDES="mscoree,mshtml,winemenubuilder.exe,winedbg.exe,winebus.sys=d;opencl=n;${WINEDLLOVERRIDES:-}"
[ "${1:-}" = --display ] || unset DISPLAY
# Debian's wine has no preloader, so a heap at a random place now and then lies where Windows has fixed pages. The
# program then ends with status 1 before it starts.
wine=(setarch --addr-no-randomize /usr/lib/wine/wine64)

case ${1:-} in
--start)
    mkdir -p "$WINEPREFIX"
    exec </dev/null >/dev/null 2>&1
    wineserver --persistent=1800 || true # It may be running.
    [ -f "$WINEPREFIX/complete" ] || { "${wine[@]}" winecfg -v win10 && touch "$WINEPREFIX/complete"; }
    rm -f "$WINEPREFIX/drive_c/windows/system32/opencl.dll"
    "${wine[@]}" cmd /c exit # Wine's services start with the first program, and keep its streams.
    ;;
--stop) wineserver --kill || true ;;
--display) exec "${wine[@]}" "${@:2}" ;;
*) exec "${wine[@]}" "$@" ;;
esac
