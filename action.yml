name: stallcheck
description: Finds code that blocks an event loop, and annotates the lines at fault.

inputs:
  path:
    description: The file or folder to report on.
    default: .
  format:
    description: github, sarif, json or text.
    default: github
  output:
    description: A file to write the report to, instead of the log.
    default: ''
  since:
    description: Report only the findings that this git ref did not have. The checkout must hold it.
    default: ''
  fail-on:
    description: error, warning or never.
    default: warning
  args:
    description: More arguments for `stallcheck check`, one on each line.
    default: ''
  cxx:
    description: Set to true to check C and C++ too, which installs Clang 19.
    default: 'false'

runs:
  using: composite
  steps:
    - id: source
      name: Identify the version
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        hash=$(find CMake* analyzer cmake fixtures grammars rules -type f -print0 | sort -z | xargs -0 sha256sum | sha256sum)
        echo "hash=${hash%% *}" >>"$GITHUB_OUTPUT"

    - id: cache
      name: Restore the program
      uses: actions/cache/restore@v5
      with:
        path: ${{ runner.temp }}/stallcheck
        key: stallcheck-${{ runner.os }}-${{ runner.arch }}-${{ inputs.cxx }}-${{ steps.source.outputs.hash }}

    - id: install
      name: Install what is missing
      shell: bash
      env:
        CXX_WANTED: ${{ inputs.cxx }}
        CACHED: ${{ steps.cache.outputs.cache-hit }}
      run: |
        # shellcheck source=/dev/null
        source "$GITHUB_ACTION_PATH/tools/setup.sh"
        if [[ $CXX_WANTED == true ]]; then install_packages cxx; fi
        if [[ $CACHED != true ]]; then "$GITHUB_ACTION_PATH/tools/install" "$RUNNER_TEMP/stallcheck"; fi

    # Saved here and not at the end of the job, where findings would prevent it.
    - name: Save the program
      if: steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v5
      with:
        path: ${{ runner.temp }}/stallcheck
        key: ${{ steps.cache.outputs.cache-primary-key }}

    - id: check
      name: Check
      shell: bash
      env:
        TARGET: ${{ inputs.path }}
        FORMAT: ${{ inputs.format }}
        OUTPUT: ${{ inputs.output }}
        SINCE: ${{ inputs.since }}
        FAIL_ON: ${{ inputs.fail-on }}
        ARGS: ${{ inputs.args }}
      run: |
        arguments=(--format "$FORMAT" --fail-on "$FAIL_ON" ${OUTPUT:+--output "$OUTPUT"} ${SINCE:+--since "$SINCE"})
        while IFS= read -r argument; do
          if [[ -n $argument ]]; then arguments+=("$argument"); fi
        done <<<"$ARGS"
        "$RUNNER_TEMP/stallcheck/bin/stallcheck" check "${arguments[@]}" -- "$TARGET"
