package results

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/apache/arrow/go/v17/arrow"
	"github.com/apache/arrow/go/v17/arrow/array"
	"github.com/apache/arrow/go/v17/arrow/ipc"

	"github.com/masterwork/masterwork/internal/cell"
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
	return writeTable(path, scoreColumns, meta, func(add addCell) error {
		return j.Each(func(play cell.Play, scores []cell.Score) error {
			return scoreRows(&cellRow{record: record, play: play}, scores, add)
		})
	})
}

// ReadPilot reads what [WritePilot] wrote.
func ReadPilot(path string) (*Pilot, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	p := &Pilot{Hash: seal.Hash(string(data)), Repeats: map[string][][]float64{}}
	format, err := p.read(data)
	if err != nil {
		return nil, fault.At(text.Path(path), "is not a pilot: %v", err).Hint("restore it from git, or make one with masterwork band")
	} else if format != Format {
		return nil, fault.Newer(text.Path(path), format, Format)
	}
	return p, nil
}

func (p *Pilot) read(data []byte) (format int, err error) {
	defer func() {
		// Arrow panics on some damaged files, as do the columns of a foreign one.
		if damage := recover(); damage != nil {
			err = fmt.Errorf("it is damaged (%v)", damage)
		}
	}()
	file, err := ipc.NewFileReader(bytes.NewReader(data))
	if err != nil {
		return 0, err
	}
	defer file.Close()
	meta := file.Schema().Metadata().ToMap()
	p.Arm, p.Scenes, p.Stamps = meta["arm"], meta["scenes"], strings.Fields(meta["stamps"])
	if format, err = strconv.Atoi(meta[formatKey]); err != nil || p.Arm == "" {
		return 0, errors.New("masterwork band did not write it")
	}
	index := map[[3]string]int{}
	for i := 0; i < file.NumRecords() && format == Format; i++ {
		batch, err := file.Record(i)
		if err != nil {
			return 0, err
		}
		p.add(batch, index)
	}
	for axis, cases := range p.Repeats {
		p.Repeats[axis] = slices.DeleteFunc(cases, func(scores []float64) bool { return len(scores) < 2 })
	}
	return format, nil
}

func (p *Pilot) add(batch arrow.Record, index map[[3]string]int) {
	col := func(name string) arrow.Array { return batch.Column(batch.Schema().FieldIndices(name)[0]) }
	scenes, cases, axes := col("scene").(*array.String), col("case_id").(*array.String), col("axis").(*array.String)
	values := col("value").(*array.Float64)
	for i := range values.Len() {
		if values.IsNull(i) || math.IsNaN(values.Value(i)) {
			continue
		}
		axis := strings.Clone(axes.Value(i))
		key := [3]string{strings.Clone(scenes.Value(i)), strings.Clone(cases.Value(i)), axis}
		at, known := index[key]
		if !known {
			at = len(p.Repeats[axis])
			index[key], p.Repeats[axis] = at, append(p.Repeats[axis], nil)
		}
		p.Repeats[axis][at] = append(p.Repeats[axis][at], values.Value(i))
	}
}
