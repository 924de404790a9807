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
	Dir     string
	Verdict string
	Stamps  []string
	Rules   []comparison
	Cells   struct{ Done int }
}

type comparison struct {
	Axis                 string
	Candidate, Incumbent float64
}

func (b *bench) playMasterwork(ctx context.Context, f folder, l load) (usage, error) {
	spec := fmt.Sprintf(served, l.mock.url, l.concurrency)
	if err := errors.Join(f.writeCases(l.cells/2, caseRow), f.write("spec.cue", spec)); err != nil {
		return usage{}, err
	}
	r, u, err := b.runSpec(ctx, f)
	if err == nil && !slices.Contains(r.Rules, comparison{"correct", 1, 1}) {
		err = fmt.Errorf("masterwork did not score every cell correct: %+v", r)
	}
	return u, err
}

func (b *bench) playSimulated(ctx context.Context, f folder, l load) (usage, error) {
	_, u, err := b.runSimulated(ctx, f, l)
	return u, err
}

func (b *bench) runSimulated(ctx context.Context, f folder, l load) (record, usage, error) {
	if err := b.freeze(ctx, f, l, simulated, gate); err != nil {
		return record{}, usage{}, err
	}
	r, u, err := b.runSpec(ctx, f)
	if err == nil && r.Verdict != "ACCEPTED" {
		err = fmt.Errorf("the better arm was %s", r.Verdict)
	}
	return r, u, err
}

// freeze writes a spec with its cases and its gate, and freezes that.
func (b *bench) freeze(ctx context.Context, f folder, l load, spec, rules string) error {
	err := errors.Join(f.writeCases(l.cells/2, caseRow), f.write("spec.cue", spec), f.write("gate.cue", rules))
	if err != nil {
		return err
	}
	_, _, err = f.run(ctx, nil, b.masterwork, "freeze", "spec.cue")
	return err
}

func (b *bench) runSpec(ctx context.Context, f folder) (r record, u usage, err error) {
	u, err = b.ask(ctx, f, &r, "run", "spec.cue")
	return r, u, err
}

// ask gives masterwork a command, and reads what it prints with --json.
func (b *bench) ask(ctx context.Context, f folder, into any, args ...string) (usage, error) {
	out, u, err := f.run(ctx, nil, b.masterwork, append(args, "--json")...)
	if err != nil {
		return u, err
	}
	return u, json.Unmarshal(out, into)
}
