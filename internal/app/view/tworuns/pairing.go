package tworuns

import (
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/masterwork/masterwork/internal/app/caselist"
)

const unpaired = -1

// A Pairing says which case of B's is the same as each of A's.
type Pairing struct {
	// Paired counts the cases that both arms played. Renamed of them have another id or scene in B.
	Paired, Renamed int
	// OnlyA and OnlyB count those that one arm alone played, and whose id the other has not.
	OnlyA, OnlyB int
	// OtherQuestion counts the ids that the runs use for different questions.
	// NoQuestion counts those for which that is unknown, since a run does not hold the question.
	OtherQuestion, NoQuestion int
	// ByQuestion is set if the ids did not suffice.
	ByQuestion bool

	// twins has, by row of A's, the row of B's.
	twins []int
	// prints are A's and B's, if the pairing is by question.
	prints [2]*caselist.Fingerprints
}

// A pairer holds, for each side, the rows that its arm played and that have no twin yet.
type pairer struct {
	Pairing
	tables [2]*caselist.Table
	free   [2][]bool
}

func pair(a, b *side) (Pairing, error) {
	p := pairer{Pairing: Pairing{ByQuestion: !sameScenes(a.Run, b.Run)}}
	var reading errgroup.Group
	for i, s := range []*side{a, b} {
		p.tables[i], p.free[i] = s.cases.Table, s.cases.PlayedBy(s.Arm)
		if p.ByQuestion {
			reading.Go(func() (err error) {
				p.prints[i], err = s.cases.Fingerprints()
				return err
			})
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
		if b, found := p.namesake(a); found && (!p.ByQuestion || p.askTheSame(a, b)) {
			p.join(a, b)
		}
	}
}

func (p *pairer) askTheSame(a, b int) bool {
	inB := p.prints[1].Asked[b]
	return slices.ContainsFunc(p.prints[0].Asked[a], func(asked uint64) bool { return slices.Contains(inB, asked) })
}

// pairRenamed pairs the questions that have another id in B. An id that is a hash changes with any column.
// It leaves a question that a run asks in several cases, since something else then tells those apart.
func (p *pairer) pairRenamed() {
	if !slices.Contains(p.free[0], true) || !slices.Contains(p.free[1], true) {
		return
	}
	inA, inB := p.soleAskers(0), p.soleAskers(1)
	for a, wordings := range p.prints[0].Asked {
		for _, asked := range wordings {
			b, found := inB[asked]
			if found && b != unpaired && inA[asked] == a && p.free[0][a] && p.free[1][b] {
				p.join(a, b)
				p.Renamed++
			}
		}
	}
}

// soleAskers gives the row that asks each question, or unpaired if there are several or it is only a seed.
func (p *pairer) soleAskers(side int) map[uint64]int {
	askers := make(map[uint64]int, len(p.free[side]))
	for row, wordings := range p.prints[side].Asked {
		for _, asked := range wordings {
			_, taken := askers[asked]
			askers[asked] = row
			if taken || p.tables[side].Cases[row].ID == "" {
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
		if len(p.prints[0].Asked[a]) == 0 || len(p.prints[1].Asked[b]) == 0 {
			p.NoQuestion++
		} else {
			p.OtherQuestion++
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
