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
  comment:
    description: >-
      With `true`, keep one comment on the pull request up to date, with the verdict and the cases that got worst.
      The job needs the permission `pull-requests: write`.
    default: "false"
  token:
    description: The token that writes the comment. No arm is given it.
    default: ${{ github.token }}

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

    # This takes down an earlier verdict at once, in case the job never reaches its last step.
    - id: started
      name: Say on the pull request that the job has started
      if: inputs.comment == 'true'
      shell: bash
      env:
        GITHUB_TOKEN: ${{ inputs.token }}
        MASTERWORK_SPEC: ${{ inputs.spec }}
      run: |
        masterwork report --comment="$MASTERWORK_SPEC" --no-run=started ||
          echo "::warning::masterwork could not write its comment, which may be out of date"

    - id: gate
      name: Recheck the gates
      if: inputs.gates != '' || inputs.since != ''
      shell: bash
      env:
        MASTERWORK_GATES: ${{ inputs.gates || inputs.spec }}
        MASTERWORK_SINCE: ${{ inputs.since }}
      run: |
        args=(${MASTERWORK_SINCE:+"--base=$MASTERWORK_SINCE"} --)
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
        # Every ending names its folder on the last line.
        dir=$(sed -n '$s/^files: //p' "$printed")
        if [ -n "$dir" ]; then masterwork report --outputs -- "$dir" >>"$GITHUB_OUTPUT"; fi
        exit "$status"

    - id: comment
      name: Comment on the pull request
      if: always() && inputs.comment == 'true' && steps.build.outcome == 'success'
      shell: bash
      env:
        GITHUB_TOKEN: ${{ inputs.token }}
        MASTERWORK_SPEC: ${{ inputs.spec }}
        MASTERWORK_RUN: ${{ steps.run.outputs.dir }}
        MASTERWORK_HELD: ${{ steps.gate.outputs.verdict }}
      run: |
        args=(--no-run=failed)
        if [ -n "$MASTERWORK_HELD" ]; then args=(--no-run=held); fi
        if [ -n "$MASTERWORK_RUN" ]; then args=(-- "$MASTERWORK_RUN"); fi
        masterwork report --comment="$MASTERWORK_SPEC" "${args[@]}" ||
          echo "::warning::masterwork could not write its comment, which may be out of date"
