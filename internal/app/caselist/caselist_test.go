package caselist

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/store"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/verdict"
)

var axes = []verdict.Axis{
	{Name: "tokens", Better: "lower", Epsilon: 1},
	{Name: "correct", Better: "higher", Max: 1},
	{Name: "slips", Better: "lower", Max: 9},
	{Name: "liked", Better: "higher", Max: 1, Pairwise: true},
}

// A run is one that a test fills with cells.
type run struct {
	*testing.T
	dir     string
	journal *results.Journal
}

func newRun(t *testing.T, arms ...string) *run {
	r := &run{T: t, dir: t.TempDir()}
	var err error
	r.journal, err = results.OpenJournal(r.dir)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, r.journal.Close()) })
	header := results.Header{ID: "j", Outline: &results.Outline{Axes: axes, Stamps: []string{"simulated"}}}
	for _, arm := range arms {
		header.Arms = append(header.Arms, results.Arm{Name: arm})
	}
	require.NoError(t, r.journal.Begin(header, 0))
	return r
}

// add stores a cell that has an earlier turn. A negative value stands for an absent score.
func (r *run) add(key results.Key, status results.Status, reply string, values map[string]float64) {
	play := results.Play{Key: key, Status: status, History: 2, Events: []results.Event{
		{Role: "user", Type: cell.Message, Content: "hello"},
		{Role: "assistant", Type: cell.Message, Content: "hello to you"},
		{Role: "user", Type: cell.Message, Content: "question " + CaseOf(key).Name()},
	}}
	if status == results.Done {
		play.Text = reply
		play.Events = append(play.Events, results.Event{Role: "assistant", Content: reply, Seconds: new(1.0)})
	} else {
		play.Reason = reply
	}
	var scores []results.Score
	for axis, value := range values {
		scores = append(scores, results.Score{Axis: axis, Why: "because of " + axis})
		if value >= 0 {
			scores[len(scores)-1].Value = &value
		}
	}
	require.NoError(r, r.journal.Add(results.Prepare(play, scores)))
}

func (r *run) end() *results.Record {
	rec := &results.Record{Run: "r", Axes: axes, Stamps: []string{"simulated"}, Hashes: map[string]string{}}
	for i, arm := range r.journal.Header.Arms {
		rec.Hashes["arms."+arm.Name] = "hash"
		if i > 0 {
			rec.Rules = append(rec.Rules, results.Row{Arm: arm.Name, Axis: "correct"})
		}
	}
	require.NoError(r, results.Write(r.dir, r.journal, rec))
	return rec
}

// tables reads the run from its journal and from its Arrow files, which must agree.
func (r *run) tables() []*Table {
	playing, err := FromJournal(r.journal)
	require.NoError(r, err)
	ended, err := Read(r.dir, r.end())
	require.NoError(r, err)
	return []*Table{playing, ended}
}

func key(arm, scene, id string, seed int) results.Key {
	return results.Key{Arm: arm, Scene: scene, CaseID: id, Seed: seed}
}

func spell(t *Table, pairs []Pair) (lines []string) {
	for _, p := range pairs {
		lines = append(lines, fmt.Sprintf("%s %v>%v %+g", t.Cases[p.Row].Name(), p.Before.Mean, p.After.Mean, p.Gain))
	}
	return lines
}

func TestCasesSortByHowMuchWorseTheyGot(t *testing.T) {
	type values = map[string]float64
	r := newRun(t, "old", "new", "unplayed")
	for seed := 1; seed <= 2; seed++ {
		r.add(key("old", "sums", "10", seed), results.Done, "yes", values{"correct": 1, "liked": -1})
		r.add(key("old", "sums", "9", seed), results.Done, "no", values{"correct": 0, "liked": -1})
		r.add(key("new", "sums", "9", seed), results.Done, "yes", values{"correct": 1, "liked": 0.75})
		r.add(key("old", "maze", "", seed), results.Done, "out", values{"slips": 2})
		r.add(key("new", "maze", "", seed), results.Done, "out", values{"slips": float64(2*seed - 1)})
	}
	r.add(key("new", "sums", "10", 1), results.Done, "yes", values{"correct": 1, "liked": 0.5})
	r.add(key("new", "sums", "10", 2), results.Failed, "timed out", values{"correct": -1, "liked": -1})
	r.add(key("old", "sums", "lost", 1), results.Done, "yes", values{"correct": 1})
	r.add(key("new", "sums", "lost", 1), results.Lost, "no server", nil)
	r.add(key("old", "sums", "stopped", 1), results.Done, "yes", values{"correct": 1})
	r.add(key("new", "sums", "stopped", 1), results.Done, "no", values{"correct": 0})
	require.NoError(t, r.journal.AddLook(results.Look{PastStop: []results.Key{key("new", "sums", "stopped", 1)}}))

	for _, table := range r.tables() {
		require.Equal(t, []string{"old", "new"}, table.Arms)
		require.Equal(t, []string{"simulated"}, table.Stamps("new", "correct"))

		c := table.Compare("", "")
		require.Equal(t, []string{"9 0>1 +1", "10 1>0.5 -0.5", "lost 1>0 +0"}, spell(table, c.Pairs))
		require.Equal(t, Counts{Worse: 1, Better: 1, Unscored: 1}, Count(c.Pairs))
		require.Equal(t, [2]int{2, 1}, [2]int{c.Unmeasured, c.Unplayed})
		WorstFirst(c.Pairs, c.Axis)
		require.Equal(t, []string{"10 1>0.5 -0.5", "9 0>1 +1", "lost 1>0 +0"}, spell(table, c.Pairs))
		require.Equal(t, Cells{Played: 2, Failed: 1}, c.Pairs[0].After.Cells)

		samples, err := c.Samples(c.Pairs[:1])
		require.NoError(t, err)
		worst := samples[0]
		require.Equal(t, []any{2, "question 10", "yes", "timed out"},
			[]any{worst.Seed, worst.Question, worst.Before.Text, worst.After.Reason})

		slips := table.Compare("new", "slips")
		BestFirst(slips.Pairs, slips.Axis)
		require.Equal(t, []string{"seed 1 2>1 +1", "seed 2 2>3 -1"}, spell(table, slips.Pairs))
		liked := table.Compare("new", "liked")
		require.Equal(t, []string{"9 0.25>0.75 +0.5", "10 0.75>0.25 -0.5"}, spell(table, liked.Pairs))
	}
}

func TestAFewCasesAreFoundAmongManyBatches(t *testing.T) {
	r := newRun(t, "incumbent")
	long := strings.Repeat("word ", 20_000)
	for n := range 40 {
		for seed := 1; seed <= 3; seed++ {
			score := map[string]float64{"correct": float64(min(n%7+seed-1, 1))}
			r.add(key("incumbent", "s", fmt.Sprint(n), seed), results.Done, fmt.Sprint(long, n, "/", seed), score)
		}
	}
	rec := r.end()
	table, err := Read(r.dir, rec)
	require.NoError(t, err)
	c := table.Compare("", "correct")
	WorstFirst(c.Pairs, c.Axis)
	samples, err := c.Samples(c.Pairs[:3])
	require.NoError(t, err)
	for i, id := range []string{"0", "7", "14"} {
		require.Equal(t, "question "+id, samples[i].Question)
		require.Equal(t, id+"/1", strings.TrimPrefix(samples[i].Before.Text, long))
	}
	for _, each := range table.Cases {
		one, err := ReadCase(r.dir, rec, each)
		require.NoError(t, err)
		require.Equal(t, []Case{each}, one.Cases)
		require.EqualValues(t, 3, one.Scores("incumbent", "correct")(0).Played, "a case may lie in two batches")
	}

	require.NoError(t, os.WriteFile(filepath.Join(r.dir, store.ScoresFile), []byte("not Arrow at all"), 0o666))
	_, err = Read(r.dir, rec)
	require.ErrorContains(t, err, "scores.arrow: cannot be read")
}
