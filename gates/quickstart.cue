// The plainest gate: any gain that sampling cannot explain.
// To use a template, copy it without its lock, and freeze it on your own spec.
rules: better: {axis: "correct", beats: "noise"}
