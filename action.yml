name: masterwork
description: Run a masterwork spec, and fail unless its candidate is accepted.

inputs:
  spec:
    description: The spec to run, as a path from the workspace.
    required: true
  gates:
    description: Gates or folders of gates to recheck before the run, one path to a line.
    default: ""
  since:
    description: >-
      A git revision. Fail if a gate, lock, pilot or ledger file that existed then was changed
      or removed, except a standing gate's lock that was amended on the record.
      Without `gates`, the spec's own gate is checked.
    default: ""

outputs:
  verdict:
    description: The run's verdict, also when the action fails. Empty after bad input or a fault.
    value: ${{ steps.run.outputs.verdict || steps.gate.outputs.verdict }}
  dir:
    description: The run's folder, also when the action fails. Empty if the run left none.
    value: ${{ steps.run.outputs.dir }}
  chosen:
    description: The accepted candidate that the gate's `choose` names. Empty if there is none, or the action fails.
    value: ${{ steps.run.outputs.chosen }}

# Inputs reach the scripts through env alone, so that none is ever read as shell.
runs:
  using: composite
  steps:
    - uses: actions/setup-go@v7
      with:
        go-version-file: ${{ github.action_path }}/go.mod
        cache: false # its key must be a file in the workspace, where the action need not lie

    - id: build
      name: Build masterwork
      shell: bash
      env:
        CGO_ENABLED: "0"
        GOWORK: "off" # a vendored copy may lie under the caller's go.work
      run: |
        cd "$GITHUB_ACTION_PATH"
        go build -buildvcs=false -o "$RUNNER_TEMP/masterwork-bin/" ./cmd/masterwork
        echo "$RUNNER_TEMP/masterwork-bin" >>"$GITHUB_PATH"

    - id: gate
      name: Recheck the gates
      if: inputs.gates != '' || inputs.since != ''
      shell: bash
      env:
        MASTERWORK_GATES: ${{ inputs.gates || inputs.spec }}
        MASTERWORK_SINCE: ${{ inputs.since }}
      run: |
        args=(${MASTERWORK_SINCE:+"--since=$MASTERWORK_SINCE"} --)
        while read -r path; do
          if [ -n "$path" ]; then args+=("$path"); fi
        done <<<"$MASTERWORK_GATES"
        status=0
        masterwork gate "${args[@]}" || status=$?
        if [ "$status" -eq 4 ]; then echo "verdict=HELD_AT_GATE" >>"$GITHUB_OUTPUT"; fi
        exit "$status"

    - id: run
      name: Run the spec
      shell: bash
      env:
        MASTERWORK_SPEC: ${{ inputs.spec }}
      run: |
        printed=$RUNNER_TEMP/masterwork-run.txt
        status=0
        masterwork run --require ACCEPTED -- "$MASTERWORK_SPEC" | tee "$printed" || status=$?
        # Every ending names its folder on the last line. The verdict is the record's first.
        dir=$(sed -n '$s/^files: //p' "$printed")
        if [ -n "$dir" ]; then
          verdict=$(sed -n '/"verdict":/{s/.*: "\([A-Z_]*\)".*/\1/p;q;}' "$dir/record.json")
          printf 'verdict=%s\ndir=%s\n' "$verdict" "$dir" >>"$GITHUB_OUTPUT"
        fi
        # Only a run that may be acted on has a choice. The run has restored its record, if that was reformatted.
        if [ "$status" -eq 0 ]; then
          # The record's own field is the least indented. A name has no control character, so it stays on one line.
          # JSON's escapes become printf's, so that a backslash in a name is never read as one.
          escaped=$(LC_ALL=C sed -n '/^  "chosen": "/{
            s/^  "chosen": "\(.*\)",*$/\1/
            s/\\\\/\\0134/g
            s/\\"/"/g
            s/\\u2028/\\0342\\0200\\0250/g
            s/\\u2029/\\0342\\0200\\0251/g
            p
          }' "$dir/record.json")
          if [ -n "$escaped" ]; then printf 'chosen=%b\n' "$escaped" >>"$GITHUB_OUTPUT"; fi
        fi
        exit "$status"
