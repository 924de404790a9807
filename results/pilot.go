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
	if record == nil {
		return noRecord(path)
	}
	if j == nil || j.Header == nil || len(j.Header.Arms) == 0 {
		return fault.At(text.Path(path), "cannot be made from a run that has not started").
			Hint("give the journal of a run with an arm and a done cell")
	}
	meta := map[string]string{
		"arm":    j.Header.Arms[0].Hash,
		"scenes": scenes,
		"stamps": strings.Join(record.Stamps, " "),
	}
	return arrowfile.Write(path, Format, scoresFile.columns, meta, func(add addRow) error {
		return eachRow(j, record, []cellFile{scoresFile}, []addRow{add})
	})
}

// ReadPilot reads what [WritePilot] wrote.
func ReadPilot(path string) (*Pilot, error) {
	const hint = "restore it from git, or make one with masterwork band"
	type caseAxis struct{ scene, caseID, axis string }
	repeats := map[string][][]float64{}
	positions := map[caseAxis]int{} // among the repeats of the axis
	meta, err := arrowfile.Each(path, Format, hint, func(r arrowfile.Row) {
		value := r.Number("value")
		if value == nil {
			return
		}
		axis := r.Words("axis")
		key := caseAxis{r.Words("scene"), r.Words("case_id"), axis}
		at, known := positions[key]
		if !known {
			at = len(repeats[axis])
			positions[key] = at
			repeats[axis] = append(repeats[axis], nil)
		}
		repeats[axis][at] = append(repeats[axis][at], *value)
	})
	if err != nil {
		return nil, err
	}
	if meta["arm"] == "" {
		return nil, fault.At(text.Path(path), "is not a pilot").Hint(hint)
	}
	for axis, cases := range repeats {
		repeats[axis] = slices.DeleteFunc(cases, func(scores []float64) bool { return len(scores) < 2 })
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return &Pilot{
		Hash:    seal.Hash(string(data)),
		Arm:     meta["arm"],
		Scenes:  meta["scenes"],
		Stamps:  strings.Fields(meta["stamps"]),
		Repeats: repeats,
	}, nil
}
