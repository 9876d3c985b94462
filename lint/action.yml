name: label-lint
description: Annotates Kokkos launches without a label, and entry points without a profiling region.
inputs:
  build-dir:
    description: The folder with compile_commands.json.
    default: build
  wheel:
    description: The path or URL of a label-lint wheel. Without one, it is built once and kept in the cache.
    default: ""
  changed-since:
    description: Report only what the changes since this revision touch. The checkout must have it.
    default: ""
  options:
    description: Further options, separated by white space.
    default: ""
runs:
  using: composite
  steps:
    - uses: actions/cache@v4
      with:
        path: ${{ runner.temp }}/label-lint/kept
        key: label-lint-${{ runner.arch }}-${{ github.job }}-${{ github.sha }}
        restore-keys: label-lint-${{ runner.arch }}-${{ github.job }}-
    - shell: bash
      run: bash "$GITHUB_ACTION_PATH/action.sh"
      env:
        BUILD_DIR: ${{ inputs.build-dir }}
        WHEEL: ${{ inputs.wheel }}
        CHANGED_SINCE: ${{ inputs.changed-since }}
        OPTIONS: ${{ inputs.options }}
