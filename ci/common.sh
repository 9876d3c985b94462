# shellcheck shell=bash
# What every script in ci/ shares: the folders, progress lines and package installation.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
cache=${KSPARSE_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/ksparse}
jobs=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}
export root cache jobs
export CCACHE_BASEDIR=$root CCACHE_NOHASHDIR=1

step() { printf '\n== [%d:%02d] %s\n' $((SECONDS / 60)) $((SECONDS % 60)) "$*" >&2; }

fail() {
  printf '%s: %s\n' "$(basename "$0")" "$*" >&2
  exit 2
}

as_root() {
  if ((EUID == 0)); then
    "$@"
  elif command -v sudo >/dev/null; then
    sudo "$@"
  else
    fail "this needs root, and there is no sudo: $*"
  fi
}

# Installs what is missing of one set of ci/packages.txt.
install_packages() {
  local set package probe missing=()
  while read -r set package probe; do
    [[ $set == "$1" ]] || continue
    if command -v apt-get >/dev/null; then
      [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] && continue
    elif command -v "$probe" >/dev/null || [[ -e /usr/include/$probe || -e /usr/local/include/$probe ]]; then
      continue
    fi
    missing+=("$package")
  done <"$root/ci/packages.txt"
  ((${#missing[@]})) || return 0
  command -v apt-get >/dev/null ||
    fail "there is no apt here; install your system's equivalents of these Debian packages: ${missing[*]}"
  step "Installing ${missing[*]}"
  as_root dpkg --configure -a
  as_root apt-get update -q
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -q -y --no-install-recommends "${missing[@]}"
}
