package tworuns

import (
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/masterwork/masterwork/internal/app/caselist"
	"github.com/masterwork/masterwork/internal/cell"
)

const unpaired = -1

// A Pairing says which case of B's is the same as each of A's.
type Pairing struct {
	// Paired counts the cases that both arms played. Renamed of them have another id or scene in B.
	Paired, Renamed int
	// OnlyA and OnlyB count those that one arm alone played, and whose id the other has not.
	OnlyA, OnlyB int
	// Different counts the ids that the runs use for different cases.
	// Unknown counts those of which a run holds too little to tell.
	Different, Unknown int
	// ByQuestion is set if the ids did not suffice.
	ByQuestion bool

	// twins has, by row of A's, the row of B's.
	twins []int
	// prints are A's and B's, if the pairing is by question.
	prints [2]*caselist.Fingerprints
}

// A pairer holds what it needs of A and of B.
type pairer struct {
	Pairing
	tables [2]*caselist.Table
	// free marks the rows that the arm played, and that have no twin yet.
	free      [2][]bool
	askers    [2]map[uint64]int
	userTurns [2]func(row int) caselist.Score
}

func pair(a, b *side) (Pairing, error) {
	p := pairer{Pairing: Pairing{ByQuestion: !sameScenes(a.Run, b.Run)}}
	var reading errgroup.Group
	for i, s := range []*side{a, b} {
		p.tables[i], p.free[i] = s.cases.Table, s.cases.PlayedBy(s.Arm)
		if p.ByQuestion {
			reading.Go(func() error { return p.readQuestions(i, s) })
		}
	}
	if err := reading.Wait(); err != nil {
		return Pairing{}, err
	}
	p.twins = slices.Repeat([]int{unpaired}, len(p.free[0]))
	p.pairByID()
	if p.ByQuestion {
		p.pairRenamed()
	}
	p.countUnpaired()
	return p.Pairing, nil
}

func (p *pairer) readQuestions(i int, s *side) error {
	prints, err := s.cases.Fingerprints()
	if err != nil {
		return err
	}
	p.prints[i], p.askers[i] = prints, soleAskers(s.cases.Table, prints)
	p.userTurns[i] = s.cases.Scores(s.Arm, cell.UserTurns)
	return nil
}

func (p *pairer) join(a, b int) {
	p.twins[a] = b
	p.free[0][a], p.free[1][b] = false, false
	p.Paired++
}

// namesake finds the free row of B's that has the scene and the id of a free row of A's.
func (p *pairer) namesake(a int) (b int, found bool) {
	if !p.free[0][a] {
		return 0, false
	}
	b, found = p.tables[1].Row(p.tables[0].Cases[a])
	return b, found && p.free[1][b]
}

func (p *pairer) pairByID() {
	for a := range p.twins {
		if b, found := p.namesake(a); found && (!p.ByQuestion || p.match(a, b) == same) {
			p.join(a, b)
		}
	}
}

// A likeness is what the runs show of two cases that have one id.
type likeness int

const (
	unknown likeness = iota
	same
	different
)

// match goes by the question. Where that does not tell a case from the others, it goes by the case's columns.
func (p *pairer) match(a, b int) likeness {
	inA, inB := p.prints[0].Asked[a], p.prints[1].Asked[b]
	if len(inA) == 0 || len(inB) == 0 {
		return unknown
	}
	shared := slices.IndexFunc(inA, func(asked uint64) bool { return slices.Contains(inB, asked) })
	if shared >= 0 {
		isSeed := p.tables[0].Cases[a].ID == ""
		if asked := inA[shared]; isSeed || p.askers[0][asked] == a && p.askers[1][asked] == b {
			return same
		}
	}
	// A simulated user may open each conversation in other words, or all in the same.
	isConversation := p.userTurns[0](a).Measured && p.userTurns[1](b).Measured
	if shared < 0 && !isConversation {
		return different
	}
	switch columnsA, columnsB := p.prints[0].Described[a], p.prints[1].Described[b]; {
	case columnsA == 0 || columnsB == 0:
		return unknown
	case columnsA == columnsB:
		return same
	}
	return different
}

// pairRenamed pairs the questions that have another id in B. An id that is a hash changes with any column.
// It leaves a question that a run asks in several cases, since something else then tells those apart.
func (p *pairer) pairRenamed() {
	for a, wordings := range p.prints[0].Asked {
		for _, asked := range wordings {
			if !p.free[0][a] || p.askers[0][asked] != a || p.userTurns[0](a).Measured {
				continue
			}
			if b, found := p.askers[1][asked]; found && b != unpaired && p.free[1][b] {
				p.join(a, b)
				p.Renamed++
			}
		}
	}
}

// soleAskers gives the row that asks each question, or unpaired if there are several or it is only a seed.
func soleAskers(t *caselist.Table, prints *caselist.Fingerprints) map[uint64]int {
	askers := make(map[uint64]int, len(t.Cases))
	for row, wordings := range prints.Asked {
		for _, asked := range wordings {
			_, taken := askers[asked]
			askers[asked] = row
			if taken || t.Cases[row].ID == "" {
				askers[asked] = unpaired
			}
		}
	}
	return askers
}

func (p *pairer) countUnpaired() {
	for a := range p.twins {
		b, found := p.namesake(a)
		if !found {
			continue
		}
		p.free[0][a], p.free[1][b] = false, false
		if p.match(a, b) == different {
			p.Different++
		} else {
			p.Unknown++
		}
	}
	p.OnlyA, p.OnlyB = countSet(p.free[0]), countSet(p.free[1])
}

func countSet(marks []bool) (n int) {
	for _, set := range marks {
		if set {
			n++
		}
	}
	return n
}
