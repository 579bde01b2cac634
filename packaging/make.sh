#!/usr/bin/env bash
# usage: make.sh BUILD OUTPUT
# Makes an archive, a .deb, an .rpm and a wheel from a build with cmake/conda.cmake.
set -euo pipefail
umask 022 # The folders in the packages must be readable by everyone.

here=$(dirname "$(readlink -f "$0")")
# shellcheck source=packaging/toolchain.sh
. "$here/toolchain.sh"
use_toolchain

build=$(realpath "$1")
output=$(realpath "$2")
version=$("$build/bin/clarion" --version | cut -d ' ' -f 2)
work=$build/packages
name=clarion-$version-linux-x86_64
tree=$work/$name
largest_wheel=100000000 # what the Python Package Index takes

fail() {
    echo "package: $*" >&2
    exit 1
}

fill_in() {
    sed "s/@VERSION@/$version/; s/@GLIBC@/$oldest_glibc/; s/@TAG@/manylinux_${oldest_glibc/./_}_x86_64/" "$here/$1"
}

tar_of() {
    tar --create --gzip --sort=name --owner=0 --group=0 --numeric-owner "$@"
}

# Jansson comes only as a shared library. Our programs use it, and the libraries that enter an application do not.
# Unlike a RUNPATH, an RPATH comes before the user's LD_LIBRARY_PATH.
bind_libraries() {
    local file
    install -D -m 644 "$toolchain/lib/libjansson.so.4" "$tree/lib/clarion/libjansson.so.4"
    for file in "$tree"/lib/*.so "$tree"/lib/clarion/*; do
        patchelf --remove-rpath "$file"
    done
    patchelf --force-rpath --set-rpath "\$ORIGIN/../lib/clarion" "$tree/bin/clarion"
    patchelf --force-rpath --set-rpath "\$ORIGIN/../../lib/clarion" "$tree/libexec/clarion/clarion-cc"
}

make_tree() {
    cmake --install "$build" --prefix "$tree" --strip --component Unspecified >/dev/null
    cp -r "$toolchain/notices" "$tree/share/doc/clarion/licences"
    bind_libraries
    "$here/check_needs.sh" "$oldest_glibc" "" "$tree"/lib/*.so "$tree"/lib/clarion/*
    "$here/check_needs.sh" "$oldest_glibc" libjansson.so.4 "$tree/bin/clarion" "$tree/libexec/clarion/clarion-cc"
}

# The tree below /usr, and the file that registers the driver.
make_system_tree() {
    mkdir "$1"
    cp -a "$tree" "$1/usr"
    DESTDIR=$1 cmake --install "$build" --prefix /usr --component register >/dev/null
}

make_archive() {
    tar_of --file "$work/$name.tar.gz" --directory "$work" "$name"
}

make_deb() {
    mkdir -p "$work/deb/control"
    cd "$work/deb"
    make_system_tree "$PWD/data"
    fill_in debian/control | sed "s/@KIBIBYTES@/$(du -sk data | cut -f 1)/" >control/control
    (cd data && find . -type f -printf '%P\0' | sort -z | xargs -0 md5sum) >control/md5sums
    echo 2.0 >debian-binary
    tar_of --file control.tar.gz --directory control .
    tar_of --file data.tar.gz --directory data .
    llvm-ar rcD "$work/clarion_${version}_amd64.deb" debian-binary control.tar.gz data.tar.gz
}

# rpmbuild cannot work in a path that has a space.
make_rpm() {
    rpm_folder=$(mktemp -d /tmp/clarion-rpm.XXXXXX)
    trap 'rm -r "$rpm_folder"' EXIT
    cd "$rpm_folder"
    make_system_tree "$PWD/data"
    fill_in rpm/clarion.spec >clarion.spec
    # It looks for these in /usr/bin, and on some systems they are only in /bin.
    local tool tools=()
    for tool in chmod mkdir rm; do
        tools+=(--define "__$tool $(command -v $tool)")
    done
    rpmbuild "${tools[@]}" --quiet -bb --define "_topdir $PWD" --define "_tmppath $PWD" \
        --define "_dbpath $PWD/database" --define "_buildhost localhost" --define "tree $PWD/data" clarion.spec
    mv RPMS/*/*.rpm "$work"
}

make_wheel() {
    local package=clarion_opencl
    mkdir -p "$work/wheel/$package-$version.dist-info" "$work/wheel/pyopencl/.libs"
    cd "$work/wheel"
    cp -a "$tree" $package
    cp "$here"/wheel/*.py $package
    # PyOpenCL's wheel has a loader that also reads its own folder, and the dynamic linker expands this from there.
    echo "\$ORIGIN/../../$package/lib/libclarion.so" >pyopencl/.libs/clarion.icd
    cd "$package-$version.dist-info"
    for file in METADATA WHEEL entry_points.txt; do
        fill_in wheel/$file >$file
    done
    cp -r "$tree"/share/doc/clarion/{LICENSE,copyright,licences} .
    python -m wheel pack --dest-dir "$work" "$work/wheel" >/dev/null
    [ "$(stat -c %s "$work"/*.whl)" -lt $largest_wheel ] || fail "the wheel has more than $largest_wheel bytes"
}

rm -rf "$work" "$output"/clarion[-_]*.{tar.gz,deb,rpm,whl}
make_tree
jobs=()
for kind in archive deb rpm wheel; do
    "make_$kind" &
    jobs+=($!)
done
status=0
for job in "${jobs[@]}"; do
    wait "$job" || status=1
done
[ $status -eq 0 ] || fail "no package was made"
mv "$work"/*.{tar.gz,deb,rpm,whl} "$output"
rm -r "$work"
du -h "$2"/clarion[-_]*.{tar.gz,deb,rpm,whl}
