package recorded

import (
	"cmp"
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/stamp"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/verdict"
)

var journeymanFormat = format{name: "journeyman", holds: isJourneyman, read: readJourneyman, ownsFolders: true}

// In a journeymanReport each of the benchmark's axes is one of our cases.
type journeymanReport struct {
	Version int `json:"schema_version"`
	Seal    struct {
		Bench, Model string
		Scenes       map[string]string `json:"scene_md5"`
		Seeds        []int
	}
	SelfJudged  bool `json:"self_judged"`
	Nonstandard any
	Invalid     int `json:"invalid_cells"`
	Axes        map[string]struct {
		Kind    string
		PerSeed map[string]any `json:"per_seed"`
	}
}

type journeymanCell struct {
	Scene    string
	Seed     int
	Invalid  bool
	Reason   string `json:"invalid_reason"`
	Verdicts map[string]struct{ Verdict string }
	Counted  map[string]any `json:"event_axes"`
}

func isJourneyman(f *file) bool { return f.alone && f.has("seal", "axes") }

func readJourneyman(r *reading) error {
	var report journeymanReport
	if err := decode(r.name, r.content, &report); err != nil {
		return err
	}
	if report.Version > 1 {
		return fault.Newer(r.name, report.Version, 1)
	}
	r.Model = report.Seal.Model
	r.Test = fingerprint(report.Seal.Bench, report.Seal.Scenes)
	r.Started = journeymanStart(filepath.Dir(r.path))
	if report.SelfJudged {
		r.selfJudged("the report says so")
	}
	if why := spell(report.Nonstandard); why != "" && why != "false" {
		r.stamp(stamp.Nonstandard)
		r.note("journeyman calls the run nonstandard: %s", why)
	}
	if report.Invalid > 0 {
		r.note("journeyman counted %s", text.Count(report.Invalid, "invalid cell"))
	}
	if err := journeymanFaults(r, report); err != nil {
		return err
	}
	return journeymanCells(r, report)
}

func journeymanCells(r *reading, report journeymanReport) error {
	kind := cell.Counted
	for _, name := range slices.Sorted(maps.Keys(report.Axes)) {
		axis := report.Axes[name]
		if axis.Kind != cell.Counted {
			kind = cell.Judged // as is one too old to say
		}
		for _, seed := range slices.Sorted(maps.Keys(axis.PerSeed)) {
			place := r.name + ": axes." + name + ".per_seed." + seed
			n, err := strconv.Atoi(seed)
			if err != nil {
				return fault.At(place, "the seed is not a whole number").
					Hint("write the report again with journeyman report")
			}
			c := newCell(name, n)
			if _, faulty := r.places[c.Key]; faulty {
				continue
			}
			if err := cmp.Or(c.score(place, soleAxis, axis.PerSeed[seed]), r.add(place, c)); err != nil {
				return err
			}
		}
		for _, seed := range report.Seal.Seeds {
			r.lack(name, seed, "journeyman has no valid score for it")
		}
	}
	r.axes[soleAxis] = verdict.Axis{Kind: kind, Max: 1}
	return nil
}

// journeymanFaults marks as missing what the report hides: a judge's unparsable
// reply, which it scores 0, and a mean that lacks one of its scenes.
func journeymanFaults(r *reading, report journeymanReport) error {
	dir := filepath.Join(filepath.Dir(r.path), "cells")
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		r.note("with no cells/ beside the report, a judge's unparsable reply cannot be told from a score of 0")
		return nil
	}
	if err != nil {
		return err
	}
	var cells []journeymanCell
	feeds := map[string][]string{} // the axes that each scene scores
	for _, e := range entries {
		if filepath.Ext(e.Name()) != ".json" || strings.HasPrefix(e.Name(), ".") {
			continue
		}
		var c journeymanCell
		if err := decodeFile(filepath.Join(dir, e.Name()), &c); err != nil {
			return err
		}
		cells = append(cells, c)
		feeds[c.Scene] = slices.AppendSeq(feeds[c.Scene], maps.Keys(c.Verdicts))
		feeds[c.Scene] = slices.AppendSeq(feeds[c.Scene], maps.Keys(c.Counted))
	}
	for _, c := range cells {
		for _, axis := range feeds[c.Scene] {
			if c.Invalid {
				r.lack(axis, c.Seed, "its scene "+c.Scene+" was invalid: "+text.Head(c.Reason, 200))
			} else if c.Verdicts[axis].Verdict == "__unparsed__" {
				r.lack(axis, c.Seed, "the judge's reply could not be parsed")
			}
		}
	}
	if planned := len(report.Seal.Scenes) * len(report.Seal.Seeds); len(cells) < planned {
		r.cutShort(len(cells), planned)
	}
	return nil
}

// journeymanStart reads the run's first event. The folder's name is a time too,
// but of no known zone.
func journeymanStart(dir string) time.Time {
	events, err := os.Open(filepath.Join(dir, "events.jsonl"))
	if err != nil {
		return time.Time{}
	}
	defer events.Close()
	var first struct {
		T  float64
		Ev string
	}
	if json.NewDecoder(events).Decode(&first) != nil || first.Ev != "run_start" {
		return time.Time{}
	}
	return unixTime(first.T)
}

func unixTime(seconds float64) time.Time {
	const year10000 = 253402300800 // no later date can be stored
	if seconds <= 0 || seconds >= year10000 {
		return time.Time{}
	}
	return time.UnixMilli(int64(seconds * 1000)).UTC()
}
