# shellcheck shell=bash
# How the scripts choose a Kokkos, configure a build and run its tests.
# shellcheck source=ci/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

# The comment at the top of the running script.
print_usage() { sed -n '2,/^[^#]/s/^# \{0,1\}//p' "$0"; }

# Kokkos' name for the first GPU's architecture.
gpu_architecture() {
  local capability
  capability=$(nvidia-smi --query-gpu=compute_cap --format=csv,noheader 2>/dev/null | sed -n '1s/\.//p') || true
  case $capability in
    70 | 72) echo "VOLTA$capability" ;;
    75) echo TURING75 ;;
    80 | 86 | 87) echo "AMPERE$capability" ;;
    89) echo ADA89 ;;
    90) echo HOPPER90 ;;
    1[0-2][0-9]) echo "BLACKWELL$capability" ;;
    *) fail "found no GPU of a known kind; name its architecture, as in --cuda=HOPPER90" ;;
  esac
}

# Prints the prefix in CMAKE_PREFIX_PATH that holds a Kokkos, if there is one. Debian's own has no threads.
own_kokkos() {
  local prefix prefixes
  IFS=: read -ra prefixes <<<"${CMAKE_PREFIX_PATH:-}"
  for prefix in "${prefixes[@]}"; do
    if compgen -G "$prefix/lib*/cmake/Kokkos/KokkosConfig.cmake" >/dev/null || [[ -f $prefix/KokkosConfig.cmake ]]; then
      realpath "$prefix"
      return
    fi
  done
}

# choose_kokkos [--cuda[=ARCHITECTURE]]: sets `kokkos` to the user's Kokkos, or else to one built here.
choose_kokkos() {
  local cuda=${1:-} architecture=''
  kokkos=$(own_kokkos)
  if [[ -n $cuda ]]; then
    command -v nvcc >/dev/null || fail "--cuda needs the CUDA toolkit's nvcc in PATH"
  fi
  if [[ -z $kokkos ]]; then
    case $cuda in
      --cuda) architecture=$(gpu_architecture) ;;
      --cuda=*)
        architecture=${cuda#*=}
        [[ $architecture =~ ^[A-Z]+[0-9]+$ ]] || fail "$cuda: expected Kokkos' name for it, such as HOPPER90"
        ;;
    esac
    kokkos=$("$root/ci/kokkos" "$architecture")
  fi
  if [[ -n $cuda ]]; then
    export CXX=$kokkos/bin/nvcc_wrapper
    [[ -x $CXX ]] || fail "--cuda: the Kokkos in $kokkos has no bin/nvcc_wrapper"
  fi
}

# configure PRESET FOLDER [CMAKE_OPTION...]. A folder that was made for another Kokkos starts afresh.
configure() {
  local preset=$1 folder=$2
  shift 2
  step "Configuring ${folder#"$root/"}"
  [[ $(cat "$folder/kokkos-prefix" 2>/dev/null) == "$kokkos" ]] || rm -rf "$folder/CMakeCache.txt" "$folder/CMakeFiles"
  CMAKE_PREFIX_PATH=$kokkos${CMAKE_PREFIX_PATH:+:$CMAKE_PREFIX_PATH} \
    cmake -S "$root" -B "$folder" --preset "$preset" --log-level=WARNING \
    -DCMAKE_CXX_COMPILER_LAUNCHER=ccache -DCMAKE_COMPILE_WARNING_AS_ERROR=OFF "$@"
  echo "$kokkos" >"$folder/kokkos-prefix"
}

# compile FOLDER [TARGET...]
compile() {
  local folder=$1
  shift
  step "Building ${folder#"$root/"}"
  cmake --build "$folder" -j "$jobs" --target "${@:-all}"
}

# run_tests FOLDER [CTEST_OPTION...]. Tests run side by side, so their threads are few, unbound and do not spin.
run_tests() {
  local folder=$1
  shift
  step "Testing ${folder#"$root/"}"
  OMP_NUM_THREADS=${OMP_NUM_THREADS:-2} OMP_PROC_BIND=false OMP_WAIT_POLICY=passive \
    ctest --test-dir "$folder" -j "$jobs" --output-on-failure --no-tests=error "$@"
}
