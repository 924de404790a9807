version: "2"

linters:
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - gocritic
    - intrange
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
    depguard:
      # Imports point down the list in AGENTS.md. Each rule names the packages
      # of one layer, and denies them all above it.
      rules:
        pure:
          files: ["**/bands/*.go", "**/verdict/*.go", "**/seal/*.go", "!$test"]
          deny:
            - {pkg: os, desc: it must stay pure}
            - {pkg: net, desc: it must stay pure}
            - {pkg: time, desc: it must stay pure}
        light:
          files: ["!**/internal/temporal/**", "!**/cmd/masterwork-temporal/**"]
          deny:
            - {pkg: go.temporal.io, desc: masterwork must stay light}
            - {pkg: github.com/masterwork/masterwork/internal/temporal, desc: masterwork must stay light}
        app:
          files: ["**/internal/app/**"]
          deny:
            - {pkg: github.com/masterwork/masterwork/internal/cli, desc: imports point down}
        runner:
          files: ["**/runner/*.go"]
          deny:
            - {pkg: github.com/masterwork/masterwork/internal/cli, desc: imports point down}
            - {pkg: github.com/masterwork/masterwork/internal/app, desc: imports point down}
        cast:
          files: ["**/internal/cast/*.go"]
          deny:
            - {pkg: github.com/masterwork/masterwork/internal/cli, desc: imports point down}
            - {pkg: github.com/masterwork/masterwork/internal/app, desc: imports point down}
            - {pkg: github.com/masterwork/masterwork/runner, desc: imports point down}
        plan:
          files: ["**/internal/plan/*.go"]
          deny:
            - {pkg: github.com/masterwork/masterwork/internal/cli, desc: imports point down}
            - {pkg: github.com/masterwork/masterwork/internal/app, desc: imports point down}
            - {pkg: github.com/masterwork/masterwork/runner, desc: imports point down}
            - {pkg: github.com/masterwork/masterwork/internal/cast, desc: imports point down}
        gates:
          files: ["**/gates/*.go"]
          deny:
            - {pkg: github.com/masterwork/masterwork/internal/cli, desc: imports point down}
            - {pkg: github.com/masterwork/masterwork/internal/app, desc: imports point down}
            - {pkg: github.com/masterwork/masterwork/runner, desc: imports point down}
            - {pkg: github.com/masterwork/masterwork/internal/cast, desc: imports point down}
            - {pkg: github.com/masterwork/masterwork/internal/plan, desc: imports point down}
        ledger:
          files: ["**/internal/ledger/*.go", "**/internal/recorded/*.go", "**/internal/conclude/*.go"]
          deny:
            - {pkg: github.com/masterwork/masterwork/internal/cli, desc: imports point down}
            - {pkg: github.com/masterwork/masterwork/internal/app, desc: imports point down}
            - {pkg: github.com/masterwork/masterwork/runner, desc: imports point down}
            - {pkg: github.com/masterwork/masterwork/internal/cast, desc: imports point down}
            - {pkg: github.com/masterwork/masterwork/internal/plan, desc: imports point down}
            - {pkg: github.com/masterwork/masterwork/gates, desc: imports point down}
        results:
          files: ["**/results/*.go"]
          deny:
            - {pkg: github.com/masterwork/masterwork/internal/cli, desc: imports point down}
            - {pkg: github.com/masterwork/masterwork/internal/app, desc: imports point down}
            - {pkg: github.com/masterwork/masterwork/runner, desc: imports point down}
            - {pkg: github.com/masterwork/masterwork/internal/cast, desc: imports point down}
            - {pkg: github.com/masterwork/masterwork/internal/plan, desc: imports point down}
            - {pkg: github.com/masterwork/masterwork/gates, desc: imports point down}
            - {pkg: github.com/masterwork/masterwork/internal/ledger, desc: imports point down}
            - {pkg: github.com/masterwork/masterwork/internal/recorded, desc: imports point down}
            - {pkg: github.com/masterwork/masterwork/internal/conclude, desc: imports point down}
        arm:
          files: ["**/internal/arm/*.go", "**/internal/judge/*.go", "**/internal/ceremony/*.go"]
          deny:
            - {pkg: github.com/masterwork/masterwork/internal/cli, desc: imports point down}
            - {pkg: github.com/masterwork/masterwork/internal/app, desc: imports point down}
            - {pkg: github.com/masterwork/masterwork/runner, desc: imports point down}
            - {pkg: github.com/masterwork/masterwork/internal/cast, desc: imports point down}
            - {pkg: github.com/masterwork/masterwork/internal/plan, desc: imports point down}
            - {pkg: github.com/masterwork/masterwork/gates, desc: imports point down}
            - {pkg: github.com/masterwork/masterwork/internal/ledger, desc: imports point down}
            - {pkg: github.com/masterwork/masterwork/internal/recorded, desc: imports point down}
            - {pkg: github.com/masterwork/masterwork/internal/conclude, desc: imports point down}
            - {pkg: github.com/masterwork/masterwork/results, desc: imports point down}
        corpus:
          files: ["**/corpus/*.go"]
          deny:
            - {pkg: github.com/masterwork/masterwork/internal/cli, desc: imports point down}
            - {pkg: github.com/masterwork/masterwork/internal/app, desc: imports point down}
            - {pkg: github.com/masterwork/masterwork/runner, desc: imports point down}
            - {pkg: github.com/masterwork/masterwork/internal/cast, desc: imports point down}
            - {pkg: github.com/masterwork/masterwork/internal/plan, desc: imports point down}
            - {pkg: github.com/masterwork/masterwork/gates, desc: imports point down}
            - {pkg: github.com/masterwork/masterwork/internal/ledger, desc: imports point down}
            - {pkg: github.com/masterwork/masterwork/internal/recorded, desc: imports point down}
            - {pkg: github.com/masterwork/masterwork/internal/conclude, desc: imports point down}
            - {pkg: github.com/masterwork/masterwork/results, desc: imports point down}
            - {pkg: github.com/masterwork/masterwork/internal/arm, desc: imports point down}
            - {pkg: github.com/masterwork/masterwork/internal/ceremony, desc: imports point down}
            - {pkg: github.com/masterwork/masterwork/internal/judge, desc: imports point down}
        scene:
          files: ["**/internal/scene/*.go", "**/internal/provider/*.go", "**/internal/harness/**"]
          deny:
            - {pkg: github.com/masterwork/masterwork/internal/cli, desc: imports point down}
            - {pkg: github.com/masterwork/masterwork/internal/app, desc: imports point down}
            - {pkg: github.com/masterwork/masterwork/runner, desc: imports point down}
            - {pkg: github.com/masterwork/masterwork/internal/cast, desc: imports point down}
            - {pkg: github.com/masterwork/masterwork/internal/plan, desc: imports point down}
            - {pkg: github.com/masterwork/masterwork/gates, desc: imports point down}
            - {pkg: github.com/masterwork/masterwork/internal/ledger, desc: imports point down}
            - {pkg: github.com/masterwork/masterwork/internal/recorded, desc: imports point down}
            - {pkg: github.com/masterwork/masterwork/internal/conclude, desc: imports point down}
            - {pkg: github.com/masterwork/masterwork/results, desc: imports point down}
            - {pkg: github.com/masterwork/masterwork/internal/arm, desc: imports point down}
            - {pkg: github.com/masterwork/masterwork/internal/ceremony, desc: imports point down}
            - {pkg: github.com/masterwork/masterwork/internal/judge, desc: imports point down}
            - {pkg: github.com/masterwork/masterwork/corpus, desc: imports point down}
        specs:
          files: ["**/specs/*.go", "**/verdict/*.go", "**/internal/world/*.go"]
          list-mode: lax
          deny: [{pkg: github.com/masterwork/masterwork/, desc: imports point down}]
          allow:
            - github.com/masterwork/masterwork/internal/arrowfile
            - github.com/masterwork/masterwork/internal/git
            - github.com/masterwork/masterwork/internal/jsonnet
            - github.com/masterwork/masterwork/internal/proc
            - github.com/masterwork/masterwork/internal/shape
            - github.com/masterwork/masterwork/internal/table
            - github.com/masterwork/masterwork/internal/trace
            - github.com/masterwork/masterwork/internal/workdir
            - github.com/masterwork/masterwork/internal/workshop
            - github.com/masterwork/masterwork/bands
            - github.com/masterwork/masterwork/seal
            - github.com/masterwork/masterwork/internal/battery
            - github.com/masterwork/masterwork/internal/cell
            - github.com/masterwork/masterwork/internal/chat
            - github.com/masterwork/masterwork/internal/differ
            - github.com/masterwork/masterwork/internal/disk
            - github.com/masterwork/masterwork/internal/fault
            - github.com/masterwork/masterwork/internal/limit
            - github.com/masterwork/masterwork/internal/text
        jsonnet:
          files: ["**/internal/arrowfile/*.go", "**/internal/git/*.go", "**/internal/jsonnet/*.go", "**/internal/proc/*.go", "**/internal/shape/*.go", "**/internal/table/*.go", "**/internal/trace/*.go", "**/internal/workdir/*.go", "**/internal/workshop/*.go"]
          list-mode: lax
          deny: [{pkg: github.com/masterwork/masterwork/, desc: imports point down}]
          allow:
            - github.com/masterwork/masterwork/internal/proc
            - github.com/masterwork/masterwork/bands
            - github.com/masterwork/masterwork/seal
            - github.com/masterwork/masterwork/internal/battery
            - github.com/masterwork/masterwork/internal/cell
            - github.com/masterwork/masterwork/internal/chat
            - github.com/masterwork/masterwork/internal/differ
            - github.com/masterwork/masterwork/internal/disk
            - github.com/masterwork/masterwork/internal/fault
            - github.com/masterwork/masterwork/internal/limit
            - github.com/masterwork/masterwork/internal/text
        bands:
          files: ["**/bands/*.go", "**/seal/*.go"]
          list-mode: lax
          deny: [{pkg: github.com/masterwork/masterwork/, desc: imports point down}]
          allow:
            - github.com/masterwork/masterwork/internal/cell
            - github.com/masterwork/masterwork/internal/chat
            - github.com/masterwork/masterwork/internal/disk
            - github.com/masterwork/masterwork/internal/fault
            - github.com/masterwork/masterwork/internal/limit
            - github.com/masterwork/masterwork/internal/text
        cell:
          files: ["**/internal/battery/*.go", "**/internal/differ/*.go", "**/internal/cell/*.go", "**/internal/chat/*.go", "**/internal/disk/*.go", "**/internal/fault/*.go", "**/internal/limit/*.go", "**/internal/rank/*.go", "**/internal/redact/*.go", "**/internal/text/*.go"]
          list-mode: lax
          deny: [{pkg: github.com/masterwork/masterwork/, desc: imports point down}]
          allow:
            - github.com/masterwork/masterwork/internal/cell
            - github.com/masterwork/masterwork/internal/chat
            - github.com/masterwork/masterwork/internal/disk
            - github.com/masterwork/masterwork/internal/fault
            - github.com/masterwork/masterwork/internal/limit
            - github.com/masterwork/masterwork/internal/text
  exclusions:
    presets: [std-error-handling]

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/masterwork/masterwork]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
