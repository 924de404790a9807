package cli

import (
	"math"
	"strings"

	"github.com/spf13/cobra"

	"github.com/masterwork/masterwork/internal/app/compare"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/runner"
)

const compareHelp = `Compare matches two or more sets of results by case id.
It shows each difference with its interval, and makes no call. The results came before any rule, so
the verdict is always DIAGNOSTIC. Compare ends with a spec and a gate for a test that can decide.

It reads the results of Inspect, promptfoo, lm-evaluation-harness, DeepEval, Harbor, terminal-bench,
SWE-bench, tau-bench, tau2, journeyman and masterwork. It also reads a JSON map of id to result, and
CSV, TSV, JSON or JSONL rows that have case_id and a column for each score.`

func compareCommand(t *terminal) *cobra.Command {
	var opt compare.Options
	var columns []string
	cmd := &cobra.Command{
		Use:   "compare INCUMBENT CANDIDATE...",
		Short: "Compare results that another tool, or an earlier run, recorded",
		Long:  compareHelp,
		Example: "  masterwork compare old.eval new.eval\n" +
			"  masterwork compare old.csv new.csv --column case_id=task --scorer passed\n" +
			"  masterwork compare old.csv new.csv --lower errors\n" +
			"  masterwork compare old.eval new.eval --slice topic\n" +
			"  masterwork compare output.json --arm '#1' --arm '#2'",
		Args: takes(1, math.MaxInt),
		RunE: func(_ *cobra.Command, args []string) (err error) {
			opt.Columns, err = columnPairs(columns)
			if err != nil {
				return err
			}
			result, err := compare.Files(args, opt)
			if err != nil {
				return err
			}
			return printCompared(t, result)
		},
	}
	flags := cmd.Flags()
	flags.StringArrayVar(&opt.Arms, "arm", nil, "read this `ARM`; give it once, or once for each file")
	flags.StringArrayVar(&opt.Scorers, "scorer", nil,
		"compare only the score of this `NAME`; give it once, or once for each file")
	flags.StringArrayVar(&columns, "column", nil,
		"`OURS=THEIRS`: a table's own name for case_id, seed, arm, question, error or an axis")
	flags.StringArrayVar(&opt.Lower, "lower", nil, "less is better on this `AXIS`; give it once for each such axis")
	flags.StringArrayVar(&opt.Slices, "slice", nil,
		"also compare the cases of each value in this `COLUMN`; give it once for each such column")
	jsonFlag(t, cmd, "the record")
	runsDirFlag(cmd, &opt.Out)
	return cmd
}

func columnPairs(flags []string) (map[string]string, error) {
	columns := map[string]string{}
	for _, flag := range flags {
		ours, theirs, _ := strings.Cut(flag, "=")
		if ours == "" || theirs == "" {
			return nil, fault.At("--column", "%q is not OURS=THEIRS", flag).Hint("for example, --column case_id=task")
		}
		if columns[ours] != "" {
			return nil, fault.At("--column", "%s is given twice", ours).
				Hint("give it once; a file without that column may use the name %s", ours)
		}
		columns[ours] = theirs
	}
	return columns, nil
}

func printCompared(t *terminal, r *compare.Result) error {
	if t.asJSON {
		for _, w := range r.Record.Warnings {
			t.note("warning: " + w)
		}
		return t.json(r.Record)
	}
	var sources [][]string
	for _, a := range r.Arms {
		sources = append(sources, []string{a.Name + ":", text.Path(a.Path), "(" + aboutSource(a) + ")"})
	}
	t.table(sources)
	t.printf("\n")
	if err := printResult(t, &runner.Result{Record: r.Record.Record, Dir: r.Dir}); err != nil {
		return err
	}
	freeze, run := text.Command("freeze", compare.SpecFile), text.Command("run", compare.SpecFile)
	t.printf("\nFor a real test, save these two files here and run: %s\n", freeze)
	t.printf("Then make new results for every arm, point recorded at them, and run: %s\n", run)
	t.printf("\n// %s\n%s\n// %s\n%s", compare.SpecFile, r.Spec, compare.GateFile, r.Gate)
	return nil
}

// aboutSource gives a source's format, arm, model and stamps.
func aboutSource(a *compare.Arm) string {
	about := []string{a.Format}
	if name := a.Select.Arm; name != "" && name != a.Model {
		about = append(about, "arm "+name)
	}
	if a.Model != "" {
		about = append(about, a.Model)
	}
	return text.Squeeze(strings.Join(append(about, a.Stamps...), ", "))
}
