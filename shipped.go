// Package masterwork carries the shipped examples into the binary. The command
// is in cmd/masterwork, and a Go program starts at package runner.
package masterwork

import "embed"

// Shipped holds the schema, and the examples in specs, gates and corpus. The patterns are
// narrow, so that a model or a piece left in a clone is not built in.
//
//go:embed specs/*.cue specs/sums specs/held-at-gate/gate.cue specs/local-model/gate.cue specs/local-model/*.csv
//go:embed specs/harness/*.jsonnet specs/harness/notes.jsonl specs/lint/*.jsonnet specs/done-check/*.py
//go:embed specs/own-agent/*.py specs/own-agent/*.md specs/coding-agent/*.md specs/coding-agent/repo/*.py
//go:embed specs/support/*.md specs/support/*.csv specs/support/*.jsonnet specs/support/gate.cue
//go:embed specs/skills/*/SKILL.md specs/schema/schema.cue
//go:embed gates/*.cue gates/*.lock gates/*.arrow
//go:embed corpus/starter corpus/GROWING.md
var Shipped embed.FS
