package casepage

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/masterwork/masterwork/internal/app/catalog"
	"github.com/masterwork/masterwork/internal/app/view/web"
	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/internal/workdir"
)

// What a page shows of the changes to one workdir.
const (
	mostFiles    = workdir.MostOriginals
	linesOfFile  = 400
	linesOfAll   = 3000
	longestLine  = 500
	linesOpenAll = 80 // a diff of at most so many lines starts unfolded
)

// workChanges are what an arm changed in its workdir.
type workChanges struct {
	Remark string
	Files  []changedFile
	// More counts the files that are not listed.
	More int

	// original is nil if it is not known what the files held when the arm began.
	original  originalOf
	linesLeft int
	at        cellAddress
}

// A changedFile is one path among them.
type changedFile struct {
	Path string
	// What says what became of it, such as "new" or "deleted".
	What  string
	Lines []diffLine
	// Cut counts the lines that are left out, and Whole leads to the file as the arm left it.
	Cut   int
	Whole string
	Open  bool
}

// A diffLine is a line of a unified diff.
type diffLine struct {
	Kind string // added, removed, hunk or kept
	Text string
}

// readChanges is nil for a cell that had no workdir.
func readChanges(c *playedCase, play *cell.Play, at cellAddress) *workChanges {
	s := c.scene
	if play.Changes == "" {
		if s != nil && s.Needs().Workdir != "" && play.Status == cell.Done {
			return &workChanges{Remark: workdir.ErrNotKept.Error()}
		}
		return nil
	}
	w := &workChanges{original: findOriginals(c, play), linesLeft: linesOfAll, at: at}
	err := eachChange(playerOf(c).Dir, play, w.add)
	switch {
	case err != nil:
		problem := web.ProblemOf(err)
		w.Remark = problem.What + "\n" + problem.Way
	case len(w.Files) == 0:
		w.Remark = "The arm changed no file."
	case w.original == nil:
		w.Remark = "This run did not keep the files as the arm found them, after any setup. " +
			"So those that it changed are shown whole, as it left them."
	}
	return w
}

// playerOf is the run whose folder has a case's changes. One that rescore made has no copy of them.
func playerOf(c *playedCase) *catalog.Run {
	if source := c.run.Source; source != nil && c.request.Withheld(source) == nil {
		return source
	}
	return c.run
}

// eachChange visits the changes that a run's own folder keeps for a play.
func eachChange(dir string, play *cell.Play, visit func(workdir.Change) error) error {
	if !holdsFile(dir, play.Changes) {
		return fault.At(play.Changes, "the arm's changes to its workdir are gone").
			Hint("restore that file in the folder of the run that played the cell")
	}
	changes, err := workdir.Load(dir, play.Changes)
	if err != nil {
		return fault.New("%v", err).Hint("restore it from a copy")
	}
	return workdir.EachChange(changes, visit)
}

func (w *workChanges) add(c workdir.Change) (err error) {
	if c.Mode.IsDir() {
		return nil // its files speak for it
	}
	if len(w.Files) == mostFiles {
		w.More++
		return nil
	}
	file := changedFile{Path: c.Path}
	switch {
	case c.Deleted:
		file.What = "deleted"
	case c.Mode&fs.ModeSymlink != 0:
		file.What = "a link to " + text.Head(c.Link, longestLine)
	case c.Size > workdir.LargestText:
		file.What = spellSize(c.Size) + ", too large to show"
		file.Whole = w.at.textLink("file", c.Path)
	default:
		file, err = w.compare(c)
	}
	w.Files = append(w.Files, file)
	return err
}

// compare sets a file beside the one that the cell started with, where it can.
func (w *workChanges) compare(c workdir.Change) (changedFile, error) {
	after, err := io.ReadAll(c.Content)
	if err != nil || !workdir.IsText(after) {
		return changedFile{Path: c.Path, What: "binary, " + spellSize(c.Size)}, err
	}
	file := changedFile{Path: c.Path, Whole: w.at.textLink("file", c.Path)}
	before, err := []byte(nil), workdir.ErrNoText
	if w.original != nil {
		before, err = w.original(c.Path, after)
	}
	isNew := errors.Is(err, fs.ErrNotExist)

	var lines []diffLine
	switch {
	case err != nil && !isNew:
		file.What = "as the arm left it, " + spellSize(c.Size)
		for line := range strings.Lines(string(after)) {
			lines = append(lines, diffLine{"kept", strings.TrimSuffix(line, "\n")})
		}
	case isNew:
		lines = unified(nil, after)
		file.What = "new, " + text.Count(countKind(lines, "added"), "line")
	case bytes.Equal(before, after):
		file.What = fmt.Sprintf("the same text, with the mode %04o", c.Mode.Perm())
	default:
		lines = unified(before, after)
		file.What = fmt.Sprintf("changed, +%d −%d", countKind(lines, "added"), countKind(lines, "removed"))
	}

	shown := min(len(lines), linesOfFile, w.linesLeft)
	w.linesLeft -= shown
	for _, line := range lines[:shown] {
		if len(line.Text) > longestLine {
			line.Text = text.Prefix(line.Text, longestLine) + "…"
		}
		file.Lines = append(file.Lines, diffLine{line.Kind, strings.Clone(line.Text)})
	}
	file.Cut = len(lines) - shown
	file.Open = len(lines) <= linesOpenAll
	return file, nil
}

// unified takes a time of n log n, however the texts differ.
func unified(before, after []byte) (lines []diffLine) {
	const headerLines = 3
	kinds := map[byte]string{'+': "added", '-': "removed", ' ': "kept", '@': "hunk", '\\': "hunk"}
	all := slices.Collect(strings.Lines(string(diff.Diff("before", before, "after", after))))
	for _, line := range all[min(len(all), headerLines):] {
		lines = append(lines, diffLine{kinds[line[0]], strings.TrimSuffix(line, "\n")})
	}
	return lines
}

func countKind(lines []diffLine, kind string) (count int) {
	for _, line := range lines {
		if line.Kind == kind {
			count++
		}
	}
	return count
}
