#!/usr/bin/env bash
# usage: try.sh FOLDER [TRIAL...]
# Installs the packages that are in the folder, as users would, and runs kernels. This system is not changed.
set -euo pipefail

here=$(dirname "$(readlink -f "$0")")
# shellcheck source=packaging/toolchain.sh
. "$here/../../packaging/toolchain.sh"
packages=$(realpath "$1")
shift
[ $# -gt 0 ] || set -- old-glibc wheel rpm debian-11 debian-13
if ! compgen -G "$packages/clarion*.whl" >/dev/null; then
    echo "There are no packages in $packages: run ./dev package first" >&2
    exit 2
fi

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
chmod a+rx "$work"

# Nothing but the oldest glibc that the packages promise to run on: not even a shell.
make_bare_root() {
    mkdir -p "$1"/{dev,lib64,proc,tmp}
    cp -L "$toolchain"/*/sysroot/lib64/{ld-linux-x86-64.so.2,lib{c.so.6,dl.so.2,m.so.6,pthread.so.0,rt.so.1}} "$1/lib64"
}

in_root() {
    # shellcheck disable=SC2016
    unshare --map-root-user --mount sh -ec 'mount --rbind /dev "$1/dev"; mount --rbind /proc "$1/proc"
        exec env -i HOME=/tmp "$(command -v unshare)" --root "$@"' sh "$@"
}

try_old_glibc() {
    local root=$work/root clarion="/a folder/bin/clarion"
    make_bare_root "$root"
    mkdir "$root/a folder"
    tar -xf "$packages"/clarion-*.tar.gz -C "$root/a folder" --strip-components 1
    in_root "$root" "$clarion" verify --device cpu

    in_root "$root" "$clarion" new /tmp/hello >/dev/null
    cp -L "$toolchain/lib/libOpenCL.so.1" "$root/lib64"
    "$toolchain/bin/x86_64-conda-linux-gnu-gcc" -DKERNEL_FILE='"/tmp/hello/kernel.cl"' \
        -I"$toolchain/include" "$root/tmp/hello/main.c" "$root/lib64/libOpenCL.so.1" -o "$root/hello"
    in_root "$root" "$clarion" run -- "$clarion" profile -o /tmp/recording -- /hello | grep -w scale_and_add

    local printed # without /proc or a home folder
    printed=$(env -i OCL_ICD_VENDORS="/a folder/lib/libclarion.so" "$(command -v unshare)" --map-root-user \
        --root "$root" /hello 2>&1) || true
    echo "$printed"
    [[ $printed == All*right* ]]
}

try_rpm() {
    local root=$work/root
    local rpm=(unshare --map-root-user "$toolchain/bin/rpm" --root "$root" --dbpath /tmp/database --noplugins)
    make_bare_root "$root"
    "${rpm[@]}" --install --nodeps "$packages"/clarion-*.rpm
    [ "$(cat "$root/etc/OpenCL/vendors/clarion.icd")" = /usr/lib/libclarion.so ]
    in_root "$root" /usr/bin/clarion verify --device cpu work-item-ids
    "${rpm[@]}" --erase clarion
    [ -z "$(find "$root"/{etc,usr} -name '*clarion*')" ]
}

try_wheel() {
    local venv="$work/a venv"
    local user=(env -i HOME="$work/home" PATH="$venv/bin:/usr/bin:/bin")
    mkdir "$work/home"
    "$toolchain/bin/python" -m venv "$venv"
    "$venv/bin/pip" install --quiet --disable-pip-version-check "$packages"/clarion*.whl pyopencl
    cd "$work/home"
    "${user[@]}" python "$here/use_pyopencl.py"
    [ -n "$(find "$work/home/.cache/clarion" -type f)" ]
    "${user[@]}" clarion run -- python "$here/use_pyopencl.py"
    "${user[@]}" clarion profile -- python "$here/use_pyopencl.py" | grep -w triple
    "$venv/bin/pip" uninstall --quiet --yes clarion-opencl
    [ -z "$(find "$venv" -iname '*clarion*')" ]
}

try_debian() {
    cp "$packages"/clarion[-_]*.{deb,tar.gz} "$here/in_debian.sh" "$work"
    # shellcheck disable=SC2016
    mmdebstrap --quiet --variant=apt --aptopt='Acquire::Check-Valid-Until "false"' --format=null \
        --customize-hook="sync-in $work /tmp" --customize-hook='chroot "$1" env -i HOME=/root sh /tmp/in_debian.sh' \
        "$1" /dev/null
}

for trial; do
    echo "== $trial"
    find "$work" -mindepth 1 -delete
    case $trial in
    old-glibc | rpm | wheel) ("try_${trial//-/_}") ;;
    debian-11) try_debian bullseye ;;
    debian-13) try_debian trixie ;;
    *) echo "There is no trial $trial" >&2 && exit 2 ;;
    esac
done
echo "The packages passed: $*"
