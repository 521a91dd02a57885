#!/usr/bin/env bash
# Installs what is missing of the named needs, on Debian or Ubuntu; elsewhere it names the packages.
# A need is tried, not looked up, so a library from a module or from conda counts.
# `make deps` runs this, and passes the compiler and the libraries' flags in the environment.
#
#   install-deps.sh NEED...
#   install-deps.sh --check NEED...    installs nothing
#   install-deps.sh --list NEED...     prints Debian's packages
set -euo pipefail

read -ra compiler <<<"${CC:-cc}"
read -ra mpi_compiler <<<"${MPICC:-mpicc}"

# need | apt | dnf | conda-forge | usual module
packages="
compiler|gcc g++ libc6-dev|gcc gcc-c++|c-compiler cxx-compiler|gcc
libconfig|libconfig-dev pkg-config|libconfig-devel pkgconf-pkg-config|libconfig pkg-config|libconfig
hdf5|libhdf5-dev pkg-config|hdf5-devel|hdf5|hdf5
mpi|libopenmpi-dev openmpi-bin|openmpi-devel|openmpi|openmpi
cmocka|libcmocka-dev|libcmocka-devel|cmocka|
python|python3-pytest python3-pytest-xdist python3-numpy python3-h5py python3-matplotlib \
python3-xarray python3-h5netcdf python3-netcdf4|python3-pytest python3-pytest-xdist python3-numpy \
python3-h5py python3-matplotlib python3-xarray python3-h5netcdf python3-netcdf4|pytest pytest-xdist \
numpy h5py matplotlib xarray h5netcdf netcdf4|python
strace|strace|strace|strace|
lint|clang clang-format clang-tidy libomp-dev shellcheck python3-venv|clang clang-tools-extra \
libomp-devel ShellCheck|clang-tools llvm-openmp shellcheck|
fuzz|clang libclang-rt-dev|clang compiler-rt|clang compiler-rt|llvm
"

# links HEADER FUNCTION FLAGS [COMPILER...]
links() {
    local header=$1 function=$2 flags program status=0
    read -ra flags <<<"$3"
    shift 3
    (($#)) || set -- "${compiler[@]}"
    program=$(mktemp)
    {
        printf '#include <%s>\n' stdarg.h stddef.h stdint.h setjmp.h "$header"
        echo "int main(void) { void *volatile f = (void *)$function; return !f; }"
    } | "$@" -x c - -x none -o "$program" "${flags[@]}" 2>/dev/null || status=1
    rm -f "$program"
    return $status
}

is_met() {
    case $1 in
    compiler) links omp.h omp_get_max_threads "-fopenmp ${RUNTIME_LIBS:-}" ;;
    libconfig) links libconfig.h config_init "${CONFIG_FLAGS:--lconfig}" ;;
    hdf5) links hdf5_hl.h H5DSset_scale "${HDF5_FLAGS:--lhdf5_hl -lhdf5}" ;;
    mpi) links mpi.h MPI_File_write_all "" "${mpi_compiler[@]}" ;;
    cmocka) links cmocka.h _cmocka_run_group_tests "${CMOCKA_FLAGS:--lcmocka}" ;;
    python) "${PYTHON:-python3}" -c "${PYTHON_PROBE:-import pytest}" 2>/dev/null ;;
    strace) hash strace 2>/dev/null ;;
    lint)
        hash clang-format clang-tidy shellcheck 2>/dev/null &&
            links omp.h omp_get_max_threads -fopenmp clang &&
            python3 -c 'import ensurepip' 2>/dev/null
        ;;
    fuzz) links stdlib.h exit "-fsanitize=fuzzer-no-link,address" clang ;;
    *) echo "install-deps.sh: unknown need: $1" >&2 && exit 2 ;;
    esac
}

# The packages for all missing needs, from one column of the table.
column() {
    for need in "${missing[@]}"; do
        grep "^$need|" <<<"$packages" | cut -d'|' -f"$1"
    done | tr ' ' '\n' | awk 'NF && !seen[$0]++' | paste -sd' '
}

name_packages() {
    cat >&2 <<END
Not found: ${missing[*]}. $1
  Debian, Ubuntu:  sudo apt-get install $(column 2)
  Fedora, RHEL:    sudo dnf install $(column 3)
  conda (no root): conda install -c conda-forge $(column 4)
  a cluster:       module avail $(column 5)
For a library in a place of your own, see docs/install.md.
END
}

install_with_apt() {
    local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -q -o DPkg::Lock::Timeout=300) names
    command -v apt-get >/dev/null || return 1
    if ((EUID != 0)); then
        command -v sudo >/dev/null && sudo true || return 1
        apt=(sudo "${apt[@]}")
    fi
    read -ra names <<<"$(column 2)"
    echo "Installing ${names[*]}"
    # One unreachable source of other software must not stop this.
    "${apt[@]}" update || true
    "${apt[@]}" install -y --no-install-recommends "${names[@]}"
}

if [[ ${1:-} == --list ]]; then
    missing=("${@:2}")
    column 2
    exit
fi

only_check=false
if [[ ${1:-} == --check ]]; then
    only_check=true
    shift
fi
missing=()
for need in "$@"; do
    is_met "$need" || missing+=("$need")
done

if ((${#missing[@]} == 0)); then
    $only_check || echo "Nothing to install."
elif $only_check; then
    name_packages "Run \`make deps\`, or:"
    exit 1
elif ! install_with_apt; then
    name_packages "Installing needs apt-get, as root or through sudo. Instead:"
    # The solver builds and runs without what the tests and the plots need.
    for need in "${missing[@]}"; do
        [[ $need == cmocka || $need == python || $need == strace ]] || exit 1
    done
fi
