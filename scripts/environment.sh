# shellcheck shell=bash
# Sourced by the other scripts: creates the conda environment where it is missing or outdated, and enters it.
# A script that sets only_to_run first does without clang and its tools.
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

# The environment keeps a copy of the list that it was made from.
wanted=$(<"$root/environment.yml")
made=$(cat "$prefix/environment.yml" 2>/dev/null || true)
[[ -z ${only_to_run:-} || $made == "$wanted" ]] || wanted=$(grep -v '^  - clang' <<<"$wanted")
if [[ $made != "$wanted" ]]; then
    installer=$(find_installer)
    echo "Fetching the compilers and libraries from conda-forge into $prefix; this is done once." >&2
    mapfile -t packages < <(sed -n '/^dependencies:/,$s/^  - //p' <<<"$wanted")
    [[ -d $prefix/conda-meta ]] && action=install || action=create
    "$installer" "$action" --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge "${packages[@]}" >&2
    echo "$wanted" >"$prefix/environment.yml"
fi

# What `conda activate` does, whichever installer made the environment.
export CONDA_PREFIX=$prefix PATH=$prefix/bin:$PATH
set +u
for script in "$prefix"/etc/conda/activate.d/*.sh; do source "$script"; done
set -u
export CMAKE_PREFIX_PATH=$prefix:${CMAKE_PREFIX_PATH:-}

# build [TARGET]: configures build/ on first use and brings it up to date.
build() {
    local jobs=${JOBS:-$(nproc)}
    [[ -x $root/build/gridlens ]] ||
        echo "Building in $root/build, $jobs files at a time. This takes some minutes; later starts do not." >&2
    [[ -f $root/build/build.ninja ]] || cmake -S "$root" -B "$root/build" -G Ninja --log-level=WARNING \
        -DGRIDLENS_WERROR="${GRIDLENS_WERROR:-OFF}" >&2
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

need_opengl() {
    has_library 'libGLX_(mesa|nvidia)' && has_library 'libEGL_(mesa|nvidia)' ||
        need_packages "an OpenGL driver" libgl1-mesa-dri libglx-mesa0 libegl-mesa0
}
