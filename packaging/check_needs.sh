#!/usr/bin/env bash
# usage: check_needs.sh GLIBC LIBRARIES FILE...
# Fails if a file needs more than that version of glibc and the other libraries, whose names are separated by spaces.
set -euo pipefail
export LC_ALL=C

glibc=$1
allowed=" ld-linux-x86-64.so.2 libc.so.6 libdl.so.2 libm.so.6 libpthread.so.0 librt.so.1 $2 "
shift 2

status=0
complain() {
    echo "$file needs $1" >&2
    status=1
}

for file; do
    headers=$(objdump --private-headers "$file")
    while read -r library; do
        [[ $allowed == *" $library "* ]] || complain "$library"
    done < <(awk '$1 == "NEEDED" { print $2 }' <<<"$headers")
    while read -r needed; do
        [ "$(printf '%s\n' "$needed" "GLIBC_$glibc" | sort --version-sort | tail -n 1)" = "GLIBC_$glibc" ] ||
            complain "$needed, which is newer than glibc $glibc"
    done < <(sed -n '/^Version References:/,$p' <<<"$headers" | grep -o 'GLIBC_.*')
done
exit $status
