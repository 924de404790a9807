package ablate

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/masterwork/masterwork/internal/app/proposer"
	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/hold"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/runner"
	"github.com/masterwork/masterwork/specs"
)

// A Trial is the incumbent without some sections, against the incumbent as it is.
type Trial struct {
	Without []int   `json:"without"` // the sections' numbers
	Finding Finding `json:"finding"`
	// Effects has a row for each of the scenes' own axes, and then one for tokens if they were counted.
	Effects []results.Row `json:"effects"`
	Run     string        `json:"run"`
}

// A player plays versions of the subject on the half that is not set aside.
type player struct {
	spec     *specs.Spec
	subject  *subject
	quality  quality
	options  runner.Options
	spending proposer.Spending
	// dir holds the versions while they play. A run knows them by their contents, so they need not last.
	dir string
	// runs are those that have ended, in order.
	runs []*runner.Result
}

// specFor has a candidate for each set of sections.
func (p *player) specFor(sets [][]int) (*specs.Spec, error) {
	spec := *p.spec
	spec.Name += "-ablate"
	spec.Half = playedHalf
	spec.By = nil
	question := "What does dropping a section of " + p.subject.stem() + " do?"
	spec.Purpose = specs.Purpose{Question: question, Kind: specs.Ablation}
	// A version that makes cells fail has been shown to be worse, and there is nothing that a person could mend.
	spec.Exceptions.OnFailure = cmp.Or(spec.Exceptions.OnFailure, "worst")
	spec.Arms = slices.Clone(spec.Arms[:1])
	for _, without := range sets {
		name := armName(without)
		path := p.subject.pathFor(p.dir, name)
		if err := p.subject.write(path, p.subject.without(without...)); err != nil {
			return nil, err
		}
		version := p.subject.replacedIn(spec.Arms[0], path)
		version.Name = name
		spec.Arms = append(spec.Arms, version)
	}
	return &spec, nil
}

func armName(without []int) string {
	if len(without) == 1 {
		return fmt.Sprint("without-", without[0])
	}
	return shorterArm
}

// play makes one run, and gives a trial for each set of sections.
func (p *player) play(ctx context.Context, sets ...[]int) (trials []Trial, err error) {
	spec, err := p.specFor(sets)
	if err != nil {
		return nil, err
	}
	result, err := p.spending.Run(ctx, spec, p.options)
	if err != nil {
		return nil, err
	}
	rec := result.Record
	if rec.Verdict.Held() {
		return nil, hold.Because(rec.Verdict, "%s, on the units that are not set aside: %s", rec.Run, rec.Reason).
			Next(rec.Next)
	}
	p.runs = append(p.runs, result)
	// The record's usage would leave out the plays that were reused.
	finished := map[string]bool{}
	err = eachPlay(result, func(play cell.Play) { finished[play.Arm] = finished[play.Arm] || play.Status == cell.Done })
	if err != nil {
		return nil, err
	}
	for _, without := range sets {
		effects := p.effectsOf(rec, armName(without))
		trial := Trial{Without: without, Finding: p.quality.find(effects), Effects: effects, Run: rec.Run}
		// A version that failed in every cell has no row.
		if !finished[armName(without)] && finished[specs.Incumbent] {
			trial.Finding = Matters
		}
		trials = append(trials, trial)
	}
	return trials, p.spending.ChargeRun(result)
}

func (p *player) effectsOf(rec *results.Record, arm string) []results.Row {
	effects := []results.Row{}
	rows := slices.DeleteFunc(slices.Clone(rec.Rules), func(r results.Row) bool { return r.Arm != arm })
	var axes []string
	for _, rule := range p.quality {
		axes = append(axes, rule.Axis.Name)
	}
	for _, axis := range text.AppendNew(axes, cell.Tokens) {
		if row, found := rowOn(rows, axis); found {
			effects = append(effects, row)
		}
	}
	return effects
}

// loadsOf counts the incumbent's cells in a run, and those that loaded the body of a skill.
func loadsOf(run *runner.Result, skill string) (loaded, cells int, err error) {
	isBody := func(load cell.SkillLoad) bool { return load.Skill == skill && load.File == "" }
	err = eachPlay(run, func(play cell.Play) {
		if play.Arm != specs.Incumbent {
			return
		}
		cells++
		if slices.ContainsFunc(play.SkillLoads, isBody) {
			loaded++
		}
	})
	return loaded, cells, err
}

func eachPlay(run *runner.Result, visit func(cell.Play)) error {
	journal, err := results.ReadJournal(run.Dir)
	if err != nil {
		return err
	}
	defer journal.Close()
	return journal.Each(func(play cell.Play, _ []cell.Score) error {
		visit(play)
		return nil
	})
}
