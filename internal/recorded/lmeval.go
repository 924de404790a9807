package recorded

import (
	"cmp"
	"maps"
	"slices"

	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/table"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/verdict"
)

var lmEvalFormat = format{name: "lm-evaluation-harness", holds: isLMEval, read: readLMEval, isPart: isLMEvalPart}

// lmResults are a run's totals. Each map is by task.
type lmResults struct {
	Model    string `json:"model_name"`
	Date     float64
	Sizes    map[string]struct{ Effective int } `json:"n-samples"`
	Higher   map[string]map[string]any          `json:"higher_is_better"`
	Results  map[string]any
	Configs  map[string]any
	Versions map[string]any
}

// An lmRow is one document under one filter.
type lmRow struct {
	table.Row
	task string
}

// An lmDocument is a cell that is being given its scores.
type lmDocument struct {
	Cell
	place string
}

func isLMEval(f *file) bool {
	samples := f.has("doc_id", "metrics") || f.has("doc_id", "filtered_resps")
	return isLMTotals(f) || samples && !f.isRow()
}

func readLMEval(r *reading) error {
	rows, totals, err := readLMFiles(r)
	if err != nil {
		return err
	}
	r.Model = totals.Model
	r.Started = unixTime(totals.Date)
	r.Sparse = true // each task has metrics of its own
	rows, err = lmChoose(r, rows)
	if err != nil {
		return err
	}
	tasks := map[string][]lmRow{}
	for _, row := range rows {
		tasks[row.task] = append(tasks[row.task], row)
	}
	var unread []string
	for _, task := range slices.Sorted(maps.Keys(tasks)) {
		metrics, err := readLMTask(r, tasks[task], totals)
		if err != nil {
			return err
		}
		unread = append(unread, metrics...)
	}
	lmCutShort(r, tasks, totals)
	return lmUnread(r, slices.Compact(slices.Sorted(slices.Values(unread))))
}

// readLMTask adds one task's documents, and returns the metrics that have no score for each of them.
func readLMTask(r *reading, rows []lmRow, totals lmResults) (unread []string, err error) {
	documents, metrics := lmDocuments(rows, r.sel.Scorer)
	for i, row := range rows {
		documents[i].Columns = r.caseColumns(oneColumn("task", row.task), row.Values["doc"])
	}
	for _, name := range slices.Sorted(maps.Keys(metrics)) {
		m := metrics[name]
		totals.describe(m, rows)
		scores, readable := m.scores()
		if !readable {
			unread = append(unread, name)
		} else if err := lmScore(r, m, scores); err != nil {
			return nil, err
		}
	}
	if len(unread) == len(metrics) {
		return unread, nil
	}
	if version := spell(totals.Versions[rows[0].task]); version != "" {
		r.Versions[rows[0].task] = version
	}
	for _, d := range documents {
		if err := r.add(d.place, d.Cell); err != nil {
			return nil, err
		}
	}
	return unread, nil
}

func lmDocuments(rows []lmRow, scorer string) (documents []*lmDocument, metrics map[string]*lmMetric) {
	metrics = map[string]*lmMetric{}
	for _, row := range rows {
		d := &lmDocument{newCell(spell(row.Values["doc_id"]), 1), row.Place}
		if row.task != "" {
			d.CaseID = row.task + "/" + d.CaseID
		}
		d.Question = spell(row.Values["doc_hash"])
		d.Text = prose(row.Values["resps"])
		documents = append(documents, d)
		for _, name := range row.metrics() {
			if !row.wanted(name, scorer) {
				continue
			}
			if metrics[name] == nil {
				metrics[name] = &lmMetric{name: name}
			}
			metrics[name].take(d, row.Values[name])
		}
	}
	return documents, metrics
}

// describe gives a metric what the totals say of it. The rows are those of its task.
func (totals lmResults) describe(m *lmMetric, rows []lmRow) {
	task := rows[0].task
	if higher, stated := totals.Higher[task][m.name].(bool); stated {
		m.better = map[bool]string{true: "higher", false: "lower"}[higher]
	}
	listed, _ := dig(totals.Configs[task], "metric_list").([]any)
	for _, entry := range listed {
		if dig(entry, "metric") == m.name {
			m.aggregation = spell(dig(entry, "aggregation"))
		}
	}
	figure, known := number(dig(totals.Results[task], m.name+","+rows[0].filter()))
	if known && len(rows) >= totals.Sizes[task].Effective {
		m.figure = &figure
	}
}

// lmScore gives a metric's documents their scores.
func lmScore(r *reading, m *lmMetric, scores lmScores) error {
	earlier, seen := r.axes[m.name]
	if earlier.Better != "" && scores.better != "" && earlier.Better != scores.better {
		return fault.At(r.name, "higher is better for %s in one task, and lower in another", m.name).
			Hint("name one task's samples file")
	}
	r.axes[m.name] = verdict.Axis{Better: cmp.Or(earlier.Better, scores.better)}
	if scores.meaning != "" && !seen {
		r.note("%s", m.explain(scores))
	}
	for i, d := range m.documents {
		if err := d.score(d.place, m.name, scores.values[i]); err != nil {
			return err
		}
		if scores.scale != 0 { // a run on other documents has another scale, and so cannot be paired
			d.Question = fingerprint(d.Question, scores.scale)
		}
	}
	return nil
}

func lmCutShort(r *reading, tasks map[string][]lmRow, totals lmResults) {
	wholeRun := isLMTotals(r.file) && r.sel.Scorer == ""
	have, planned := 0, 0
	for _, rows := range tasks {
		have += len(rows)
	}
	for task, size := range totals.Sizes {
		if tasks[task] != nil || wholeRun {
			planned += size.Effective
		}
	}
	if have < planned {
		r.cutShort(have, planned)
		r.note("the samples hold %d of the %d documents behind the reported score", have, planned)
	}
}

// lmUnread names the metrics that were left out, and refuses a run that has no other.
func lmUnread(r *reading, metrics []string) error {
	if len(metrics) == 0 {
		return nil
	}
	const why = "the harness works out %s from all the documents together, and not as a mean of scores"
	if len(r.Cells) > 0 {
		r.note("left out: "+why, text.List(metrics, 10))
		return nil
	}
	return fault.At(r.name, why, text.List(metrics, 10)).
		Hint("choose another metric with --scorer, or export a table with a score for each document")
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
