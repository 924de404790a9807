package ledger

import "github.com/masterwork/masterwork/verdict"

// An index answers the questions that are asked once for each entry, so that none has to search the ledger.
// Entries are added to it oldest first.
type index struct {
	start       map[string]*Start  // by journal
	endings     map[string]endings // by journal
	spent       map[string]int     // by lock
	spentBefore map[attempt]int
}

// An attempt is one journal under one lock.
type attempt struct{ lock, journal string }

// endings sums up how one journal has ended.
type endings struct {
	last         *End
	lastVerdict  *End
	firstVerdict verdict.Verdict
}

func newIndex(starts []*Start, ends []*End) index {
	var x index
	for _, s := range starts {
		x.addStart(s)
	}
	for _, e := range ends {
		x.addEnd(e)
	}
	return x
}

func (x *index) addStart(s *Start) {
	if x.start == nil {
		x.start = map[string]*Start{}
		x.spent = map[string]int{}
		x.spentBefore = map[attempt]int{}
	}
	if s.Journal != "" && x.start[s.Journal] == nil {
		x.start[s.Journal] = s
	}
	key := attempt{s.Lock, s.Journal}
	if _, started := x.spentBefore[key]; !started {
		x.spentBefore[key] = x.spent[s.Lock]
	}
	x.spent[s.Lock] += attemptsOf(s)
}

func (x *index) addEnd(e *End) {
	if x.endings == nil {
		x.endings = map[string]endings{}
	}
	own := x.endings[e.Journal]
	own.last = later(own.last, e)
	if !e.Record.Verdict.Held() {
		if own.lastVerdict == nil {
			own.firstVerdict = e.Record.Verdict
		}
		own.lastVerdict = later(own.lastVerdict, e)
	}
	x.endings[e.Journal] = own
}

// later goes by the endings' numbers, since two machines' clocks may disagree.
func later(old, next *End) *End {
	if old != nil && old.Number > next.Number {
		return old
	}
	return next
}
