# Lavapipe and Vulkan's validation layer, for tests/vulkan. Debian 12's lavapipe cuts long loops short, so they come
# from conda-forge, and are kept outside the checkout.
# shellcheck shell=bash

# Sets `lavapipe` to their folder, or to nothing.
fetch_lavapipe() {
    local packages=(libvulkan-loader 'mesa-lavapipe>=26' vulkan-validation-layers)
    lavapipe=${XDG_CACHE_HOME:-$HOME/.cache}/clarion-lavapipe
    [ "$(cat "$lavapipe/packages" 2>/dev/null)" != "${packages[*]}" ] || return 0
    if [ "$(uname -m)" != x86_64 ] || ! command -v micromamba >/dev/null; then
        echo "dev: the tests of the Vulkan device are left out, since they need x86-64, and micromamba on the PATH" >&2
        lavapipe=
        return
    fi
    echo "Fetching into $lavapipe: ${packages[*]}"
    rm -rf "$lavapipe"
    micromamba create --quiet --yes --prefix "$lavapipe" --override-channels --channel conda-forge "${packages[@]}"
    echo "${packages[*]}" >"$lavapipe/packages"
}
