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

	"github.com/masterwork/masterwork/internal/cast"
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/judge"
	"github.com/masterwork/masterwork/internal/ledger"
	"github.com/masterwork/masterwork/internal/plan"
	"github.com/masterwork/masterwork/internal/scene"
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
	p, err := plan.LoadToFreeze(path, opt.Out)
	if err != nil {
		return nil, err
	}
	papers, err := readPapers(p, opt.Note)
	if err != nil {
		return nil, err
	}
	book, err := p.Exams()
	if err != nil {
		return nil, err
	}
	c := cast.New(p, book, opt.Note)
	defer c.Close()
	open := sync.OnceValues(func() (*judge.Judge, error) { return c.OpenJudge(ctx) })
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
			return all, &verdict.Hold{
				Verdict: verdict.HeldForLabelling, Reason: "the exam stopped, and does not count: " + loss.Cause,
				Next: cmp.Or(loss.Way, "see to the judge") + ", then run the same command again",
			}
		} else if err != nil {
			return all, err
		}
		if exam.Judge = p.Judge.Hash; p.Judge.Model.Simulated() {
			exam.Stamps, err = append(exam.Stamps, "simulated"), p.MakeRuns()
		}
		if err = errors.Join(err, book.AddExam(p.Spec.Name, exam)); err != nil {
			return all, err
		}
		all = append(all, Result{exam, false})
	}
	return all, nil
}

func readPapers(p *plan.Plan, note func(string)) (papers []paper, err error) {
	switch {
	case p.Judge == nil:
		return nil, fault.At(text.Path(p.Spec.Path), "has no rubric, so there is no judge to examine").Hint("add an axis with rubric: {question, fields, labels, exam}")
	case p.Judge.Human():
		return nil, fault.At(text.Path(p.Spec.Path), "is judged by people, who sit no exam").Hint("name a model as judge")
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
		if !slices.ContainsFunc(papers, func(other paper) bool { return other.hash == hash && other.rubric.Hash == r.Hash }) {
			papers = append(papers, paper{r, questions, hash})
		}
	}
	for _, r := range lacking {
		if papers == nil {
			return nil, fault.At(r.Axis.Place, "has no exam").Hint(`add exam: "FILE.csv", with the columns %s and label`, text.List(r.Fields, 10))
		}
		note(fmt.Sprintf("%s has no exam, so judged scores keep the stamp unqualified_judge", r.Axis.Place))
	}
	return papers, nil
}

// sit asks every question twice, on other seeds. The first answer is marked.
func (p paper) sit(ctx context.Context, j *judge.Judge, concurrency int, progress func(done, total int)) (*ledger.Exam, error) {
	var mu sync.Mutex
	given, served, unread, done := make([][2]string, len(p.questions)), "", "", 0
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(concurrency)
	progress(0, 2*len(given))
	for round := range 2 {
		for i, q := range p.questions {
			group.Go(func() error {
				answer, err := j.Ask(ctx, judge.Item{Rubric: p.rubric, Fields: q.Fields, Draw: fmt.Sprintf("%d %q", round, q.Fields), Likely: q.Label}, 0)
				mu.Lock()
				defer mu.Unlock()
				if given[i][round], served, done = answer.Label, cmp.Or(served, answer.Served), done+1; err == nil {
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
	if exam.Exam, exam.Served = p.hash, served; unread != "" {
		exam.Reason += ". Some answers gave no label; for one, " + unread
	}
	return exam, err
}
