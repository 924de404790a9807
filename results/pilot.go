package results

import (
	"os"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/arrowfile"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/seal"
)

// A Pilot is the incumbent's scores over several seeds, from which bands are computed.
type Pilot struct {
	Hash   string // of its file
	Arm    string // the incumbent's hash
	Scenes string // a hash of what it played
	Stamps []string
	// Repeats holds, for each axis, each case's scores.
	Repeats map[string][][]float64
}

// WritePilot saves a pilot run's scores at path, in the columns of scores.arrow.
// scenes is a hash of what it played.
func WritePilot(path string, j *Journal, record *Record, scenes string) error {
	meta := map[string]string{"arm": j.Header.Arms[0].Hash, "scenes": scenes, "stamps": strings.Join(record.Stamps, " ")}
	return writeTable(path, scoreColumns, meta, cellFile{rows: scoreRows}.fill(j, record))
}

// ReadPilot reads what [WritePilot] wrote.
func ReadPilot(path string) (*Pilot, error) {
	const hint = "restore it from git, or make one with masterwork band"
	p, index := &Pilot{Repeats: map[string][][]float64{}}, map[[3]string]int{}
	meta, err := arrowfile.Each(path, Format, hint, func(r arrowfile.Row) {
		axis, value := r.Words("axis"), r.Number("value")
		if value == nil {
			return
		}
		key := [3]string{r.Words("scene"), r.Words("case_id"), axis}
		if _, known := index[key]; !known {
			index[key], p.Repeats[axis] = len(p.Repeats[axis]), append(p.Repeats[axis], nil)
		}
		p.Repeats[axis][index[key]] = append(p.Repeats[axis][index[key]], *value)
	})
	if err != nil {
		return nil, err
	} else if meta["arm"] == "" {
		return nil, fault.At(text.Path(path), "is not a pilot").Hint(hint)
	}
	for axis, cases := range p.Repeats {
		p.Repeats[axis] = slices.DeleteFunc(cases, func(scores []float64) bool { return len(scores) < 2 })
	}
	data, err := os.ReadFile(path)
	p.Hash, p.Arm, p.Scenes, p.Stamps = seal.Hash(string(data)), meta["arm"], meta["scenes"], strings.Fields(meta["stamps"])
	return p, err
}
