# shellcheck shell=bash
# Sourced by the other scripts: the conda environment, the build, and the system's packages.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
prefix=${GRIDLENS_ENV:-$root/.conda/env}

find_installer() {
    command -v micromamba || command -v mamba || command -v conda || fetch_micromamba
}

fetch_micromamba() {
    local program=$root/.conda/micromamba platform=linux-64
    [[ $(uname -m) == aarch64 ]] && platform=linux-aarch64
    local url=https://github.com/mamba-org/micromamba-releases/releases/download/2.3.2-0/micromamba-$platform
    if [[ ! -x $program ]]; then
        echo "Fetching micromamba" >&2
        mkdir -p "$root/.conda"
        if ! { curl -fsSL "$url" -o "$program.part" || wget -q "$url" -O "$program.part"; }; then
            echo "Could not fetch $url; install micromamba, mamba or conda and try again." >&2
            return 1
        fi
        chmod +x "$program.part"
        mv "$program.part" "$program"
    fi
    echo "$program"
}

# fetch GROUP...: fetches what the environment lacks of these groups of environment*.yml.
fetch() {
    local group packages=() installer action=create
    for group in "$@"; do
        mapfile -t -O "${#packages[@]}" packages < <(sed -sn "/^  # $group\$/,/^  # /s/^  - //p" "$root"/environment*.yml)
    done
    local fetched=$prefix/fetched.txt # Every package that has been asked for, as it was asked for.
    if [[ ! -f $fetched ]] || printf '%s\n' "${packages[@]}" | grep -qvxFf "$fetched"; then
        installer=$(find_installer)
        echo "Fetching what '$*' needs from conda-forge into $prefix; this is done once." >&2
        [[ ! -d $prefix/conda-meta ]] || action=install
        "$installer" "$action" --yes --prefix "$prefix" --override-channels --channel conda-forge "${packages[@]}" >&2
        printf '%s\n' "${packages[@]}" >>"$fetched"
    fi
}

# prefix_of NAME: the folder of another environment than the main one.
prefix_of() {
    [[ -n ${GRIDLENS_ENV:-} ]] && echo "$GRIDLENS_ENV-$1" || echo "$root/.conda/$1"
}

# enter GROUP...: fetches these groups and the common one, and enters the environment.
enter() {
    local script
    fetch common "$@"

    # What `conda activate` does, whichever installer made the environment.
    export CONDA_PREFIX=$prefix PATH=$prefix/bin:$PATH
    set +u
    for script in "$prefix"/etc/conda/activate.d/*.sh; do source "$script"; done
    set -u
    export CMAKE_PREFIX_PATH=$prefix:${CMAKE_PREFIX_PATH:-}
}

# configure NAME=VALUE...: sets build/ up with these GRIDLENS_ options, unless it has them already.
configure() {
    local settings=("${@/#/GRIDLENS_}" ${GRIDLENS_WERROR:+"GRIDLENS_WERROR=$GRIDLENS_WERROR"})
    if [[ ! -f $root/build/build.ninja ]] ||
        printf '%s\n' "${settings[@]/=/:BOOL=}" | grep -qvxFf "$root/build/CMakeCache.txt"; then
        cmake -S "$root" -B "$root/build" -G Ninja --log-level=WARNING "${settings[@]/#/-D}" >&2
    fi
}

# For the scripts that need only the program. With GRIDLENS_CUDA=off, nothing of CUDA is fetched or built.
enter_to_run() {
    if [[ ${GRIDLENS_CUDA:-} == off ]]; then
        enter run
        configure GPU=OFF TOOLCHAIN=OFF TESTS=OFF
    else
        enter run cuda
        configure GPU=ON TOOLCHAIN=ON
    fi
}

# build [TARGET]: brings build/ up to date.
build() {
    local jobs=${JOBS:-$(nproc)}
    [[ -x $root/build/gridlens ]] ||
        echo "Building in $root/build, $jobs folders at a time. This takes a few minutes; later starts do not." >&2
    cmake --build "$root/build" --parallel "$jobs" --target "${1:-all}" >&2
}

# need_packages WHAT PACKAGE...: installs Debian or Ubuntu packages as root; otherwise says what to install and fails.
need_packages() {
    local what=$1
    shift
    if ((EUID == 0)) && command -v apt-get >/dev/null; then
        echo "Installing $what: $*" >&2
        apt-get update -qq >&2
        DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "$@" >&2
    else
        echo "gridlens needs $what; on Debian or Ubuntu: sudo apt-get install $*" >&2
        return 1
    fi
}

# has_library PATTERN: whether the system, not the environment, has such a shared library.
has_library() {
    [[ $(PATH=$PATH:/sbin:/usr/sbin ldconfig -p) =~ $1 ]]
}

need_browser() {
    command -v chromium >/dev/null && command -v chromedriver >/dev/null ||
        need_packages "a browser" --no-install-recommends chromium chromium-driver
}

need_opengl() {
    has_library 'libGLX_(mesa|nvidia)' && has_library 'libEGL_(mesa|nvidia)' ||
        need_packages "an OpenGL driver" libgl1-mesa-dri libglx-mesa0 libegl-mesa0
}
