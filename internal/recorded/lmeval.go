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

var lmEvalFormat = format{name: "lm-evaluation-harness", holds: isLMEval, read: readLMEval, isPart: isLMEvalPart}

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
	totals := f.alone && f.has("results", "configs")
	samples := f.has("doc_id", "metrics") || f.has("doc_id", "filtered_resps")
	return totals || samples && !f.isRow()
}

// isLMEvalPart is true of samples that have their results file beside them.
func isLMEvalPart(f *file) bool {
	_, results := lmSiblings(f.path)
	return f.has("doc_id") && results != ""
}

// lmSiblings returns the task in a file's name, and the results file of its time.
func lmSiblings(path string) (task, results string) {
	name := lmName.FindStringSubmatch(filepath.Base(path))
	if name == nil {
		return "", ""
	}
	results = filepath.Join(filepath.Dir(path), "results_"+name[2]+".json")
	if !disk.Exists(results) {
		results = ""
	}
	return name[1], results
}

func readLMEval(r *reading) error {
	rows, totals, err := readLMFiles(r)
	if err != nil {
		return err
	}
	r.Model = totals.Model
	r.Started = unixTime(totals.Date)
	rows, err = lmChoose(r, rows)
	if err != nil {
		return err
	}
	tasks := map[string]bool{}
	for _, row := range rows {
		tasks[row.task] = true
		if err := lmCell(r, row, totals); err != nil {
			return err
		}
	}
	wholeRun := r.alone && !r.has("doc_id") && r.sel.Scorer == ""
	planned := 0
	for task, size := range totals.Sizes {
		if tasks[task] || wholeRun {
			planned += size.Effective
		}
	}
	if len(r.Cells) < planned {
		r.cutShort(len(r.Cells), planned)
		r.note("the samples hold %d of the %d documents behind the reported score", len(r.Cells), planned)
	}
	return nil
}

func lmCell(r *reading, row lmRow, totals lmResults) error {
	c := newCell(spell(row.Values["doc_id"]), 1)
	if row.task != "" {
		c.CaseID = row.task + "/" + c.CaseID
	}
	c.Question = spell(row.Values["doc_hash"])
	c.Text = prose(row.Values["resps"])
	for _, metric := range row.metrics() {
		if !row.wanted(metric, r.sel.Scorer) {
			continue
		}
		if totals.Higher[row.task][metric] == false {
			r.axes[metric] = verdict.Axis{Better: "lower"}
		}
		if err := c.score(row.Place, metric, row.Values[metric]); err != nil {
			return err
		}
	}
	return r.add(row.Place, c)
}

// readLMFiles reads a samples file, or all those of a results file.
func readLMFiles(r *reading) (rows []lmRow, totals lmResults, err error) {
	_, results := lmSiblings(r.path)
	if results != "" {
		if err := decodeFile(results, &totals); err != nil {
			return nil, totals, err
		}
	}
	if r.has("doc_id") {
		if results == "" {
			r.note("with no results file beside the samples, " +
				"the model, the start and the number of documents are unknown")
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
		err = fault.At(r.name, "holds totals, and no samples file of the same time lies beside it").
			Hint("run lm_eval with --log_samples, and keep the files' names")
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
func lmChoose(r *reading, rows []lmRow) ([]lmRow, error) {
	var kept []lmRow
	offered, chosen := map[string]bool{}, map[string]bool{} // as "metric,filter"
	metrics := map[string]bool{}                            // those chosen
	filters := map[string]string{}                          // by task
	rivals := false
	for _, row := range rows {
		filter := row.filter()
		keep := false
		for _, metric := range row.metrics() {
			offered[metric+","+filter] = true
			if row.wanted(metric, r.sel.Scorer) {
				keep = true
				chosen[metric+","+filter] = true
				metrics[metric] = true
			}
		}
		if !keep {
			continue
		}
		if earlier, seen := filters[row.task]; seen && earlier != filter {
			rivals = true
		}
		filters[row.task] = filter
		kept = append(kept, row)
	}
	r.scorerUsed = true
	switch {
	case len(offered) == 0:
		return nil, fault.At(r.name, "its rows do not list their metrics").
			Hint("read it as a table: --column case_id=doc_id --scorer METRIC")
	case len(kept) == 0:
		return nil, fault.At(r.name, "has no score named %q", r.sel.Scorer).
			Hint("the choices are %s", text.List(slices.Sorted(maps.Keys(offered)), 30))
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
