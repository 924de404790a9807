package cli

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/masterwork/masterwork/gates"
	"github.com/masterwork/masterwork/internal/app/audit"
	"github.com/masterwork/masterwork/internal/app/freeze"
	"github.com/masterwork/masterwork/internal/app/sign"
	"github.com/masterwork/masterwork/internal/conclude"
	"github.com/masterwork/masterwork/internal/ledger"
	"github.com/masterwork/masterwork/internal/scene"
	"github.com/masterwork/masterwork/internal/store"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/runner"
	"github.com/masterwork/masterwork/verdict"
)

func freezeCommand(t *terminal) *cobra.Command {
	var out, by, reason string
	cmd := &cobra.Command{
		Use:   "freeze SPEC",
		Short: "Lock a spec's gate before the run",
		Long: "Freeze writes a lock beside the gate: hashes of the gate, its pilot and the scenes, the seeds,\n" +
			"the order of play and each rule's band. It refuses a threshold inside its band and a rule that\n" +
			"could not fire, and replaces a lock only while no run has started under it. It makes no call.\n\n" +
			"With --by and --reason it amends a standing gate's lock: the rules stay, the lock takes today's\n" +
			"scenes, seeds and judge, and the ledger keeps who changed them and why.",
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
			return t.frozen(f)
		},
	}
	outFlag(cmd, &out)
	cmd.Flags().StringVar(&by, "by", "", "amend a standing gate's lock, as the person called `NAME`")
	cmd.Flags().StringVar(&reason, "reason", "", "why it is amended, as `TEXT`")
	return cmd
}

func (t *terminal) frozen(f *freeze.Frozen) error {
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
	basis := "the ceiling, as there is no pilot"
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
		t.amended(text.Path(f.Gate.Path), f.Amendment.Changes, f.Amendment)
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
	table := [][]string{{"for a candidate that is", "useless", "borderline", "clear"}, row("this gate", e.Calls)}
	if e.Cheapest != nil {
		table = append(table, row(`with method: "running" and futility: "predict"`, *e.Cheapest))
	}
	t.printf("\nCalls to expect, of at most %d, for the incumbent and one candidate at one call a cell:\n", e.Most)
	t.table(table)
	if f.Lock.Reuse > 0 && !f.Lock.FreshAttempts {
		t.printf("A later candidate takes down to half of that, as the incumbent's plays are reused.\n")
	}
}

// amended says how the test under a standing gate changed, and who gave which reason.
func (t *terminal) amended(gate string, changes []string, amendments ...*ledger.Amendment) {
	t.printf("amended %s: %s\n", gate, strings.Join(changes, "; "))
	for _, a := range amendments {
		t.printf("  %s, %s: %s\n", a.Date.Format(time.DateOnly), a.By, a.Reason)
	}
}

// often never rounds up to a certainty.
func often(chance float64) string { return fmt.Sprintf("%.0f%%", min(99, math.Floor(100*chance))) }

func gateCommand(t *terminal) *cobra.Command {
	var since string
	cmd := &cobra.Command{
		Use:   "gate PATH...",
		Short: "Recheck frozen gates, their bands and their attempts",
		Long: "Gate checks each gate in the given files and folders against its lock, computes its bands again,\n" +
			"and recounts its attempts in the ledger. It exits 4 if any does not hold up, and makes no call.",
		Example: "  masterwork gate gates/ --since origin/main",
		Args:    takes(1, math.MaxInt),
		RunE: func(cmd *cobra.Command, args []string) error {
			if cmd.Flags().Changed("since") {
				// What was changed comes first: it explains whatever else would be found.
				altered, amended, err := audit.Since(since, args)
				if err != nil {
					return err
				}
				for _, a := range amended {
					t.amended(text.Path(a.Gate), a.Changes, a.Amendments...)
				}
				if len(altered) > 0 {
					return t.findings(altered)
				}
			}
			findings, err := audit.Gates(args)
			if err != nil {
				return err
			}
			return t.findings(findings)
		},
	}
	cmd.Flags().StringVar(&since, "since", "",
		"also fail if a gate, lock, pilot or ledger file that existed at the git revision `REF` was changed or removed")
	return cmd
}

func (t *terminal) findings(findings []audit.Finding) exit {
	code := exitOK
	for _, f := range findings {
		switch hold, held := errors.AsType[*verdict.Hold](f.Err); {
		case held:
			t.hold(hold)
			if code == exitOK {
				code = exitHeld
			}
		case f.Err != nil:
			t.note(f.Err.Error())
			code = exitBadInput
		default:
			t.printf("ok  %s: %s, %s\n", text.Path(f.Path), text.Count(len(f.Lock.Rules), "rule"), attemptsSpent(f))
		}
	}
	return code
}

func attemptsSpent(f audit.Finding) string {
	if f.Lock.Standing() {
		return "standing"
	}
	spent := fmt.Sprintf("%d of %s spent", f.Spent, text.Count(f.Lock.Attempts, "attempt"))
	if f.Lock.Units > 0 {
		spent += ", " + conclude.Reserve(f.Reserve)
	}
	return spent
}

func signCommand(t *terminal) *cobra.Command {
	var s results.Signature
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "sign RUN --rule RULE --by NAME --reason TEXT",
		Short: "Answer a rule that waits for a person",
		Long: "Sign answers NEEDS_SIGNATURE, in the ledger, and can change no other verdict.\n" +
			"It prints the run's new verdict, and exits as run would.",
		Example: `  masterwork sign runs/terse-1f0c9a52b7de --rule legal --by "$USER" --reason "read in full"`,
		Args:    takes(1, 1),
		RunE: func(_ *cobra.Command, args []string) error {
			rec, dir, err := sign.Sign(args[0], s)
			if err != nil {
				return err
			}
			if run, err := store.View(dir, ""); err == nil {
				t.warnOfOlder(run, rec)
				run.Close()
			}
			return t.ended(&runner.Result{Record: rec, Dir: dir}, nil, asJSON)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&s.Rule, "rule", "", "the `RULE` to answer")
	flags.StringVar(&s.By, "by", "", "the `NAME` of whoever answers")
	flags.StringVar(&s.Reason, "reason", "", "why, as `TEXT`")
	flags.StringVar(&s.Arm, "arm", "", "the candidate `ARM`, when several wait")
	flags.BoolVar(&s.Refused, "refuse", false, "answer no, which rejects the candidate and is final")
	flags.BoolVar(&asJSON, "json", false, "print the record as JSON")
	return cmd
}
