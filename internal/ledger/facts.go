package ledger

import (
	"slices"
	"strings"

	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/verdict"
)

// StartOf returns a journal's start, or nil.
func (l *Ledger) StartOf(journal string) *Start { return l.index.start[journal] }

// LastEnd returns a journal's latest ending, or nil.
func (l *Ledger) LastEnd(journal string) *End { return l.index.endings[journal].last }

// LastVerdict returns a journal's latest ending that is no hold, or nil.
func (l *Ledger) LastVerdict(journal string) *End { return l.index.endings[journal].lastVerdict }

// FirstVerdict is what a journal first ended as, holds aside.
func (l *Ledger) FirstVerdict(journal string) verdict.Verdict {
	return l.index.endings[journal].firstVerdict
}

// Spent counts the candidates that started under a lock: all of them, and
// those before the given journal.
func (l *Ledger) Spent(lock, journal string) (all, before int) {
	turns, turnsBefore := turnsSpent(l, lock, journal)
	all = l.index.spent[lock] + turns
	before, started := l.index.spentBefore[attempt{lock, journal}]
	if !started {
		return all, all
	}
	return all, before + turnsBefore
}

// Verdict returns the ending that decided a run, whatever its spec is now
// called, or nil. If two branches decided it, the given journal's comes first.
func (l *Ledger) Verdict(id, journal string) (found *End) {
	for _, s := range l.Starts {
		if !strings.HasSuffix(s.Run, "-"+id) {
			continue
		}
		e := l.LastVerdict(s.Journal)
		if e != nil && (found == nil || s.Journal == journal) {
			found = e
		}
	}
	return found
}

// Revealing returns the starts whose results someone could have known when
// writing this lock or choosing these candidates. They are under another lock or
// none, and are a search's, or had a candidate, or had one of these as the incumbent.
func (l *Ledger) Revealing(lock, incumbent string, candidates []string) (starts []*Start) {
	for _, s := range l.Starts {
		if s.Kind == Try || s.Lock == lock {
			continue
		}
		wasOurs := slices.Contains(candidates, s.Incumbent)
		if s.Kind == Pilot {
			// A pilot is free only for as long as its arm is the incumbent.
			wasOurs = wasOurs && s.Incumbent != incumbent
		}
		if len(s.Candidates) > 0 || wasOurs || s.Kind == Develop {
			starts = append(starts, Extended(l, s))
		}
	}
	return starts
}

// Under returns the starts under a lock.
func (l *Ledger) Under(lock string) []*Start {
	return slices.DeleteFunc(slices.Clone(l.Starts), func(s *Start) bool { return s.Lock != lock })
}

// Tried returns the inputs that --try has shown. A run leaves out the free ones.
// Once an attempt has shown which cases go badly, only the cases that came first
// then are still free; else reordering and trying would drop the bad ones.
func (l *Ledger) Tried(lock string) (free, late Inputs) {
	var first *Start
	for _, s := range l.Starts {
		if first == nil && lock != "" && s.Lock == lock {
			first = s
		}
		if s.Kind != Try {
			continue
		}
		for _, p := range s.Inputs {
			if first == nil || first.First.Has(p) {
				free = append(free, p)
			} else {
				late = append(late, p)
			}
		}
	}
	return free.Union(nil), late.Union(nil)
}

// PieceOf returns the first start that played a piece of this recipe, or nil.
func (l *Ledger) PieceOf(recipe string) *Start {
	for _, s := range l.Starts {
		if s.Kind != Try && s.Pieces[recipe] != "" {
			return s
		}
	}
	return nil
}

// Usage returns what an arm or a judge took in the latest run that used it, on
// these scenes if there is one. For a judge, Cells counts labels.
func (l *Ledger) Usage(hash, scenes string) (usage results.Usage, in *results.Record) {
	for _, e := range l.Ends {
		r := e.Record
		foundOnScenes := in != nil && in.Hashes["scenes"] == scenes
		if foundOnScenes && r.Hashes["scenes"] != scenes {
			continue
		}
		for name, u := range r.Usage {
			if r.Hashes["arms."+name] == hash && u.Cells > 0 {
				usage, in = u, r
			}
		}
		if j := r.Judge; j != nil && r.Hashes["judge"] == hash && j.Labels > j.Reused {
			usage, in = UsageOfJudge(*j), r
		}
	}
	return usage, in
}

// UsageOfUser returns what the simulated user took in the latest run on these scenes, or nil.
func UsageOfUser(l *Ledger, scenes string) (usage *results.Usage, run string) {
	for _, e := range l.Ends {
		if r := e.Record; r.Hashes["scenes"] == scenes && r.User != nil && r.User.Cells > 0 {
			usage, run = r.User, r.Run
		}
	}
	return usage, run
}

// UsageOfJudge is what a run paid for labels, which Cells counts.
func UsageOfJudge(j results.Judging) results.Usage {
	return results.Usage{Cells: j.Labels + j.Replaced - j.Reused, Calls: j.Calls, Tokens: j.Tokens, Cost: j.Cost}
}
