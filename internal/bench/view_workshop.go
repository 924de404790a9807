package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"strings"
)

// A small run plays the first cases of the large one. The other two have cases of their own.
const (
	smallRun = `
name: "dev"
purpose: {question: "Does the change help?", if_accepted: "nothing", if_rejected: "nothing"}
scenes: sums: {cases: "small.jsonl", ask: "{{input}}", axes: correct: contains: "{{target}}"}
arms: incumbent: model: simulated: care: 0.6
arms: candidate: model: simulated: care: %g
`
	labelledRun = `
purpose: {question: "Is it polite?", if_accepted: "nothing", if_rejected: "nothing"}
scenes: greeting: {
	ask: "Greet me."
	axes: polite: rubric: {question: "Is it polite?", fields: ["text"], labels: {yes: 1, no: 0}}
}
arms: incumbent: model: simulated: care: 0.3
arms: candidate: model: simulated: care: 0.4
judge: "human"
seeds: 500
`
	longRun = `
purpose: {question: "Does a long transcript open?", if_accepted: "nothing", if_rejected: "nothing"}
scenes: job: {ask: "Work for long.", axes: done: contains: "Done"}
arms: incumbent: {command: [%[1]q, "long-transcript", "first"], output: "json"}
arms: candidate: {command: [%[1]q, "long-transcript", "second"], output: "json"}
seeds: 1
`
)

// A viewedWorkshop has the names of the runs whose pages are measured.
type viewedWorkshop struct {
	folder
	large, small, labelled, long string
}

// fillWorkshop really plays every run, beside the shipped gates.
func (b *bench) fillWorkshop(ctx context.Context, f folder) (*viewedWorkshop, error) {
	if _, err := f.copyShipped(); err != nil {
		return nil, err
	}
	large, _, err := b.runSimulated(ctx, f, load{cells: b.size(200_000)})
	if err != nil {
		return nil, err
	}
	w := &viewedWorkshop{folder: f, large: path.Base(large.Dir)}
	err = f.stream("small.jsonl", func(out io.Writer) { printCases(out, 40, caseRow) })
	if err != nil {
		return nil, err
	}
	const otherRuns = 3
	for i := range b.ledgerRuns() - otherRuns {
		w.small, err = b.playNamed(ctx, f, "dev.cue", fmt.Sprintf(smallRun, 0.5+float64(i)/4096))
		if err != nil {
			return nil, err
		}
	}
	w.long, err = b.playNamed(ctx, f, "long.cue", fmt.Sprintf(longRun, b.self))
	if err != nil {
		return nil, err
	}
	// This run is held, so its command fails.
	_, held := b.playNamed(ctx, f, "polite.cue", labelledRun)
	folders, _ := filepath.Glob(f.path("runs/polite-*"))
	if len(folders) != 1 {
		return nil, errors.Join(errors.New("the run for people to label left no folder"), held)
	}
	w.labelled = filepath.Base(folders[0])
	return w, nil
}

func (b *bench) playNamed(ctx context.Context, f folder, file, spec string) (run string, err error) {
	if err := f.write(file, spec); err != nil {
		return "", err
	}
	var r record
	_, err = b.ask(ctx, f, &r, "run", file)
	return path.Base(r.Dir), err
}

// longTranscript is an agent that takes 500 turns, each a call and its result of 10 KB.
func longTranscript(args []string) error {
	type event = map[string]string
	var events []event
	for turn := range 500 {
		line := fmt.Sprintf("line of the %s arm's file %d\n", args[0], turn)
		events = append(events,
			event{"type": "message", "role": "assistant", "content": fmt.Sprint("I will read file ", turn)},
			event{"type": "tool_call", "tool": "read", "content": fmt.Sprintf(`{"file": %d}`, turn)},
			event{"type": "tool_result", "tool": "read", "content": strings.Repeat(line, 10_000/len(line)+1)},
		)
	}
	return json.NewEncoder(os.Stdout).Encode(map[string]any{"text": "Done, by the " + args[0], "events": events})
}
