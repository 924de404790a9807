package cli

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/masterwork/masterwork/internal/app/report"
	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/runner"
)

// reportFlags are the flags of report.
type reportFlags struct {
	format, output string
	comment, noRun string
	outputs        bool
}

func reportCommand(t *terminal) *cobra.Command {
	var f reportFlags
	cmd := &cobra.Command{
		Use:   "report RUN",
		Short: "Write one run as HTML, Markdown or JUnit XML",
		Long: `Report writes a run as one HTML file that needs no network, and prints its path. The file has the
verdict, a plot for each rule, the cost, and the arms' replies side by side.
Markdown and JUnit go to stdout. Report makes no call, and exits 0 whatever the verdict.

` + shorthandHelp,
		Example: "  masterwork report runs/terse-1f0c9a52b7de\n" +
			"  masterwork report runs/terse-1f0c9a52b7de --format junit > junit.xml",
		Args: func(cmd *cobra.Command, args []string) error {
			if f.noRun != "" {
				return takes(0, 0)(cmd, args)
			}
			return takes(1, 1)(cmd, args)
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			if f.noRun != "" {
				return commentWithoutRun(cmd.Context(), t, f.comment, f.noRun)
			}
			if cmd.Flags().Changed("comment") {
				return commentOnRun(t, cmd, f.comment, args[0])
			}
			path, err := findRun(t, cmd, args[0])
			if err != nil {
				return err
			}
			if f.outputs {
				return printOutputs(t, path)
			}
			return writeReport(t, path, f)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&f.format, "format", "html", "the `FORMAT`: html, markdown or junit")
	flags.StringVarP(&f.output, "output", "o", "",
		"write to `FILE`, or with - to stdout (default for html: RUN/report.html)")
	flags.StringVar(&f.comment, "comment", "", "under GitHub Actions, put it in the pull request's comment for `SPEC`")
	flags.StringVar(&f.noRun, "no-run", "",
		"with --comment and no RUN, say `WHY` there is none: started, held or failed")
	flags.BoolVar(&f.outputs, "outputs", false, "print the GitHub action's outputs: verdict, dir and chosen")
	flags.Lookup("outputs").Hidden = true // it is for the action alone
	jsonFlag(t, cmd, "the run's record")
	cmd.MarkFlagsMutuallyExclusive("comment", "outputs", "json", "format")
	cmd.MarkFlagsMutuallyExclusive("comment", "outputs", "json", "output")
	return cmd
}

func writeReport(t *terminal, path string, f reportFlags) error {
	formats := []string{"html", "markdown", "junit"}
	if !slices.Contains(formats, f.format) {
		return fault.New("--format cannot be %q", f.format).Hint("the choices are %s", text.List(formats, len(formats)))
	}
	run, err := report.Open(path)
	if err != nil {
		return err
	}
	if t.asJSON {
		return t.json(report.ForScripts(run))
	}
	data, err := render(run, f.format)
	if err != nil {
		return err
	}
	toStdout := f.output == "-" || (f.output == "" && f.format != "html")
	if toStdout {
		t.raw(data)
		return nil
	}
	return saveReport(t, cmp.Or(f.output, filepath.Join(run.Dir, "report.html")), run.Dir, data)
}

func render(run *report.Run, format string) ([]byte, error) {
	switch format {
	case "markdown":
		return report.Markdown(run), nil
	case "junit":
		return report.JUnit(run)
	}
	return report.HTML(run)
}

// saveReport replaces a file, so it keeps off devices and the run's own results.
func saveReport(t *terminal, path, runDir string, data []byte) error {
	if info, err := os.Lstat(path); err == nil && !info.Mode().IsRegular() {
		return fault.At(text.Path(path), "is not a plain file").Hint("give -o the name of a file, or - for stdout")
	}
	own := slices.Contains([]string{".arrow", ".json", ".jsonl"}, filepath.Ext(path))
	if own && filepath.Dir(disk.Abs(path)) == runDir {
		return fault.At(text.Path(path), "would overwrite the run's own results").
			Hint("give -o another name, such as report.html")
	}
	if err := disk.Write(path, data); err != nil {
		return err
	}
	t.printf("%s\n", text.Path(path))
	return nil
}

// writeStepSummary adds a result to the job's page under GitHub Actions. A summary
// that cannot be written changes no verdict and no exit code.
func writeStepSummary(t *terminal, r *runner.Result) {
	path := os.Getenv("GITHUB_STEP_SUMMARY")
	if path == "" || r == nil {
		return
	}
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o666)
	if err == nil {
		// The blank line ends whatever an earlier command left open.
		_, err = f.Write(slices.Concat([]byte("\n"), report.Markdown(&report.Run{Record: r.Record, Dir: r.Dir})))
		err = errors.Join(err, f.Close())
	}
	if err != nil {
		t.noted("the step summary could not be written: " + err.Error())
	}
}
