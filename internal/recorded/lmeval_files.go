package recorded

import (
	"os"
	"path/filepath"
	"regexp"

	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/table"
)

// Only a file's name tells its task, and by its time which others belong with it.
// The totals are results_TIME.json, or NAME_TIME.json after --output_path NAME.json.
var (
	lmSamplesFile = regexp.MustCompile(`^samples_(.+)_(\d{4}-\d\d-\d\dT[\d.-]+)\.jsonl?$`)
	lmTotalsFile  = regexp.MustCompile(`_(\d{4}-\d\d-\d\dT[\d.-]+)\.json$`)
)

// lmName returns what a file's name says. The task is empty for totals, and so is the time for any other file.
func lmName(path string) (task, time string) {
	name := filepath.Base(path)
	if match := lmSamplesFile.FindStringSubmatch(name); match != nil {
		return match[1], match[2]
	}
	if match := lmTotalsFile.FindStringSubmatch(name); match != nil {
		return "", match[1]
	}
	return "", ""
}

// lmSiblings returns the files of one's run. totals is empty if there is none.
func lmSiblings(path string) (samples []string, totals string) {
	_, time := lmName(path)
	entries, _ := os.ReadDir(filepath.Dir(path)) // in a folder that cannot be listed, the file stands alone
	for _, e := range entries {
		sibling := filepath.Join(filepath.Dir(path), e.Name())
		switch task, its := lmName(sibling); {
		case its == "" || its != time:
		case task != "":
			samples = append(samples, sibling)
		case totals == "" && holdsLMTotals(sibling):
			totals = sibling
		}
	}
	return samples, totals
}

// holdsLMTotals goes by content where the name is the user's own.
func holdsLMTotals(path string) bool {
	if _, time := lmName(path); filepath.Base(path) == "results_"+time+".json" {
		return true
	}
	f, err := open(path, Select{})
	return err == nil && isLMTotals(f)
}

func isLMTotals(f *file) bool { return f.alone && f.has("results", "configs") }

// isLMEvalPart is true of samples that have their totals beside them.
func isLMEvalPart(f *file) bool {
	_, totals := lmSiblings(f.path)
	return f.has("doc_id") && totals != ""
}

// readLMFiles reads a samples file, or all those of a file of totals.
func readLMFiles(r *reading) (rows []lmRow, totals lmResults, err error) {
	samples, totalsPath := lmSiblings(r.path)
	if totalsPath != "" {
		if err := decodeFile(totalsPath, &totals); err != nil {
			return nil, totals, err
		}
	}
	if r.has("doc_id") {
		if totalsPath == "" {
			r.note("with no results file beside the samples, " +
				"the model, the start and the number of documents are unknown")
		}
		rows, err = lmRows(r.file)
		return rows, totals, err
	}
	for _, path := range samples {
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
	task, _ := lmName(f.path)
	parsed, err := table.ParseJSON(f.name, f.content, table.Options{Columns: []string{"doc_id"}})
	for _, row := range parsed {
		rows = append(rows, lmRow{row, task})
	}
	return rows, err
}
