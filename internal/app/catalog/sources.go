package catalog

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/app/compare"
	"github.com/masterwork/masterwork/internal/rescore"
	"github.com/masterwork/masterwork/internal/stamp"
	"github.com/masterwork/masterwork/internal/workshop"
	"github.com/masterwork/masterwork/results"
)

// ownFormat is the format of results that came from one of masterwork's runs.
const ownFormat = "masterwork"

// A Compared is one of the files that compare read.
type Compared struct {
	File  string
	isOwn bool
	// run is the one that the file is or lies in, if the workshop has that.
	run *Run
}

func comparedIn(header results.Header) (all []Compared) {
	for _, arm := range header.Arms {
		c := Compared{File: arm.Settings[compare.FileSetting]}
		c.isOwn = arm.Settings[compare.FormatSetting] == ownFormat || strings.HasSuffix(c.File, workshop.PilotEnding)
		if c.File != "" && !slices.Contains(all, c) {
			all = append(all, c)
		}
	}
	return all
}

// findSources ties what rescore and compare made to the runs that they read.
func (s *Snapshot) findSources() {
	byJournal := map[string]*Run{}
	for _, r := range s.Runs {
		byJournal[r.journal] = r
	}
	for _, r := range s.Runs {
		if first := rescore.FirstJournal(r.journal); first != r.journal {
			r.Source = byJournal[first]
		}
		for i, c := range r.Compared {
			if c.isOwn {
				r.Compared[i].run = cmp.Or(s.Find(path.Base(c.File)), s.Find(path.Base(path.Dir(c.File))))
			}
		}
	}
}

// An origin is where a run's plays came from, through every rescore and comparison.
type origin struct {
	// runs played them. A run that played its own cells is its own origin.
	runs []*Run
	// unknown is set if some may be masterwork's own, and their run is not found.
	unknown bool
	// foreign is set if some are another tool's.
	foreign bool
}

func originOf(r *Run) origin {
	var o origin
	var visited []*Run
	var visit func(*Run)
	visit = func(r *Run) {
		r = r.played()
		if slices.Contains(visited, r) {
			return
		}
		visited = append(visited, r)
		if !r.isComparison() {
			o.runs = append(o.runs, r)
			return
		}
		// An earlier masterwork did not note what it compared.
		o.unknown = o.unknown || r.Compared == nil
		for _, c := range r.Compared {
			switch {
			case c.run != nil:
				visit(c.run)
			case c.isOwn:
				o.unknown = true
			default:
				o.foreign = true
			}
		}
	}
	visit(r)
	return o
}

func (r *Run) isComparison() bool {
	return r.Start == nil && r.Lock() == "" && stamp.Has(r.Outline.Stamps, stamp.Recorded)
}
