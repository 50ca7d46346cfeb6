version: "2"

run:
  build-tags: [clients, guest]

linters:
  default: standard
  enable:
    - copyloopvar
    - errorlint
    - intrange
    - misspell
    - nilerr
    - unconvert
    - unparam
    - wastedassign
  settings:
    errcheck:
      exclude-functions:
        # Their errors stay with the writer, and come out when it is flushed.
        - (*bufio.Writer).Write
        - (*bufio.Writer).WriteByte
        - (*bufio.Writer).WriteString
    misspell:
      ignore-rules: [cancelled]
    staticcheck:
      # Error texts are Slurm's, capitals and full stops included.
      checks: [all, -ST1005, -QF1008]
  exclusions:
    presets: [std-error-handling]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
