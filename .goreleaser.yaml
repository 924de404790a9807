# Builds the release archives into dist/. docs/install.md has the command.
version: 2
project_name: masterwork
env: [CGO_ENABLED=0]

before:
  hooks:
    - mkdir -p completions
    - sh -c 'go run -trimpath ./cmd/masterwork completion bash > completions/masterwork.bash'
    - sh -c 'go run -trimpath ./cmd/masterwork completion zsh > completions/masterwork.zsh'
    - sh -c 'go run -trimpath ./cmd/masterwork completion fish > completions/masterwork.fish'
    - sh -c 'go run -trimpath ./cmd/masterwork completion powershell > completions/masterwork.ps1'

builds:
  - &binary
    id: masterwork
    binary: masterwork
    main: ./cmd/masterwork
    targets: [linux_amd64, linux_arm64, darwin_amd64, darwin_arm64, windows_amd64]
    flags: [-trimpath]
    ldflags: ["-s -w -X {{ .ModulePath }}/internal/cli.releaseVersion=v{{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"
  - <<: *binary
    id: masterwork-temporal
    binary: masterwork-temporal
    main: ./cmd/masterwork-temporal

archives:
  - formats: [tar.gz]
    format_overrides: [{goos: windows, formats: [zip]}]
    wrap_in_directory: true
    # Hints name pages of the manual, so it goes with the binaries.
    files: [LICENSE, README.md, AGENTS.md, ARCHITECTURE.md, completions, docs]

checksum:
  name_template: checksums.txt

snapshot:
  version_template: "{{ .Version }}-{{ .ShortCommit }}"

# The archives are only built. Publishing them is up to whoever runs the command.
release:
  disable: true
changelog:
  disable: true
