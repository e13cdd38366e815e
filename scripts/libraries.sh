# shellcheck shell=bash
# Sourced by scripts/web and scripts/windows. conda-forge has no libraries for their targets, so they are built from
# Debian's source packages.
library_sources=$(prefix_of sources)
export GRIDLENS_LIBRARY_SOURCES=$library_sources

# enter_cross GROUP...: like enter, but without the flags that conda sets for Linux's compiler.
enter_cross() {
    enter "$@"
    unset CFLAGS CXXFLAGS CPPFLAGS LDFLAGS
}

# The Debian archive that this system uses, unless DEBIAN_MIRROR names one.
debian_mirror() {
    local found=${DEBIAN_MIRROR:-}
    # shellcheck disable=SC2016
    [[ -n $found ]] || found=$(apt-get indextargets --no-release-info --format '$(REPO_URI)' | grep -m1 '/debian/$') ||
        { echo "This system has no Debian archive among its sources; set DEBIAN_MIRROR to one." >&2 && return 1; }
    echo "$found"
}

# fetch_sources SUITE PACKAGE...: unpacks in $library_sources, with Debian's patches, each that is not there yet and
# that the mirror has. apt checks the signatures, with lists of its own, so the system's stay as they are.
fetch_sources() {
    local suite=$1 package missing=() keys=/usr/share/keyrings/debian-archive-keyring.gpg work mirror
    for package in "${@:2}"; do [[ -d $library_sources/$package ]] || missing+=("$package"); done
    ((${#missing[@]} > 0)) || return 0
    command -v dpkg-source >/dev/null && [[ -f $keys ]] ||
        need_packages "Debian's tools for source packages" dpkg-dev debian-archive-keyring

    mirror=$(debian_mirror)
    mkdir -p "$library_sources"
    work=$(mktemp -d "$library_sources/.fetching-XXXXXX")
    mkdir -p "$work/lists/partial"
    echo "deb-src [signed-by=$keys] $mirror $suite main" >"$work/sources.list"
    local apt=(apt-get -qq -o "Dir::Etc::SourceList=$work/sources.list" -o Dir::Etc::SourceParts=- -o Dir::Cache="$work"
        -o "Dir::State::Lists=$work/lists" -o "APT::Sandbox::User=$(id -un)")
    echo "Fetching the sources of ${missing[*]} from Debian $suite into $library_sources; this is done once." >&2
    "${apt[@]}" update --error-on=any >&2
    for package in "${missing[@]}"; do
        (cd "$work" && "${apt[@]}" source --only-source --download-only "$package" >/dev/null) || continue
        dpkg-source --no-check --extract "$work/${package}_"*.dsc "$work/$package" >/dev/null
        mv -T "$work/$package" "$library_sources/$package"
    done
    rm -rf "$work"
}

# fetch_libraries [PACKAGE...]: those that both targets need, and these.
fetch_libraries() {
    local package stable=(zlib libpng1.6 libjpeg-turbo libzip giflib "$@")
    fetch_sources trixie "${stable[@]}"
    fetch_sources bookworm "${stable[@]}" # A mirror can list an update before it has the files.
    fetch_sources forky imgui             # The stable suites' are older than 1.92, which draws text at any size.
    for package in "${stable[@]}" imgui; do
        [[ -d $library_sources/$package ]] || { echo "Could not fetch Debian's source package $package." >&2 && return 1; }
    done
}

# cross_build TREE: brings a build tree that has been set up up to date.
cross_build() {
    if [[ -n ${GRIDLENS_WERROR:-} ]] && ! grep -qxF "GRIDLENS_WERROR:BOOL=$GRIDLENS_WERROR" "$1/CMakeCache.txt"; then
        cmake "$1" --log-level=WARNING -DGRIDLENS_WERROR="$GRIDLENS_WERROR" >&2
    fi
    cmake --build "$1" --parallel "${JOBS:-$(nproc)}" >&2
}
