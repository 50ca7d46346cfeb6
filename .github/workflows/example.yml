# Runs the example pipeline through this repository's own action.
name: Example pipeline

on: [push, pull_request]

permissions:
  contents: read

jobs:
  pipeline:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      # In another repository: uses: OWNER/sloop@VERSION
      - uses: ./
        with:
          run: examples/pipeline.sh
          timeout: 5m
          junit: report.xml
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: jobs
          path: |
            report.xml
            slurm-*.out
