// Package qualify examines a spec's judge on cases whose right labels are known.
package qualify

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/masterwork/masterwork/internal/budget"
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/hold"
	"github.com/masterwork/masterwork/internal/judge"
	"github.com/masterwork/masterwork/internal/ledger"
	"github.com/masterwork/masterwork/internal/plan"
	"github.com/masterwork/masterwork/internal/play"
	"github.com/masterwork/masterwork/internal/scene"
	"github.com/masterwork/masterwork/internal/stamp"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/runner"
	"github.com/masterwork/masterwork/verdict"
)

// A Result is one rubric's exam.
type Result struct {
	*ledger.Exam
	Repeated bool `json:"repeated"` // it was sat earlier, and no call was made
}

type paper struct {
	rubric    *scene.Rubric
	questions []scene.Question
	hash      string
}

// Qualify has the judge sit each exam that it has not sat. A result stands: sitting
// again until luck gave a pass would be no exam.
func Qualify(ctx context.Context, path string, opt runner.Options) (all []Result, err error) {
	p, papers, book, err := load(path, opt)
	if err != nil {
		return nil, err
	}
	host := play.NewHost(p, "", nil, opt.Note)
	defer host.Close()
	open := sync.OnceValues(func() (*judge.Judge, error) { return host.OpenJudge(ctx) })
	for _, paper := range papers {
		if sat := book.Sat(p.Judge.Hash, paper.rubric.Hash, paper.hash); sat != nil {
			all = append(all, Result{sat, true})
			continue
		}
		j, err := open()
		var exam *ledger.Exam
		if err == nil {
			exam, err = paper.sit(ctx, j, p.Spec.Concurrency, opt.Labelling)
		}
		if loss, lost := errors.AsType[*chat.Loss](err); lost {
			return all, hold.Because(verdict.HeldForLabelling, "the exam stopped, and does not count: %s", loss.Cause).
				Next(cmp.Or(loss.Way, "check the judge") + ", then run the same command again")
		}
		if err != nil {
			return all, err
		}
		if err := record(p, book, exam); err != nil {
			return all, err
		}
		all = append(all, Result{exam, false})
	}
	return all, nil
}

// DryRun counts the calls of the exams that the judge has not sat.
func DryRun(path string, opt runner.Options) (*runner.Forecast, error) {
	p, papers, book, err := load(path, opt)
	if err != nil {
		return nil, err
	}
	f := runner.Forecast{Run: p.Spec.Name, Arms: []runner.Outlay{}, Stamps: []string{}}
	for _, paper := range papers {
		if book.Sat(p.Judge.Hash, paper.rubric.Hash, paper.hash) != nil {
			continue
		}
		if err := p.Judge.Model.Ready(); err != nil {
			return nil, err
		}
		calls := 2 * len(paper.questions)
		basis := "each question of the exam for " + paper.rubric.Axis.Name + ", asked twice"
		f.Arms = append(f.Arms, runner.Outlay{Arm: budget.Judge.Name, Calls: calls, Basis: basis})
		f.Calls += calls
	}
	f.JudgeCalls = f.Calls
	return &f, nil
}

// load reads the spec, its exams, and the ledger that has those already sat.
func load(path string, opt runner.Options) (*plan.Plan, []paper, *ledger.Ledger, error) {
	p, err := plan.LoadToFreeze(path, opt.Out)
	if err != nil {
		return nil, nil, nil, err
	}
	papers, err := readPapers(p, opt.Note)
	if err != nil {
		return nil, nil, nil, err
	}
	book, err := ledger.Read(p.ExamLedger())
	return p, papers, book, err
}

// record puts an exam in the ledger. A simulated judge's ledger lies among the runs.
func record(p *plan.Plan, l *ledger.Ledger, exam *ledger.Exam) error {
	exam.Judge = p.Judge.Hash
	if p.Judge.Model.Simulated() {
		exam.Stamps = append(exam.Stamps, stamp.Simulated)
		if err := p.MakeRuns(); err != nil {
			return err
		}
	}
	return l.AddExam(p.Spec.Name, exam)
}

func readPapers(p *plan.Plan, note func(string)) (papers []paper, err error) {
	switch {
	case p.Judge == nil:
		return nil, fault.At(text.Path(p.Spec.Path), "has no rubric, so there is no judge to examine").
			Hint("add an axis with rubric: {question, fields, labels, exam}, or prefer: {question, fields, exam}")
	case p.Judge.Human():
		return nil, fault.At(text.Path(p.Spec.Path), "is judged by people, who take no exam").
			Hint("name a model as judge")
	}
	var lacking []*scene.Rubric
	for _, r := range p.Rubrics() {
		if r.Exam == nil {
			lacking = append(lacking, r)
			continue
		}
		questions, hash, err := r.ReadExam()
		if err != nil {
			return nil, err
		}
		same := func(other paper) bool { return other.hash == hash && other.rubric.Hash == r.Hash }
		if !slices.ContainsFunc(papers, same) {
			papers = append(papers, paper{r, questions, hash})
		}
	}
	for _, r := range lacking {
		if papers == nil {
			return nil, fault.At(r.Axis.Place, "has no exam").
				Hint(`add exam: "FILE.csv", with the columns %s and label`, text.List(r.ExamColumns(), 10))
		}
		note(fmt.Sprintf("%s has no exam, so judged scores keep the stamp unqualified_judge", r.Axis.Place))
	}
	return papers, nil
}

// sit asks every question twice, on other seeds. A pair is swapped the second time.
func (p paper) sit(ctx context.Context, j *judge.Judge, atOnce int, progress func(int, int)) (*ledger.Exam, error) {
	var mu sync.Mutex
	var served, unread string
	var done int
	given := make([][2]string, len(p.questions))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(atOnce)
	progress(0, 2*len(given))
	for round := range 2 {
		for i, q := range p.questions {
			if p.rubric.Pairwise && round == 1 {
				q = q.Swapped()
			}
			group.Go(func() error {
				images, err := q.Images()
				if err != nil {
					return err
				}
				draw := fmt.Sprintf("%d %q", round, q.Fields)
				item := judge.Item{Rubric: p.rubric, Fields: q.Fields, Images: images, Draw: draw, Likely: q.Label}
				answer, err := j.Ask(ctx, item, 0)
				mu.Lock()
				defer mu.Unlock()
				given[i][round] = answer.Label
				served = cmp.Or(served, answer.Served)
				done++
				if err == nil {
					progress(done, 2*len(given))
				}
				if answer.Label == "" {
					unread = max(unread, answer.Reason)
				}
				return err
			})
		}
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	exam, err := mark(p.rubric, p.questions, given)
	exam.Exam = p.hash
	exam.Served = served
	if unread != "" {
		exam.Reason += ". Some answers gave no label; for one, " + unread
	}
	return exam, err
}
