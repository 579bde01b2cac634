# What the scripts here share.
# shellcheck shell=bash disable=SC2034

windows_tools=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")
# What is slow to make lies outside the checkout. cmake/windows.cmake looks there too.
windows_cache=${XDG_CACHE_HOME:-$HOME/.cache}/clarion-windows
mkdir -p "$windows_cache"

# Waits while another checkout does the same step. The lock lasts as long as the script.
lock_step() {
    exec 9>"$windows_cache/$1.lock"
    flock --nonblock 9 || { echo "Waiting for another build of $1" && flock 9; }
}
