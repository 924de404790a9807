package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/gates"
	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/conclude"
	"github.com/masterwork/masterwork/internal/differ"
	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/ledger"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/internal/workdir"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/specs"
	"github.com/masterwork/masterwork/verdict"
)

// recompute takes a stored run down the line again, and notes where it comes out otherwise.
func (l *line) recompute(ctx context.Context, s *ledger.Kept, v *Verification) (err error) {
	rec := s.End.Record
	if l.Standard().ScenesHash() != rec.Hashes["scenes"] {
		v.fault("%s: its scenes are not those that were played, so nothing could be recomputed. Check out the revision that made the run", text.Path(l.Spec.Path))
		return nil
	}
	if l.final, l.diagnostic = s.End, slices.Contains(rec.Stamps, "diagnostic"); rec.Gate != "" && !l.diagnostic {
		path := filepath.Join(s.Workshop, filepath.FromSlash(rec.Gate))
		if named := l.Spec.Gate.Path; !disk.Exists(path) && named != "" {
			path = named // it has moved
		}
		if l.gate, err = specs.LoadGate(path); err == nil {
			l.lock, err = gates.ReadLock(gates.LockPath(l.gate.Path))
		}
		if err != nil {
			cause, _, _ := strings.Cut(err.Error(), "\n")
			v.fault("%s", strings.TrimPrefix(cause, string(verdict.HeldAtGate)+": "))
			return nil
		} else if l.lock.ID != rec.Hashes["lock"] {
			v.fault("%s: it is not the lock that the run was made under", text.Path(gates.LockPath(l.gate.Path)))
			return nil
		}
	}
	if l.Judge != nil && l.lock != nil {
		l.Judge.Own = l.lock.Standard.Judge == ""
	}
	if err := l.frozen(); err != nil {
		return err
	}
	l.grid = l.grid.Without(l.tried)
	if err := errors.Join(l.provenance(), l.comparable()); err != nil {
		return err
	}
	if l.board = newBoard(l.Plan, l.grid, l.idle()); l.gate == nil {
		err = l.layStored() // it may once have had a gate that stopped it early
	} else {
		err = l.board.fill(l.journal)
	}
	if err != nil {
		return err
	}
	l.follow()
	g := &pass{line: l}
	played := l.cellsWhere(func(c summary) bool { return c.status != "" })
	if err := g.each(ctx, played, func(ctx context.Context, i int) error { return g.audit(ctx, i, v) }); err != nil || rec.Verdict.Held() {
		return err
	}
	slices.Sort(v.Faults)
	return l.redecide(rec, v)
}

// audit scores a cell again, and puts those scores on the board.
func (g *pass) audit(ctx context.Context, i int, v *Verification) error {
	play, stored, err := g.stored(i)
	if err != nil || stored == nil {
		return err
	}
	s, replayed := g.board.task(i).Scene, 0
	if s.Replays() && play.Status == cell.Done {
		replayed = 1
	}
	scores, departed, err := s.Audit(ctx, play, g.cast.Env())
	if err != nil {
		return err
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	g.applyLabels(s, play, scores)
	if v.Replayed, v.Scores = v.Replayed+replayed, v.Scores+len(scores); departed != "" {
		v.fault("journal.jsonl: %s: %s", play.Key, departed)
		return nil
	}
	for _, d := range differ.Values(byAxis(stored), byAxis(scores)) {
		n, why := slices.IndexFunc(scores, func(s cell.Score) bool { return s.Axis == d.Field }), ""
		if n >= 0 && scores[n].Why != "" {
			why = " (" + scores[n].Why + ")"
		}
		found := fmt.Sprintf("%s: the score on %s is %s, and comes out as %s%s", play.Key, d.Field, d.Found, d.Expected, why)
		if v.whole && n >= 0 && s.Runs(d.Field) {
			scores[n].Value, v.Unrepeated, v.Example = byAxis(stored)[d.Field], v.Unrepeated+1, max(v.Example, found)
		} else {
			v.fault("journal.jsonl: %s", found)
		}
	}
	if _, err := workdir.Load(g.dir, play.Changes); err != nil && play.Changes != "" {
		v.fault("work: %s: %v", play.Key, err)
	}
	g.board.setScores(i, scores)
	return nil
}

func byAxis(scores []cell.Score) map[string]*float64 {
	values := map[string]*float64{}
	for _, s := range scores {
		values[s.Axis] = s.Value
	}
	return values
}

// redecide reaches the verdict again, at each number of attempts that could have been spent then.
func (l *line) redecide(rec *results.Record, v *Verification) error {
	if l.gate != nil {
		if err := cmp.Or(l.complete(), l.labelled(), l.comparableCells(), l.meaningful()); err != nil {
			return err
		}
	}
	spent, _ := l.ledger.Spent(l.lockID(), "")
	var found []differ.Difference
	for then := min(rec.Attempts, spent); ; then++ {
		again, err := l.conclusion(then)
		if err != nil {
			return err
		}
		for i, r := range again.Rules {
			for _, s := range rec.Signatures {
				if s.Arm == r.Arm && s.Rule == r.Rule && r.Outcome == verdict.NeedsSignature {
					again.Rules[i].Outcome = map[bool]verdict.Verdict{false: verdict.Accepted, true: verdict.Rejected}[s.Refused]
				}
			}
		}
		if l.gate != nil {
			conclude.Gated(again, "")
		}
		if found = differ.Values(decided(rec), decided(again), "stamps", "run"); found == nil || then >= spent || !l.counted() {
			break
		}
	}
	for _, d := range found {
		v.fault("ledger: %s is %s, and comes out as %s", d.Field, d.Found, d.Expected)
	}
	return gates.Recount(rec, spent)
}

func decided(rec *results.Record) map[string]any {
	rows := map[string]any{"verdict": rec.Verdict}
	for _, r := range slices.Concat(rec.Rules, rec.Ungated) {
		r.Verdict = "" // said once
		rows[strings.Join(slices.DeleteFunc([]string{r.Arm, r.Rule, r.Axis}, func(s string) bool { return s == "" }), "/")] = r
	}
	return rows
}
