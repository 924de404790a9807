package recorded

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/table"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/verdict"
)

type lmResults struct {
	Model  string `json:"model_name"`
	Date   float64
	Sizes  map[string]struct{ Effective int } `json:"n-samples"`
	Higher map[string]map[string]any          `json:"higher_is_better"`
}

// An lmRow is one document under one filter.
type lmRow struct {
	table.Row
	task string
}

// Only a file's name tells its task, and which others belong with it.
var lmName = regexp.MustCompile(`^(?:samples_(.+)|results)_(\d{4}-\d\d-\d\dT[\d.-]+)\.jsonl?$`)

func isLMEval(f *file) bool {
	return f.alone && f.has("results", "configs") || !f.isRow() && (f.has("doc_id", "metrics") || f.has("doc_id", "filtered_resps"))
}

// lmSiblings returns the task in a file's name, and the results file of its time.
func lmSiblings(path string) (task, results string) {
	name := lmName.FindStringSubmatch(filepath.Base(path))
	if name == nil {
		return "", ""
	}
	if results = filepath.Join(filepath.Dir(path), "results_"+name[2]+".json"); !disk.Exists(results) {
		results = ""
	}
	return name[1], results
}

func readLMEval(r *reading) error {
	rows, totals, err := r.lmFiles()
	if err != nil {
		return err
	}
	r.Model, r.Started = totals.Model, unixTime(totals.Date)
	if rows, err = r.lmChoose(rows); err != nil {
		return err
	}
	tasks := map[string]bool{}
	for _, row := range rows {
		c := newCell(spell(row.Values["doc_id"]), 1)
		if tasks[row.task] = true; row.task != "" {
			c.CaseID = row.task + "/" + c.CaseID
		}
		c.Question, c.Text = spell(row.Values["doc_hash"]), prose(row.Values["resps"])
		for _, metric := range row.metrics() {
			if !row.wanted(metric, r.sel.Scorer) {
				continue
			}
			if totals.Higher[row.task][metric] == false {
				r.axes[metric] = verdict.Axis{Better: "lower"}
			}
			err = cmp.Or(err, c.score(row.Place, metric, row.Values[metric]))
		}
		if err := cmp.Or(err, r.add(row.Place, c)); err != nil {
			return err
		}
	}
	planned := 0
	for task, size := range totals.Sizes {
		if tasks[task] || r.alone && !r.has("doc_id") && r.sel.Scorer == "" {
			planned += size.Effective
		}
	}
	if len(r.Cells) < planned {
		r.cutShort(len(r.Cells), planned)
		r.note("the samples hold %d of the %d documents behind the reported score", len(r.Cells), planned)
	}
	return nil
}

// lmFiles reads a samples file, or all those of a results file.
func (r *reading) lmFiles() (rows []lmRow, totals lmResults, err error) {
	_, results := lmSiblings(r.path)
	if results != "" {
		if err := decodeFile(results, &totals); err != nil {
			return nil, totals, err
		}
	}
	if r.has("doc_id") {
		if results == "" {
			r.note("with no results file beside the samples, the model, the start and the number of documents are unknown")
		}
		rows, err = lmRows(r.file)
		return rows, totals, err
	}
	entries, err := os.ReadDir(filepath.Dir(r.path))
	if err != nil {
		return nil, totals, err
	}
	for _, e := range entries {
		path := filepath.Join(filepath.Dir(r.path), e.Name())
		if task, its := lmSiblings(path); task == "" || its == "" || its != results {
			continue
		}
		f, err := open(path, r.sel)
		if err != nil {
			return nil, totals, err
		}
		more, err := lmRows(f)
		if err != nil {
			return nil, totals, err
		}
		rows = append(rows, more...)
	}
	if len(rows) == 0 {
		err = fault.At(r.name, "holds totals, and no samples file of the same time lies beside it").Hint("run lm_eval with --log_samples, and keep the files' names")
	}
	return rows, totals, err
}

func lmRows(f *file) (rows []lmRow, err error) {
	task, _ := lmSiblings(f.path)
	parsed, err := table.ParseJSON(f.name, f.content, table.Options{Columns: []string{"doc_id"}})
	for _, row := range parsed {
		rows = append(rows, lmRow{row, task})
	}
	return rows, err
}

// lmChoose keeps the rows of one filter, so that each document is there once.
func (r *reading) lmChoose(rows []lmRow) ([]lmRow, error) {
	var kept []lmRow
	offered, chosen, filters, rivals := map[string]bool{}, map[string]bool{}, map[string]string{}, false
	metrics := map[string]bool{}
	for _, row := range rows {
		keep := false
		for _, metric := range row.metrics() {
			if offered[metric+","+row.filter()] = true; row.wanted(metric, r.sel.Scorer) {
				keep, chosen[metric+","+row.filter()], metrics[metric] = true, true, true
			}
		}
		if keep {
			rivals = rivals || cmp.Or(filters[row.task], row.filter()) != row.filter()
			kept, filters[row.task] = append(kept, row), row.filter()
		}
	}
	r.scorerUsed = true
	switch {
	case len(offered) == 0:
		return nil, fault.At(r.name, "its rows do not list their metrics").Hint("read it as a table: --column case_id=doc_id --scorer METRIC")
	case len(kept) == 0:
		return nil, fault.At(r.name, "has no score named %q", r.sel.Scorer).Hint("the choices are %s", text.List(slices.Sorted(maps.Keys(offered)), 30))
	case rivals, r.sel.Scorer != "" && len(metrics) > 1:
		return nil, r.rivals(slices.Sorted(maps.Keys(chosen)))
	}
	return kept, nil
}

func (row lmRow) filter() string { return cmp.Or(spell(row.Values["filter"]), "none") }

func (row lmRow) metrics() (names []string) {
	listed, _ := row.Values["metrics"].([]any)
	for _, name := range listed {
		names = append(names, spell(name))
	}
	return names
}

func (row lmRow) wanted(metric, scorer string) bool {
	return slices.Contains([]string{"", metric, row.filter(), metric + "," + row.filter()}, scorer)
}
