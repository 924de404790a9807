package caselist

import (
	"hash/maphash"
	"slices"

	"github.com/masterwork/masterwork/results"
)

// Fingerprints tell whether cases of two runs are the same, where their ids cannot. They hold within one process.
type Fingerprints struct {
	// Asked has, by row, one for each way in which the case was put: its earlier turns, its question and its images.
	// There may be several, since an arm may have a wording of its own. There is none if no cell has the question.
	Asked [][]uint64
	// Described has, by row, one for the case's own columns. It is 0 if the run does not hold any.
	Described []uint64
	// Said has, by arm and then by row, one for all the turns of all the case's cells. It is 0 if there are none.
	Said map[string][]uint64
}

var fingerprintSeed = maphash.MakeSeed()

// chain adds a text to a fingerprint.
func chain(before uint64, s string) uint64 {
	const odd = 0x9e3779b97f4a7c15
	return before*odd + maphash.String(fingerprintSeed, s)
}

// Fingerprints reads every cell's turns.
func (t *Table) Fingerprints() (*Fingerprints, error) {
	images, err := t.imagePrints()
	if err != nil {
		return nil, err
	}
	rows := len(t.Cases)
	f := &Fingerprints{Asked: make([][]uint64, rows), Described: make([]uint64, rows), Said: map[string][]uint64{}}
	for _, arm := range t.Arms {
		f.Said[arm] = make([]uint64, rows)
	}
	err = t.eachOpening(nil, func(row int, o *opening) { f.addCell(row, o, images[row]) })
	if err != nil {
		return nil, err
	}
	return f, t.eachDescribed(f.addColumns)
}

func (f *Fingerprints) addCell(row int, o *opening, images uint64) {
	if said := f.Said[o.key.Arm]; said != nil {
		said[row] += o.whole
	}
	asked := images
	for _, e := range o.asked() {
		asked = chain(asked, e.content)
	}
	isBlank := o.question() == "" && images == 0
	if !isBlank && !slices.Contains(f.Asked[row], asked) {
		f.Asked[row] = append(f.Asked[row], asked)
	}
}

func (f *Fingerprints) addColumns(row int, names []string, value func(int) string) {
	for i, name := range names {
		// A column that only another scene has is blank here, and must make no difference.
		if written := value(i); written != "" {
			f.Described[row] = chain(chain(f.Described[row], name), written)
		}
	}
	if question := questionIn(names, value); question != "" && f.Asked[row] == nil {
		f.Asked[row] = []uint64{chain(0, question)}
	}
}

// imagePrints goes by the images' names, which are hashes of their bytes.
func (t *Table) imagePrints() ([]uint64, error) {
	prints := make([]uint64, len(t.Cases))
	rows := rowFinder{table: t}
	return prints, t.source.each(nil, visitor{cell: func(key results.Key, c *storedCell) {
		if row, found := rows.find(key); found && prints[row] == 0 {
			for _, image := range c.images() {
				prints[row] = chain(prints[row], image)
			}
		}
	}})
}
