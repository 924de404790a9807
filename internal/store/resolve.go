package store

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/ledger"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/internal/workshop"
)

// Latest stands for the run that most recently began, ended, or was resumed or repeated.
const Latest = "latest"

// leastDigits is how much of an id must be given, so that a slip seldom names another run.
const leastDigits = 4

// startOfID matches 1f0c, and terse-1f0c.
var startOfID = regexp.MustCompile(`^(?:([^/\\]+)-)?([0-9a-fA-F]+)$`)

// Resolve gives the path of the run that a user's word stands for, in the workshop around the working directory.
// The word may be a run's name, [Latest], or the start of an id. The run's folder may be gone.
// A path that exists, and any other word, is given back as it is.
// out replaces the workshop's runs, if it is not empty.
func Resolve(word, out string) (string, error) {
	if disk.Exists(word) || filepath.Base(word) != word {
		return word, nil
	}
	shop := workshop.Find(disk.Abs("."))
	runs := disk.Abs(cmp.Or(out, filepath.Join(shop, workshop.Runs)))
	if dir := filepath.Join(runs, word); HoldsRun(dir) {
		return text.Path(dir), nil
	}
	parts := startOfID.FindStringSubmatch(word)
	if word != Latest && parts == nil {
		return word, nil
	}
	known, err := readKnownRuns(shop, runs)
	if err != nil {
		return "", err
	}
	if word == Latest {
		return known.latest()
	}
	return known.byStartOfID(word, parts[1], strings.ToLower(parts[2]))
}

// knownRuns are those that have a folder among a workshop's runs, or an entry in its ledger or its rehearsals'.
type knownRuns struct {
	runs    string
	folders []string   // their names
	entries []runEntry // oldest first
}

// A runEntry is a start or an ending in a ledger.
type runEntry struct {
	run  string
	date time.Time
	dir  string // which may be gone
}

func readKnownRuns(shop, runs string) (*knownRuns, error) {
	k := &knownRuns{runs: runs}
	files, _ := os.ReadDir(k.runs) // there may be no runs yet
	for _, file := range files {
		if HoldsRun(filepath.Join(k.runs, file.Name())) {
			k.folders = append(k.folders, file.Name())
		}
	}
	folders := ListRuns(k.runs)
	for _, parent := range []string{shop, k.runs} {
		l, err := ledger.Read(filepath.Join(parent, workshop.Ledger))
		if err != nil {
			return nil, err
		}
		for _, s := range l.Starts {
			// A try has no journal, and no folder.
			if s.Journal != "" {
				k.entries = append(k.entries, runEntry{s.Run, s.Date, folders.Named(s.Run)})
			}
		}
		for _, end := range l.Ends {
			record := end.Record
			dir := join(shop, record.Dir) // --out may have put it elsewhere
			if !HoldsRun(dir) {
				dir = folders.Named(record.Run)
			}
			k.entries = append(k.entries, runEntry{record.Run, record.Date, dir})
		}
	}
	slices.SortStableFunc(k.entries, func(a, b runEntry) int { return a.date.Compare(b.date) })
	return k, nil
}

func (k *knownRuns) latest() (string, error) {
	if mark := readLatestMark(k.runs); mark != nil && k.has(mark.Folder) {
		return text.Path(k.latestSince(mark)), nil
	}
	if len(k.entries) == 0 {
		return "", fault.At(Latest, "this workshop knows of no run yet").
			Hint("make one with masterwork run SPEC, or give the path of a run's folder")
	}
	return text.Path(k.entries[len(k.entries)-1].dir), nil
}

// latestSince is the folder of the marked run, unless the ledger has a later one.
func (k *knownRuns) latestSince(mark *latestMark) string {
	now := time.Now()
	for _, e := range slices.Backward(k.entries) {
		// An entry from the future was dated by another machine's clock.
		if e.date.After(mark.Date) && !e.date.After(now) {
			return e.dir
		}
	}
	return filepath.Join(k.runs, mark.Folder)
}

func (k *knownRuns) has(name string) bool {
	isNamed := func(e runEntry) bool { return e.run == name }
	return slices.Contains(k.folders, name) || slices.ContainsFunc(k.entries, isNamed)
}

// byStartOfID finds the one run whose id starts with these digits. name is its spec's, or empty for any.
func (k *knownRuns) byStartOfID(word, name, digits string) (string, error) {
	dirs := k.matching(name, digits)
	switch {
	case len(dirs) == 0:
		return "", fault.At(word, "is no file or folder, and no run in this workshop has an id that starts so").
			Hint("masterwork log --all lists the runs; or give the path of a run's folder")
	case len(dirs) > 1:
		return "", fault.At(word, "could be any of %d runs: %s", len(dirs), text.List(dirs, 10)).
			Hint("give one of those, or more of its id")
	case len(digits) < leastDigits:
		return "", fault.At(word, "is too little of an id").
			Hint("give at least %d digits of it; perhaps you mean %s", leastDigits, dirs[0])
	}
	return dirs[0], nil
}

// matching returns the paths of the runs that fit. A renamed spec gives a run two names, and it is listed once.
func (k *knownRuns) matching(name, digits string) (dirs []string) {
	fits := func(run string) bool {
		id := idOf(run)
		return strings.HasPrefix(id, digits) && (name == "" || run == name+"-"+id)
	}
	listed := map[string]bool{}
	add := func(run, dir string) {
		listed[idOf(run)] = true
		dirs = append(dirs, text.Path(dir))
	}
	for _, folder := range k.folders {
		if fits(folder) {
			add(folder, filepath.Join(k.runs, folder))
		}
	}
	for _, e := range slices.Backward(k.entries) {
		if fits(e.run) && !listed[idOf(e.run)] {
			add(e.run, e.dir)
		}
	}
	slices.Sort(dirs)
	return dirs
}
