package cli

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/masterwork/masterwork/gates"
	"github.com/masterwork/masterwork/internal/app/freeze"
	"github.com/masterwork/masterwork/internal/conclude"
	"github.com/masterwork/masterwork/internal/ledger"
	"github.com/masterwork/masterwork/internal/scene"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/verdict"
)

func freezeCommand(t *terminal) *cobra.Command {
	var out, by, reason string
	cmd := &cobra.Command{
		Use:   "freeze SPEC",
		Short: "Lock a spec's rules and cases before the run",
		Long: `Freeze writes a lock file beside the spec's gate. From then on, a run is refused if the rules, the
cases, the checks or the seeds have changed. The arms may still change. Freeze makes no call.

It refuses a rule that these cases are too few to settle. You can freeze again until a run has started.

A standing gate guards every change, so its cases may need a correction later. Give --by and --reason
for that. The rules stay as they are, and the ledger records who changed the cases and why.`,
		Example: "  masterwork freeze trial.cue\n" +
			`  masterwork freeze guard.cue --by "$USER" --reason "case 17 expected the wrong sum"`,
		Args: takes(1, 1),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			var f *freeze.Frozen
			if cmd.Flags().Changed("by") || cmd.Flags().Changed("reason") {
				f, err = freeze.Amend(cmd.Context(), args[0], out, by, reason)
			} else {
				f, err = freeze.Freeze(cmd.Context(), args[0], out)
			}
			if err != nil {
				return err
			}
			for _, note := range f.Notes {
				t.noted(note)
			}
			if t.asJSON {
				return t.jsonObject(frozenFields(f))
			}
			return printFrozen(t, f)
		},
	}
	runsDirFlag(cmd, &out)
	cmd.Flags().StringVar(&by, "by", "", "amend a standing gate's lock, as the person called `NAME`")
	cmd.Flags().StringVar(&reason, "reason", "", "why it is amended, as `TEXT`")
	jsonFlag(t, cmd, "the lock and the calls to expect")
	return cmd
}

func frozenFields(f *freeze.Frozen) fields {
	return fields{
		"gate":      text.Path(f.Gate.Path),
		"lock_file": text.Path(gates.LockPath(f.Gate.Path)),
		"lock":      f.Lock,
		"already":   f.Already,
		"expected":  f.Expected,
		"reserve":   f.Reserve,
		"amendment": f.Amendment,
		"next":      f.Next,
	}
}

func printFrozen(t *terminal, f *freeze.Frozen) error {
	pilot, err := gates.Pilot(f.Gate, "")
	if err != nil {
		return err
	}
	did := "froze"
	if f.Already {
		did = "already frozen:"
	}
	kind := "with " + text.Count(f.Lock.Attempts, "attempt")
	if f.Lock.Standing() {
		kind = "as a standing gate"
	}
	if f.Lock.Running {
		kind += ", for the running test"
	}
	basis := "the widest possible, as no pilot has measured the noise"
	about := "at least"
	if pilot != nil {
		basis = "from the pilot"
		about = "about"
	}
	lockPath := gates.LockPath(f.Gate.Path)
	t.printf("%s %s in %s, %s. Bands are %s.\n\n", did, text.Path(f.Gate.Path), text.Path(lockPath), kind, basis)

	table := [][]string{{"rule", "axis", "asks", "band", "units"}}
	for _, r := range f.Lock.Rules {
		m := r.Measure
		if m == nil {
			table = append(table, []string{r.Name, "-", "a signature", "-", "-", ""})
			continue
		}
		remark := ""
		isFixedMargin := m.Test == verdict.HoldsWithin && !f.Lock.Running
		if r.Question != "" {
			remark = "the band is quoted, so a person must sign"
		} else if variance, err := gates.Variance(*m, pilot); err == nil && isFixedMargin {
			chance := gates.UnchangedPasses(*m, variance, r.Size, f.Lock.Attempts)
			remark = fmt.Sprintf("an unchanged arm passes %s %s of the time", about, often(chance))
		}
		percent := m.Axis.Unbounded() && m.Test.Paired()
		asks := conclude.Asks(m.Test, m.Threshold, percent)
		if r.Where != "" {
			asks += " where " + scene.SpellWhere(r.Where)
		}
		band := conclude.Amount(r.Band, percent)
		table = append(table, []string{r.Name, m.Axis.Name, asks, band, strconv.Itoa(r.Size.Units), remark})
	}
	t.table(table)
	if f.Lock.Units > 0 {
		t.printf("\n%s.\n", conclude.Reserve(f.Reserve))
	}
	printExpected(t, f)
	if f.Amendment != nil {
		t.printf("\n")
		printAmended(t, text.Path(f.Gate.Path), f.Amendment.Changes, f.Amendment)
	}
	t.printf("\nnext: %s\n", f.Next)
	return nil
}

// printExpected says what a run would take, and what it would under the rules that stop soonest.
func printExpected(t *terminal, f *freeze.Frozen) {
	e := f.Expected
	if e == nil {
		return
	}
	row := func(name string, c freeze.Calls) []string {
		return []string{name, strconv.Itoa(c.Useless), strconv.Itoa(c.Borderline), strconv.Itoa(c.Clear)}
	}
	table := [][]string{
		{"if the candidate is", "not good enough", "barely good enough", "clearly good enough"},
		row("this gate", e.Calls),
	}
	if e.Cheapest != nil {
		table = append(table, row(`with method: "running" and futility: "predict"`, *e.Cheapest))
	}
	t.printf("\nCalls to expect for the incumbent and one candidate (at most %d, at one call a cell):\n", e.Most)
	t.table(table)
	if f.Lock.Reuse > 0 && !f.Lock.FreshAttempts {
		t.printf("A later candidate may need only half of those calls, as the incumbent's plays are reused.\n")
	}
}

// printAmended says how the test under a standing gate changed, and who gave which reason.
func printAmended(t *terminal, gate string, changes []string, amendments ...*ledger.Amendment) {
	t.printf("amended %s: %s\n", gate, strings.Join(changes, "; "))
	for _, a := range amendments {
		t.printf("  %s, %s: %s\n", a.Date.Format(time.DateOnly), a.By, a.Reason)
	}
}

// often never rounds up to a certainty.
func often(chance float64) string { return fmt.Sprintf("%.0f%%", min(99, math.Floor(100*chance))) }
