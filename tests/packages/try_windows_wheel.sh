#!/usr/bin/env bash
# usage: try_windows_wheel.sh FOLDER
# Installs the folder's wheel beside PyOpenCL in a new Python for Windows, under wine, and runs a kernel.
set -euo pipefail

here=$(dirname "$(readlink -f "$0")")
wine=$here/../../tools/windows/wine.sh
wheel=$(realpath "$1"/clarion*win_amd64.whl)
work=$(mktemp -d)
# Wine's own C library lacks functions that NumPy needs.
export WINEPREFIX=$work/wine WINEDLLOVERRIDES=ucrtbase=n,b
trap '"$wine" --stop; rm -rf "$work"' EXIT
home="$work/a python"
site=$home/Lib/site-packages

# Under wine, Python takes only pipes for its streams.
run() {
    echo | "$wine" "$@" 2>&1 | cat
}

micromamba create --quiet --yes --prefix "$home" --platform win-64 --channel conda-forge python=3.12 pip ucrt
mv "$home"/lib/python3.12/site-packages/* "$site"
rm -r "${home:?}/lib" "$home/DLLs/_wmi.pyd" # Wine 8 ends a program that uses the second.
/usr/bin/python3 -m pip download --quiet --dest "$work/wheels" --platform win_amd64 --python-version 3.12 \
    --only-binary :all: pyopencl
"$wine" --start
cd "$work"
run "$home/python.exe" -m pip install --quiet --no-compile --no-index --no-warn-script-location \
    --find-links wheels "Z:$wheel" pyopencl

echo "== As an administrator, which everyone is under wine"
run "$home/python.exe" -c 'import pyopencl' | grep clarion-register
run "$home/Scripts/clarion-register.exe"
run "$home/python.exe" -W error::UserWarning "$here/use_pyopencl.py"
run "$home/Scripts/clarion-register.exe" --remove

echo "== With nothing registered, and a loader that reads its variables as PyOpenCL's does for other users"
cp "$site/clarion_opencl/bin/OpenCL.dll" "$site"/pyopencl.libs/opencl-*.dll
run "$home/python.exe" -W ignore "$here/use_pyopencl.py"
run "$home/Scripts/clarion.exe" profile -- "$home/python.exe" "Z:$here/use_pyopencl.py" | grep -w triple

run "$home/python.exe" -m pip uninstall --quiet --yes clarion-opencl
[ -z "$(find "$home" -iname '*clarion*')" ]
echo "The wheel passed"
