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

func reportCommand(t *terminal) *cobra.Command {
	var format, output string
	formats := []string{"html", "markdown", "junit"}
	cmd := &cobra.Command{
		Use:   "report RUN",
		Short: "Show a run as a page, as Markdown or as JUnit XML",
		Long: "Report writes one HTML file that needs no network, and prints its path: the verdict, a plot for each\n" +
			"rule, the scenes, the cost and the arms' transcripts side by side. Markdown and JUnit go to stdout.\n" +
			"It exits 0 whatever the verdict, and makes no call.",
		Example: "  masterwork report runs/terse-1f0c9a52b7de\n" +
			"  masterwork report runs/terse-1f0c9a52b7de --format junit > junit.xml",
		Args: takes(1, 1),
		RunE: func(_ *cobra.Command, args []string) error {
			if !slices.Contains(formats, format) {
				return fault.New("--format cannot be %q", format).
					Hint("the choices are %s", text.List(formats, len(formats)))
			}
			run, err := report.Open(args[0])
			if err != nil {
				return err
			}
			data, err := render(run, format)
			if err != nil {
				return err
			}
			toStdout := output == "-" || (output == "" && format != "html")
			if toStdout {
				t.raw(data)
				return nil
			}
			return t.saveReport(cmp.Or(output, filepath.Join(run.Dir, "report.html")), run.Dir, data)
		},
	}
	cmd.Flags().StringVar(&format, "format", "html", "the `FORMAT`: html, markdown or junit")
	cmd.Flags().StringVarP(&output, "output", "o", "",
		"write to `FILE`, or with - to stdout (default for html: RUN/report.html)")
	return cmd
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
func (t *terminal) saveReport(path, runDir string, data []byte) error {
	if info, err := os.Lstat(path); err == nil && !info.Mode().IsRegular() {
		return fault.At(text.Path(path), "is not a plain file").Hint("give -o the name of a file, or - for stdout")
	}
	own := slices.Contains([]string{".arrow", ".json", ".jsonl"}, filepath.Ext(path))
	if own && filepath.Dir(disk.Abs(path)) == runDir {
		return fault.At(text.Path(path), "would take the place of the run's own results").
			Hint("give -o another name, such as report.html")
	}
	if err := disk.Write(path, data); err != nil {
		return err
	}
	t.printf("%s\n", text.Path(path))
	return nil
}

// stepSummary adds a result to the job's page under GitHub Actions. A summary
// that cannot be written changes no verdict and no exit code.
func (t *terminal) stepSummary(r *runner.Result) {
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
