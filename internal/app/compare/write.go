package compare

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/workshop"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/seal"
)

// describe says what was read, and names the run after it.
func (c *comparison) describe(rec *results.Record) {
	rec.Seals, rec.Hashes = map[string]seal.Seal{}, map[string]string{}
	rec.Served, rec.Usage = map[string][]string{}, map[string]results.Usage{}
	var identity []string
	seeds := map[int]bool{}
	for _, a := range c.arms {
		parts, usage := slices.Concat([]string{a.Format, a.Model, a.Test}, a.Stamps), results.Usage{}
		for _, key := range c.cases {
			for _, played := range a.cells[key] {
				if rec.Cells.Planned++; played.Status == cell.Done {
					usage.Cells++
				}
				data, _ := json.Marshal(played) // its numbers are finite
				parts = append(parts, seal.Hash(string(data)))
			}
		}
		rec.Usage[a.Name], rec.Hashes["arms."+a.Name] = usage, seal.Hash(parts...)
		if rec.Cells.Done += usage.Cells; a.Model != "" {
			rec.Served[a.Name] = []string{a.Model}
		}
		identity = append(identity, rec.Hashes["arms."+a.Name])
		maps.Copy(seeds, a.seeds)
	}
	rec.Cells.Lost = rec.Cells.Planned - rec.Cells.Done
	rec.Run, rec.Seeds = "compare-"+seal.Hash(identity...)[:12], joinSeeds(seeds, ",")
}

func joinSeeds(seeds map[int]bool, between string) string {
	var words []string
	for _, seed := range slices.Sorted(maps.Keys(seeds)) {
		words = append(words, strconv.Itoa(seed))
	}
	return strings.Join(words, between)
}

// write leaves the files of any other run, and the ids for a real test.
func (c *comparison) write(rec Record, out string) (dir string, err error) {
	shop := workshop.Find(disk.Abs("."))
	runs := disk.Abs(cmp.Or(out, filepath.Join(shop, workshop.Runs)))
	if !disk.Exists(runs) {
		if err := disk.Write(filepath.Join(runs, ".gitignore"), []byte("*\n")); err != nil {
			return "", err
		}
	}
	dir = filepath.Join(runs, rec.Run)
	rec.Dir, rec.Workshop, rec.Ledger = disk.Rel(shop, dir), disk.Rel(dir, shop), disk.Rel(dir, filepath.Join(shop, workshop.Ledger))
	journal, err := results.OpenJournal(dir)
	if err != nil {
		return "", err
	}
	defer func() { err = errors.Join(err, journal.Close()) }()
	// The record is written last, so a journal that has one is whole.
	if earlier, absent := results.ReadRecord(dir); absent == nil && journal.Header != nil {
		rec.Date = earlier.Date
	} else {
		rec.Date = time.Now().UTC().Truncate(time.Millisecond)
		if err := c.fill(journal, rec.Record); err != nil {
			return "", err
		}
	}
	if err := c.writeIDs(dir); err != nil {
		return "", err
	}
	if err := results.Write(dir, journal, rec.Record); err != nil {
		return "", err
	}
	return dir, disk.WriteJSON(filepath.Join(dir, "record.json"), rec)
}

// fill adds every cell. The journal ignores one that it has from a try that was cut off.
func (c *comparison) fill(journal *results.Journal, rec *results.Record) error {
	if journal.Header == nil {
		header := results.Header{ID: rand.Text()}
		for _, a := range c.arms {
			header.Arms = append(header.Arms, results.Arm{Name: a.Name, Hash: rec.Hashes["arms."+a.Name]})
		}
		if err := journal.Begin(header, 0); err != nil {
			return err
		}
	}
	for _, key := range c.cases {
		for _, a := range c.arms {
			for _, played := range a.cells[key] {
				if err := errors.Join(journal.AddPlay(played.Play), journal.AddScores(played.Key, c.scores(played.Play))); err != nil {
					return err
				}
			}
		}
	}
	if err := journal.End(rec.Verdict); err != nil {
		return err
	}
	_, err := journal.Mark()
	return err
}

func (c *comparison) scores(play cell.Play) []cell.Score {
	scores := make([]cell.Score, len(c.axes))
	for i, axis := range c.axes {
		scores[i] = cell.Score{Axis: axis.Name, Why: cmp.Or(play.Reason, "the source has no score for it")}
		if x, has := play.Reported[axis.Name]; has {
			scores[i].Value, scores[i].Why = &x, ""
		}
	}
	return scores
}
