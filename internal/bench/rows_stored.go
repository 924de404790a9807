package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"slices"
)

func verifyRow(ctx context.Context, b *bench) error {
	cells := b.size(60_000)
	fmt.Printf("\nverify: %d simulated cells\n", cells)
	var runs, checks samples
	playAndVerify := func(ctx context.Context, f folder, l load) (usage, error) {
		r, u, err := b.runSimulated(ctx, f, l)
		if err != nil {
			return u, err
		}
		runs = append(runs, u)
		var found struct {
			Verified bool
			Cells    int
		}
		u, err = b.ask(ctx, f, &found, "verify", r.Dir)
		if err == nil && (!found.Verified || found.Cells != cells) {
			err = fmt.Errorf("verify did not pass every cell: %+v", found)
		}
		return u, err
	}
	for range b.repeats {
		u, err := b.measure(ctx, playAndVerify, load{cells: cells})
		if err != nil {
			return err
		}
		checks = append(checks, u)
	}
	played := runs.show("run")
	times := checks.show("verify") / played
	show("verify / run", times, "times", "at most 2", times <= 2)
	return nil
}

func compareRow(ctx context.Context, b *bench) error {
	cells := b.size(200_000)
	fmt.Printf("\ncompare: %d cells\n", cells)
	f, err := b.newFolder()
	if err != nil {
		return err
	}
	defer f.remove()
	r, _, err := b.runSimulated(ctx, f, load{cells: cells})
	if err != nil {
		return err
	}
	err = b.compareFiles(ctx, f, "a run's two arms", r.Rules[0], r.Dir, "--arm", "incumbent", "--arm", "candidate")
	if err != nil {
		return err
	}
	for _, t := range tables {
		incumbent, candidate := "incumbent."+t.ending, "candidate."+t.ending
		err := errors.Join(f.writeTable(incumbent, t, cells/2, 2), f.writeTable(candidate, t, cells/2, 3))
		if err != nil {
			return err
		}
		want := comparison{Axis: "correct", Incumbent: 2.0 / 4, Candidate: 3.0 / 4}
		if err := b.compareFiles(ctx, f, "two tables, "+t.ending, want, incumbent, candidate); err != nil {
			return err
		}
	}
	return nil
}

// compareFiles fails unless compare read every cell and found the wanted means.
func (b *bench) compareFiles(ctx context.Context, f folder, name string, want comparison, files ...string) error {
	var comparisons samples
	for range b.repeats {
		// A comparison that is already stored would not be written again.
		if err := os.RemoveAll(f.path("compared")); err != nil {
			return err
		}
		var r record
		u, err := b.ask(ctx, f, &r, slices.Concat([]string{"compare", "--runs-dir", "compared"}, files)...)
		if err != nil {
			return err
		}
		if r.Cells.Done != b.size(200_000) || !slices.ContainsFunc(r.Rules, want.near) {
			return fmt.Errorf("compare did not find %+v in every cell: %+v", want, r)
		}
		comparisons = append(comparisons, u)
	}
	seconds := comparisons.show(name)
	show("  the median", seconds, "s", "at most 20", seconds <= 20)
	showPeak(comparisons.most(), 600)
	return nil
}

func (c comparison) near(other comparison) bool {
	distance := math.Abs(c.Candidate-other.Candidate) + math.Abs(c.Incumbent-other.Incumbent)
	return c.Axis == other.Axis && distance < 0.001
}

// A table's row takes a case's number, question, score, tokens and seconds.
type table struct{ ending, header, row string }

var tables = []table{
	{"csv", "case_id,question,correct,tokens,seconds\n", "c%d,%s,%d,%d,%.3f\n"},
	{"jsonl", "", `{"case_id":"c%d","question":%q,"correct":%d,"tokens":%d,"seconds":%.3f}` + "\n"},
}

// writeTable makes so many of every four rows correct.
func (f folder) writeTable(name string, t table, rows, rightInFour int) error {
	return f.stream(name, func(w io.Writer) {
		fmt.Fprint(w, t.header)
		for i := range rows {
			correct := 0
			if i%4 < rightInFour {
				correct = 1
			}
			tokens := 40 + i*rightInFour%89
			fmt.Fprintf(w, t.row, i, fmt.Sprintf(question, i, i%97), correct, tokens, float64(tokens)/37)
		}
	})
}
