package recorded

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/limit"
	"github.com/masterwork/masterwork/internal/text"
)

var sweBenchFormat = format{name: "SWE-bench", holds: isSWEBench, read: readSWEBench, ownFolders: []string{"logs"}}

// A sweBenchReport is the file MODEL.RUN_ID.json that the harness writes last.
type sweBenchReport struct {
	Total      int      `json:"total_instances"`
	Resolved   []string `json:"resolved_ids"`
	Unresolved []string `json:"unresolved_ids"`
	EmptyPatch []string `json:"empty_patch_ids"`
	Errors     []string `json:"error_ids"`
	Incomplete []string `json:"incomplete_ids"`
	// Infrastructure are those of Unresolved and Errors where the harness blames the surroundings.
	Infrastructure []string `json:"infra_failure_ids"`
}

// patchFailures are what an instance's log says when the patch is to blame for its error.
var patchFailures = []string{"Patch Apply Failed", "Test timed out"}

func isSWEBench(f *file) bool {
	return f.alone && f.has("resolved_ids", "unresolved_ids") && !f.has("results") && !f.isRow()
}

// isSWEBenchInstance reports whether a file is the report.json of one instance.
func isSWEBenchInstance(f *file) bool {
	for _, value := range f.first {
		var report map[string]json.RawMessage
		return len(f.first) == 1 && json.Unmarshal(value, &report) == nil && report["patch_successfully_applied"] != nil
	}
	return false
}

func readSWEBench(r *reading) error {
	const axis = "resolved"
	var report sweBenchReport
	if err := decode(r.name, r.content, &report); err != nil {
		return err
	}
	logs := sweBenchLogs(r.path)
	lists := []struct {
		key   string
		ids   []string
		score float64
		blame func(*Cell)
	}{
		{"resolved_ids", report.Resolved, 1, func(*Cell) {}},
		{"unresolved_ids", report.Unresolved, 0, func(*Cell) {}},
		{"empty_patch_ids", report.EmptyPatch, 0, func(c *Cell) { c.agentFailed("the patch is empty") }},
		{"error_ids", report.Errors, 0, func(c *Cell) { blameSWEBenchError(c, logs) }},
		{"incomplete_ids", report.Incomplete, 0, func(c *Cell) { c.Reason = "no prediction was submitted for it" }},
	}
	for _, list := range lists {
		for _, id := range list.ids {
			c := newCell(id, 1)
			c.Reported[axis] = list.score
			list.blame(&c)
			if slices.Contains(report.Infrastructure, id) {
				c.setupFailed("SWE-bench blames the infrastructure")
			}
			if err := r.add(r.name+": "+list.key, c); err != nil {
				return err
			}
		}
	}
	if judged := len(r.Cells) - len(report.Incomplete); judged < report.Total {
		r.cutShort(judged, report.Total)
		r.means.declare(axis, float64(len(report.Resolved))/float64(report.Total))
	}
	return nil
}

// sweBenchLogs returns the folder with the logs of a report's instances, or "" if it is not beside the report.
func sweBenchLogs(report string) string {
	name := strings.TrimSuffix(filepath.Base(report), ".json")
	for i, r := range name { // the model's name and the run's may both hold a dot
		if r != '.' {
			continue
		}
		dir := filepath.Join(filepath.Dir(report), "logs", "run_evaluation", name[i+1:], name[:i])
		if disk.Exists(dir) {
			return dir
		}
	}
	return ""
}

// blameSWEBenchError asks the instance's log, since the report lists a bad patch and a broken image alike.
func blameSWEBenchError(c *Cell, logs string) {
	if logs == "" || !filepath.IsLocal(c.CaseID) {
		c.setupFailed("keep logs/run_evaluation beside the report, to tell a bad patch from a broken image")
		return
	}
	log, err := text.Read(filepath.Join(logs, c.CaseID, "run_instance.log"), limit.CasesFile)
	if err != nil {
		c.setupFailed("the instance has no log that can be read")
		return
	}
	for _, failure := range patchFailures {
		if strings.Contains(log, failure) {
			c.agentFailed(failure)
			return
		}
	}
	c.setupFailed("the instance's log does not blame the patch")
}
