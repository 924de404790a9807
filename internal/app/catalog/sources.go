package catalog

import (
	"cmp"
	"path"
	"slices"

	"github.com/masterwork/masterwork/internal/app/compare"
	"github.com/masterwork/masterwork/internal/rescore"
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
		c := Compared{File: arm.Settings[compare.FileSetting], isOwn: arm.Settings[compare.FormatSetting] == ownFormat}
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
