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

// leastDigits is how much of an id must be given, so that a slip seldom names another run.
const leastDigits = 4

// startOfID matches 1f0c, and terse-1f0c.
var startOfID = regexp.MustCompile(`^(?:([^/\\]+)-)?([0-9a-fA-F]+)$`)

// Resolve gives the path of the run that a user's word stands for, in the workshop around the working directory.
// The word may be a run's name, [Latest], or the start of an id. The run's folder may be gone.
// A path that exists, and any other word, is given back as it is.
// out replaces the workshop's runs, if it is not empty.
func Resolve(word, out string) (string, error) { return resolve(word, out, (*knownRuns).latestRun) }

// ResolveToReport is [Resolve] for a command that needs no cell. [Latest] may then be the folder of a later hold.
func ResolveToReport(word string) (string, error) { return resolve(word, "", (*knownRuns).latestTry) }

// ResolveToDecide is [Resolve] for a command that records a person's decision, which cannot be taken back.
// It refuses [Latest] where that could mean two runs.
func ResolveToDecide(word string) (string, error) {
	return resolve(word, "", (*knownRuns).undoubtedLatest)
}

func resolve(word, out string, latest func(*knownRuns) (string, error)) (string, error) {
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
		return latest(known)
	}
	return known.byStartOfID(word, parts[1], strings.ToLower(parts[2]))
}

// knownRuns are those that have a folder among a workshop's runs, or an entry in its ledger or its rehearsals'.
type knownRuns struct {
	runs    string
	folders []string   // their names
	entries []runEntry // oldest first
	mark    *runEntry  // of the latest, or nil
}

// A runEntry is a start or an ending in a ledger, or the mark of the latest run.
type runEntry struct {
	run  string
	date time.Time
	dir  string // which may be gone
}

func (e runEntry) isSameRun(other runEntry) bool { return idOf(e.run) == idOf(other.run) }

func readKnownRuns(shop, runs string) (*knownRuns, error) {
	k := &knownRuns{runs: runs, mark: markedEntry(shop)}
	if filepath.Base(runs) == workshop.Runs { // which may be those of another workshop
		k.mark = cmp.Or(markedEntry(filepath.Dir(runs)), k.mark)
	}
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
			dir := join(shop, record.Dir) // --runs-dir may have put it elsewhere
			if !HoldsRun(dir) {
				dir = folders.Named(record.Run)
			}
			k.entries = append(k.entries, runEntry{record.Run, record.Date, dir})
		}
	}
	slices.SortStableFunc(k.entries, func(a, b runEntry) int { return a.date.Compare(b.date) })
	return k, nil
}

// byStartOfID finds the one run whose id starts with these digits. name is its spec's, or empty for any.
func (k *knownRuns) byStartOfID(word, name, digits string) (string, error) {
	dirs := k.matching(name, digits)
	switch {
	case len(dirs) == 0:
		return "", fault.At(word, "is not a file or folder, and no run in this workshop has an id that starts with it").
			Hint("masterwork log --all lists the runs; or give the path of a run's folder")
	case len(dirs) > 1:
		return "", fault.At(word, "could be any of %d runs: %s", len(dirs), text.List(dirs, 10)).
			Hint("give one of those, or more of its id")
	case len(digits) < leastDigits:
		return "", fault.At(word, "is too short for a run's id").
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
