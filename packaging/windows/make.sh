#!/usr/bin/env bash
# usage: make.sh BUILD OUTPUT
# Makes an installer, a zip archive and a wheel from a build with cmake/windows.cmake.
set -euo pipefail

here=$(dirname "$(readlink -f "$0")")
build=$(realpath "$1")
output=$(realpath "$2")
version=$(sed -n 's/^CMAKE_PROJECT_VERSION:STATIC=//p' "$build/CMakeCache.txt")
name=clarion-$version-windows-x86_64
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
tree=$work/$name
largest_wheel=100000000 # what the Python Package Index takes

make_installer() {
    # shellcheck disable=SC2016 # NSIS expands it.
    find "$tree" -mindepth 1 -depth \( -type d -printf 'RMDir "$INSTDIR/%P"\n' -o -printf '!insertmacro RemoveFile "%P"\n' \) |
        tr / '\134' >"$work/removals.nsh"
    LC_ALL=C.UTF-8 makensis -V2 -WX -DVERSION="$version" -DTREE="$tree" -DREMOVALS="$work/removals.nsh" \
        -DOUTPUT="$work/$name.exe" "$here/installer.nsi"
}

make_archive() {
    (cd "$work" && cmake -E tar cf "$name.zip" --format=zip "$name")
}

make_wheel() {
    local package=clarion_opencl
    local facts=$work/wheel/$package-$version.dist-info
    mkdir -p "$facts"
    cp -al "$tree" "$work/wheel/$package"
    cp "$here"/wheel/__init__.py "$work/wheel/$package"
    echo "import $package; $package.watch_imports()" >"$work/wheel/$package.pth"
    for file in METADATA WHEEL; do
        sed "s/@VERSION@/$version/; s/@TAG@/win_amd64/" "$here/../wheel/$file" >"$facts/$file"
    done
    cp -r "$here/wheel/entry_points.txt" "$tree"/share/doc/clarion/{LICENSE,copyright,licences} "$facts"
    /usr/bin/python3 -m wheel pack --dest-dir "$work" "$work/wheel" >/dev/null
    if [ "$(stat -c %s "$work"/*.whl)" -ge $largest_wheel ]; then
        echo "package: the wheel has more than $largest_wheel bytes" >&2
        exit 1
    fi
}

cmake --install "$build" --prefix "$tree" --strip >/dev/null
make_installer
make_archive
make_wheel
rm -f "$output"/clarion[-_]*.{exe,zip,whl}
mv "$work"/*.{exe,zip,whl} "$output"
du -h "$2"/clarion[-_]*.{exe,zip,whl}
