package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
)

const (
	common = `
purpose: {question: "What does a cell cost?", if_accepted: "nothing", if_rejected: "nothing"}
scenes: sums: {cases: "cases.jsonl", ask: "{{input}}", axes: correct: contains: "{{target}}"}
`
	served = common + `
_model: {endpoint: %q, name: "mock"}
arms: incumbent: model: _model & {params: temperature: 0}
arms: candidate: model: _model & {params: temperature: 1}
concurrency: %d
`
	simulated = common + `
arms: incumbent: model: simulated: care: 0.6
arms: candidate: model: simulated: care: 0.7
gate: "gate.cue"
`
	gate = `rules: better: {axis: "correct", beats: "noise"}`
)

// A record is the part of masterwork's that shows the work was done.
type record struct {
	Verdict string
	Rules   []comparison
}

type comparison struct {
	Axis                 string
	Candidate, Incumbent float64
}

func (b *bench) playMasterwork(ctx context.Context, f folder, l load) (usage, error) {
	if err := errors.Join(f.writeCases(l.cells/2, caseRow), f.write("spec.cue", fmt.Sprintf(served, l.mock.url, l.concurrency))); err != nil {
		return usage{}, err
	}
	r, u, err := b.runSpec(ctx, f)
	if err == nil && !slices.Contains(r.Rules, comparison{"correct", 1, 1}) {
		err = fmt.Errorf("masterwork did not score every cell correct: %+v", r)
	}
	return u, err
}

func (b *bench) playSimulated(ctx context.Context, f folder, l load) (usage, error) {
	if err := errors.Join(f.writeCases(l.cells/2, caseRow), f.write("spec.cue", simulated), f.write("gate.cue", gate)); err != nil {
		return usage{}, err
	}
	if _, _, err := f.run(ctx, nil, b.masterwork, "freeze", "spec.cue"); err != nil {
		return usage{}, err
	}
	r, u, err := b.runSpec(ctx, f)
	if err == nil && r.Verdict != "ACCEPTED" {
		err = fmt.Errorf("the better arm was %s", r.Verdict)
	}
	return u, err
}

func (b *bench) runSpec(ctx context.Context, f folder) (r record, u usage, err error) {
	out, u, err := f.run(ctx, nil, b.masterwork, "run", "spec.cue", "--json")
	if err == nil {
		err = json.Unmarshal(out, &r)
	}
	return r, u, err
}
