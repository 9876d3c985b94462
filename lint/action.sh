#!/usr/bin/env bash
# The steps of action.yml, which sets the variables: installs label-lint from a wheel, and runs it.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
folder=$RUNNER_TEMP/label-lint
python3 -m venv "$folder/environment"
pip=("$folder/environment/bin/pip" --quiet --disable-pip-version-check)

if [[ -z $WHEEL ]]; then
  wheels=$folder/kept/wheel-$(cd "$here" && find . -type f -print0 | sort -z | xargs -0 cat | sha256sum | cut -c 1-16)
  if ! compgen -G "$wheels/*.whl" >/dev/null; then
    root=$( ((EUID == 0)) || echo sudo)
    $root apt-get update -q
    $root apt-get install -q -y --no-install-recommends g++ libcli11-dev zlib1g-dev libzstd-dev \
      clang-19 libclang-19-dev libclang-cpp19-dev llvm-19-dev libomp-19-dev
    "${pip[@]}" wheel --wheel-dir "$wheels" "$here"
  fi
  WHEEL=$(compgen -G "$wheels/*.whl")
fi
"${pip[@]}" install "$WHEEL"

read -rd '' -a words <<<"$OPTIONS" || true
[[ -z $CHANGED_SINCE ]] || words=("--changed-since=$CHANGED_SINCE" "${words[@]}")
exec "$folder/environment/bin/label-lint" -p "$BUILD_DIR" --format github --cache "$folder/kept/parsed" "${words[@]}"
