package catalog

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/ledger"
	"github.com/masterwork/masterwork/internal/stamp"
	"github.com/masterwork/masterwork/internal/text"
)

// Withheld says why a run's cases, scores and images are not shown, and how to get to them.
type Withheld struct {
	// Why is short enough to be a heading, or to stand in a list.
	Why string
	// Explanation has one paragraph in each text.
	Explanation []string
	// Waiting is the run whose labels are awaited, if that is why. Nothing may then hint at how an arm speaks.
	Waiting *Run
	// Locks are set if this is only a warning. Once the reader has read it for these, the cases are shown.
	Locks []string
}

// Withheld is nil if a run's cases may be shown. read has the locks whose warning the reader has read.
func (s *Snapshot) Withheld(r *Run, read []string) *Withheld {
	if waiting := s.waitingBeside(r); waiting != nil {
		return forLabels(r, waiting)
	}
	if w := cmp.Or(lacksCells(r), lacksVerdict(r), s.playsAheadOfGate(r)); w != nil {
		return w
	}
	open := s.OpenGates(r)
	isUnread := func(g OpenGate) bool { return !slices.Contains(read, g.Lock) }
	if slices.ContainsFunc(open, isUnread) {
		return warning(r, open)
	}
	return nil
}

// waitingBeside returns a run that awaits labels on some of this one's cases. It may be the run itself.
// The arms' replies in one run give away those in another, and a reused reply is the very same.
func (s *Snapshot) waitingBeside(r *Run) *Run {
	if r.AwaitsLabels() {
		return r
	}
	for _, other := range s.Runs {
		if other.AwaitsLabels() && mayShareCases(r, other) {
			return other
		}
	}
	return nil
}

func forLabels(r, waiting *Run) *Withheld {
	if waiting == r {
		return &Withheld{Why: "Hidden while labels are awaited", Waiting: r, Explanation: []string{
			"People are to label this run's replies without knowing which arm gave them. " +
				"Its cases, scores and arms are shown once it has its verdict.",
		}}
	}
	return &Withheld{Why: "Hidden while another run awaits labels", Waiting: waiting, Explanation: []string{
		"People are to label the replies of " + waiting.Name + " without knowing which arm gave them. " +
			"This run has some of the same cases, and would give that away.",
		"Take that run to its verdict. If you have given it up, move its folder out of the runs.",
	}}
}

func lacksCells(r *Run) *Withheld {
	switch {
	case r.Elsewhere != "":
		return &Withheld{Why: "Its folder lies elsewhere", Explanation: []string{
			"The viewer serves one folder of runs. To read this run's cases, give: " +
				text.Command("view", text.Path(r.Elsewhere)),
		}}
	case r.Dir == "":
		return &Withheld{Why: "Its folder is gone", Explanation: []string{
			"The ledger remembers how this run went, but its cases and replies were in its folder.",
			"To read them, put the folder back among the runs, from a copy or from the machine that played it.",
		}}
	case r.Start == nil && r.Record != nil && r.Record.Cells.Done+r.Record.Cells.Failed+r.Record.Cells.Lost == 0:
		return &Withheld{Why: "No cell was played", Explanation: []string{"Its cases appear here as they are played."}}
	case r.Start != nil && r.Record == nil && !r.hasOutline:
		return &Withheld{Why: "Hidden until it has ended", Explanation: []string{
			"Its journal does not say whether people are to label it. Give the command that began it again.",
		}}
	}
	return nil
}

// lacksVerdict withholds the cases of a gated run until it has ended. Whoever saw its scores could choose what to do
// about a hold by them. Whoever read its failures could write a candidate from them that is not stamped revised.
func lacksVerdict(r *Run) *Withheld {
	// Until its first cell is done, nothing says whether a run has a gate.
	mayBeGated := r.Lock() != "" || r.Start == nil && r.Record == nil
	if !r.Open() || !mayBeGated {
		return nil
	}
	return &Withheld{Why: "Hidden until the verdict", Explanation: []string{
		"The gate's promise holds only if nothing is decided by a look at a run that has not ended. " +
			"Its cases and scores are shown once it has its verdict.",
	}}
}

// playsAheadOfGate withholds a run in which the incumbent played a gate's cases alone.
// They stay fresh for that gate, so no stamp would tell of a candidate that was written from them.
func (s *Snapshot) playsAheadOfGate(r *Run) *Withheld {
	const instead = "To read the incumbent's replies, run it on development cases, which no gate uses."
	if r.Kind == ledger.Pilot {
		return &Withheld{Why: "A pilot's cases belong to its gate", Explanation: []string{
			"A pilot plays the cases that a gate keeps for testing candidates, so they are not shown.", instead,
		}}
	}
	if r.Start == nil || len(r.Start.Candidates) > 0 || r.Kind == ledger.Develop {
		return nil
	}
	locks := s.Workshop.locks.under(s.Workshop.Dir)
	for _, path := range slices.Sorted(maps.Keys(locks)) {
		lock := locks[path]
		// A run with no record does not say which scenes it plays.
		mayBeItsScenes := r.Record == nil || lock.Standard.ScenesHash() == r.Hash("scenes")
		if mayBeItsScenes && lock.ID != r.Lock() && s.attemptsLeft(lock.ID, lock.Attempts) > 0 {
			return &Withheld{Why: "Its cases may belong to a gate", Explanation: []string{
				"The incumbent played alone, and " + disk.Rel(s.Workshop.Dir, path) + " has attempts left. " +
					"The cases that it keeps for testing candidates are not shown.", instead,
			}}
		}
	}
	return nil
}

// An OpenGate is one that has attempts left.
type OpenGate struct {
	Gate string // from the workshop
	Lock string // the start of its id
	Left int
}

// OpenGates are those that have attempts left, and that have played some of a run's cases.
func (s *Snapshot) OpenGates(r *Run) (open []OpenGate) {
	const enough = 12
	for _, other := range slices.Concat([]*Run{r}, s.Runs) {
		if other.Record == nil || other.Lock() == "" {
			continue
		}
		g := OpenGate{Gate: other.Record.Gate, Lock: text.Prefix(other.Lock(), enough)}
		g.Left = s.attemptsLeft(other.Lock(), other.Record.Attempts)
		isListed := slices.ContainsFunc(open, func(listed OpenGate) bool { return listed.Lock == g.Lock })
		if g.Left > 0 && !isListed && (other == r || other.Start != nil && mayShareCases(r, other)) {
			open = append(open, g)
		}
	}
	return open
}

// attemptsLeft goes by the workshop's own ledger, since a rehearsal spends none. A standing gate allows 0.
func (s *Snapshot) attemptsLeft(lock string, allowed int) int {
	spent, _ := s.Ledgers[0].Spent(lock, "")
	return allowed - spent
}

func warning(r *Run, open []OpenGate) *Withheld {
	w := &Withheld{Why: "These cases can still test a candidate"}
	var left []string
	for _, g := range open {
		w.Locks = append(w.Locks, g.Lock)
		left = append(left, g.Gate+" has "+text.Count(g.Left, "attempt")+" left.")
	}
	if stamp.Has(r.Outline.Stamps, stamp.Simulated) {
		left = append(left, "A rehearsal spends none.")
	}
	w.Explanation = []string{
		strings.Join(left, " "),
		"A candidate that you write from these cases loses the gate's promise. It may do better on them and on " +
			"no others, and still pass. In simulation 10% of such candidates passed, where the promise is 2.5%.",
		"Only fresh cases restore the promise. To keep it, read failures on development cases, which no gate uses.",
	}
	return w
}

// mayShareCases goes by the ledger's fingerprints. Where one of the runs has none, the doubt counts as a yes.
func mayShareCases(a, b *Run) bool {
	if a.Start != nil && b.Start != nil {
		few, many := a.Start.Inputs, b.Start.Inputs
		if len(few) > len(many) {
			few, many = many, few
		}
		return many.HasAny(few)
	}
	// Rescore keeps the arms of the run that it read. Compare keeps nothing of it.
	isRecorded := func(r *Run) bool { return r.Start == nil && stamp.Has(r.Outline.Stamps, stamp.Recorded) }
	isInB := func(hash string) bool { return slices.Contains(armHashes(b), hash) }
	return isRecorded(a) && a.Date.After(began(b)) || slices.ContainsFunc(armHashes(a), isInB)
}

func began(r *Run) time.Time {
	if r.Start != nil {
		return r.Start.Date
	}
	return time.Time{}
}

func armHashes(r *Run) (hashes []string) {
	if r.Start != nil {
		return slices.Concat([]string{r.Start.Incumbent}, r.Start.Candidates)
	}
	if r.Record == nil {
		return nil
	}
	for name, hash := range r.Record.Hashes {
		if strings.HasPrefix(name, "arms.") {
			hashes = append(hashes, hash)
		}
	}
	return hashes
}
