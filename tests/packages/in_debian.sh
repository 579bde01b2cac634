#!/bin/sh
# Runs in a fresh Debian root, with the packages in /tmp.
set -eu
export PATH=/usr/sbin:/usr/bin:/sbin:/bin DEBIAN_FRONTEND=noninteractive
cd /tmp

has_no_compiler() {
    for tool in cc clang gcc ld; do
        ! command -v $tool || return 1
    done
}

mkdir unpacked
tar -xf clarion-*.tar.gz -C unpacked --strip-components 1
has_no_compiler
unpacked/bin/clarion verify --device cpu

apt-get install --yes --no-install-recommends ./clarion_*.deb clinfo >/dev/null 2>&1
has_no_compiler
dpkg --verify clarion
clinfo --list | grep Clarion
clarion doctor
clarion profile -- clinfo | grep clCreateKernel

apt-get remove --yes clarion >/dev/null 2>&1
[ -z "$(find /etc /usr /var/lib/dpkg -name '*clarion*')" ]
