version: "2"

linters:
  enable:
    - bodyclose
    - copyloopvar
    - errorlint
    - gocritic
    - intrange
    - lll
    - nilerr
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usestdlibvars
    - wastedassign
  settings:
    revive:
      rules:
        - name: exported
        - name: package-comments
        - name: unused-parameter
        - name: var-naming
        - name: context-as-argument
    lll:
      line-length: 120
      tab-width: 4
  exclusions:
    presets: [std-error-handling]
    rules:
      # Tests hold replies and files as they come, in long literals.
      - {path: _test\.go, linters: [lll]}
      # Every check has one signature, though some cannot fail.
      - {path: internal/scene/check_, text: is always nil, linters: [unparam]}

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/masterwork/masterwork]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
