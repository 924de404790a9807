package store

import (
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/internal/workshop"
)

// Latest stands for the run that most recently began, ended, or was resumed or repeated.
const Latest = "latest"

const (
	// These lie in the workshop's own folder of runs, wherever --runs-dir puts the run.
	latestFile = workshop.Runs + "/.latest.json"
	ignoreFile = workshop.Runs + "/.gitignore"

	ignoreAll = "*\n"

	latestFormat = 1
)

// A latestMark names the run that a command last worked on, on this machine. The ledger cannot: it does not hear
// of a resumed run, a repeated verdict, a hold before the first cell, a rescore or a comparison.
type latestMark struct {
	Format int       `json:"format"`
	Dir    string    `json:"dir"`            // from the workshop
	Spec   string    `json:"spec,omitempty"` // likewise
	Date   time.Time `json:"date"`
}

// MarkLatest makes dir the folder that [Latest] stands for in a workshop. spec is empty if none was given.
func MarkLatest(shop, dir, spec string) {
	hasRuns := disk.Exists(join(shop, workshop.Runs))
	if !hasRuns && !disk.Exists(join(shop, workshop.Ledger)) {
		return // no other run could be taken for the latest, so --runs-dir leaves the workshop untouched
	}
	// Errors are passed over, since a verdict can be repeated in a folder that is read-only.
	if !hasRuns {
		_ = disk.Write(join(shop, ignoreFile), []byte(ignoreAll))
	}
	if !keepsMark(shop) {
		return
	}
	mark := latestMark{Format: latestFormat, Dir: disk.Rel(shop, dir), Date: time.Now().UTC()}
	if spec != "" {
		mark.Spec = disk.Rel(shop, spec)
	}
	_ = disk.WriteJSON(join(shop, latestFile), mark)
}

// keepsMark is false if the workshop's runs/ does not hide itself from git, as one that masterwork made does.
// The folder may then be the user's own, and a mark that git shares would speak of another machine.
func keepsMark(shop string) bool {
	ignored, _ := os.ReadFile(join(shop, ignoreFile))
	return string(ignored) == ignoreAll
}

// IsOfLatestMark reports whether [MarkLatest] may write the file at this path from the workshop.
func IsOfLatestMark(name string) bool { return name == latestFile || name == ignoreFile }

// readLatestMark returns nil if a workshop has none that can be read.
func readLatestMark(shop string) *latestMark {
	var mark latestMark
	if !keepsMark(shop) || disk.ReadJSON(join(shop, latestFile), latestFormat, &mark) != nil || mark.Dir == "" {
		return nil
	}
	return &mark
}

func markedEntry(shop string) *runEntry {
	mark := readLatestMark(shop)
	if mark == nil {
		return nil
	}
	dir := join(shop, mark.Dir)
	return &runEntry{run: filepath.Base(runOfHold(dir)), date: mark.Date, dir: dir}
}

// IsOfSpec reports whether the run's record names the spec at this path, or the spec has just led to the run.
// A spec that was moved repeats its verdict, whose record keeps the old path.
func (s *Summary) IsOfSpec(path string) bool {
	path = disk.Abs(path)
	shop := workshop.Find(filepath.Dir(path))
	spec := disk.Rel(shop, path)
	mark := readLatestMark(shop)
	return s.Record.Spec == spec || mark != nil && mark.Spec == spec && Folder(join(shop, mark.Dir)) == s.Dir
}

func (k *knownRuns) latestRun() (string, error) {
	dir, err := k.latestTry()
	return runOfHold(dir), err
}

// latestTry is the marked folder, unless the ledger has a later entry of another run.
func (k *knownRuns) latestTry() (string, error) {
	if k.mark != nil && (HoldsRun(k.mark.dir) || slices.ContainsFunc(k.entries, k.mark.isSameRun)) {
		return text.Path(k.latestSinceMark()), nil
	}
	if len(k.entries) == 0 {
		return "", fault.At(Latest, "this workshop has no run yet").
			Hint("make one with masterwork run SPEC, or give the path of a run's folder")
	}
	return text.Path(k.entries[len(k.entries)-1].dir), nil
}

func (k *knownRuns) latestSinceMark() string {
	now := time.Now()
	for _, e := range slices.Backward(k.entries) {
		// An entry from the future was dated by another machine's clock.
		if !e.date.After(k.mark.date) || e.date.After(now) {
			continue
		}
		if k.mark.isSameRun(e) {
			return runOfHold(k.mark.dir) // a start does not say where --runs-dir has put its run
		}
		return e.dir
	}
	return k.mark.dir
}

// undoubtedLatest refuses to choose between the marked folder and the ledger's newest entry.
func (k *knownRuns) undoubtedLatest() (string, error) {
	const givePath = "give the path of the run that you mean in place of latest"
	latest, err := k.latestTry()
	if err != nil || len(k.entries) == 0 {
		return latest, err
	}
	newest := k.entries[len(k.entries)-1]
	if k.mark == nil && slices.ContainsFunc(k.entries, func(e runEntry) bool { return !newest.isSameRun(e) }) {
		const unknown = "this machine has no record of which run it last worked on. The ledger's newest run is %s"
		return "", fault.At(Latest, unknown, latest).Hint(givePath)
	}
	if k.mark == nil {
		return latest, nil
	}
	if k.mark.isSameRun(newest) && !isLaterHold(latest) {
		return latest, nil
	}
	const either = "could be %s, which this machine last worked on, or %s, which has the ledger's newest entry"
	return "", fault.At(Latest, either, text.Path(k.mark.dir), text.Path(newest.dir)).Hint(givePath)
}
