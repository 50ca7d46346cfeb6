name: sloop run
description: Run Slurm scripts on a private cluster on the runner, and fail if any job does.

inputs:
  run:
    description: Shell commands that submit jobs, such as "sbatch job.sh".
    required: true
  cluster:
    description: A cluster.toml, or the name of a preset. By default the cluster is the runner itself.
    default: ''
  time-scale:
    description: How many seconds of time limits and delays pass in a real one.
    default: ''
  timeout:
    description: When to cancel everything, as in 90s, 10m or 1h30m.
    default: ''
  junit:
    description: Where to write a JUnit report.
    default: ''
  json:
    description: Where to write the verdict as JSON.
    default: ''
  keep:
    description: A new directory in which to keep the queue's records.
    default: ''
  judge:
    description: Give "command" to take the commands' exit status alone, where they expect jobs to fail.
    default: ''
  stub:
    description: Give "true" for a dry run, or the programs to stand in for, as in "gmx,vasp".
    default: 'false'
  working-directory:
    description: Where to run the commands.
    default: .

runs:
  using: composite
  steps:
    - uses: actions/setup-go@v5
      with:
        go-version-file: ${{ github.action_path }}/go.mod
        cache: false

    - name: Build sloop
      shell: bash
      run: |
        CGO_ENABLED=0 go build -C "$GITHUB_ACTION_PATH" -buildvcs=false -o "$RUNNER_TEMP/sloop/" ./cmd/sloop ./cmd/sloop-net
        echo "$RUNNER_TEMP/sloop" >>"$GITHUB_PATH"

    # Ubuntu forbids the namespaces in which jobs get a site's paths. A hosted runner is
    # thrown away after the job; any other machine is left as its owner has set it.
    - name: Allow namespaces
      if: runner.os == 'Linux' && runner.environment == 'github-hosted'
      shell: bash
      run: |
        setting=/proc/sys/kernel/apparmor_restrict_unprivileged_userns
        if [ "$(cat "$setting" 2>/dev/null)" = 1 ]; then
          echo 0 | sudo -n tee "$setting" >/dev/null || echo "::warning::Namespaces stay forbidden: see sloop doctor."
        fi

    # The inputs come through the environment, so that none is read as part of this script.
    - name: Run
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        INPUT_RUN: ${{ inputs.run }}
        INPUT_CLUSTER: ${{ inputs.cluster }}
        INPUT_TIME_SCALE: ${{ inputs.time-scale }}
        INPUT_TIMEOUT: ${{ inputs.timeout }}
        INPUT_JUNIT: ${{ inputs.junit }}
        INPUT_JSON: ${{ inputs.json }}
        INPUT_KEEP: ${{ inputs.keep }}
        INPUT_JUDGE: ${{ inputs.judge }}
        INPUT_STUB: ${{ inputs.stub }}
      run: |
        case $INPUT_STUB in '' | false) stub= ;; true) stub=--stub ;; *) stub=--stub=$INPUT_STUB ;; esac
        exec sloop run \
          ${INPUT_CLUSTER:+"--cluster=$INPUT_CLUSTER"} \
          ${INPUT_TIME_SCALE:+"--time-scale=$INPUT_TIME_SCALE"} \
          ${INPUT_TIMEOUT:+"--timeout=$INPUT_TIMEOUT"} \
          ${INPUT_JUNIT:+"--junit=$INPUT_JUNIT"} \
          ${INPUT_JSON:+"--json=$INPUT_JSON"} \
          ${INPUT_KEEP:+"--keep=$INPUT_KEEP"} \
          ${INPUT_JUDGE:+"--judge=$INPUT_JUDGE"} \
          ${stub:+"$stub"} \
          -- bash -e -o pipefail -c "$INPUT_RUN"
