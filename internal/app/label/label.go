// Package label lets people label a run's cells, blind.
package label

import (
	"cmp"
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"time"

	"github.com/masterwork/masterwork/internal/arm"
	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/judge"
	"github.com/masterwork/masterwork/internal/ledger"
	"github.com/masterwork/masterwork/internal/plan"
	"github.com/masterwork/masterwork/internal/play"
	"github.com/masterwork/masterwork/internal/rescore"
	"github.com/masterwork/masterwork/internal/scene"
	"github.com/masterwork/masterwork/internal/stamp"
	"github.com/masterwork/masterwork/internal/store"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/internal/workshop"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/specs"
)

// A Desk is a run, open for labelling. Close it.
type Desk struct {
	Dir, Spec string
	// Slips are all that take a label, in a shuffled order.
	Slips []*Slip
	// Decided is set when the run has its verdict, which a new label then undoes.
	Decided bool
	Saved   int
	Again   []string // the command that was held

	run     *store.Run
	blind   judge.Blind
	relabel bool
	// audits is set when the labels are to check a model's. Once compared is, none of them can be replaced.
	audits, compared bool
}

// A Slip asks for one label: of a cell under a rubric, or of a pair in one order.
type Slip struct {
	Ticket string
	Rubric *scene.Rubric
	Label  string // the one that it has, if any

	scene *scene.Scene
	blank cell.Label
	// sortKey is its place in the shuffle.
	sortKey string
}

// Open refuses a run that people neither judge nor audit. Only with relabel may labels be replaced.
func Open(path, spec string, relabel bool) (*Desk, error) {
	run, err := store.Edit(path, spec)
	if err != nil {
		return nil, err
	}
	return newDesk(run, spec, relabel)
}

// newDesk takes the run over, and closes it on an error.
func newDesk(run *store.Run, spec string, relabel bool) (*Desk, error) {
	d := &Desk{Dir: run.Dir, run: run, relabel: relabel}
	// A run that is carried on waits for labels like any other, unless they are to replace those of its verdict.
	waits := len(ledger.UnderWay(run.Ledger, run.Journal.ID())) > 0 && !relabel
	d.Decided = run.Ledger.LastVerdict(run.Journal.ID()) != nil && !waits
	if err := d.load(spec); err != nil {
		return nil, errors.Join(err, d.Close())
	}
	return d, nil
}

func (d *Desk) load(spec string) error {
	if err := d.run.Played(); err != nil {
		return err
	}
	rec, err := d.run.Record()
	if err != nil {
		return err
	}
	if rec.Hashes["judge"] != cell.Human && d.run.Journal.Audit.Asked == 0 {
		return NotForPeople(d.Dir, rec)
	}
	d.audits = rec.Hashes["judge"] != cell.Human
	d.compared = d.audits && (d.Decided || wasCompared(d.run))
	if d.compared && d.relabel {
		return auditIsFinal()
	}
	d.Spec, err = d.run.Spec(rec, spec)
	if err != nil {
		return err
	}
	header := d.run.Journal.Header
	p, err := plan.LoadToShow(d.Spec, header, rec)
	if err != nil {
		return revealing{err}
	}
	if p.Standard().ScenesHash() != rec.Hashes["scenes"] {
		command := text.Command("rescore", text.Path(d.Dir))
		return fault.At(text.Path(d.Spec), "its scenes or rubrics are no longer this run's, so a label would be stale").
			Hint("restore them; or, to label these cells under the new rubric: %s", command)
	}
	served := slices.Concat(slices.Collect(maps.Values(rec.Served))...)
	d.blind = play.Blind(header.Arms, served)
	d.Again = d.heldCommand(rec, p)
	if err := d.listSlips(p.Scenes); err != nil {
		return revealing{err}
	}
	return nil
}

// A revealing error may name an arm or a case, or quote the spec.
type revealing struct{ error }

func (r revealing) Unwrap() error { return r.error }

// NotForPeople refuses the run in a folder, which people neither judge nor audit.
func NotForPeople(dir string, rec *results.Record) error {
	if rec.Hashes["judge"] == "" {
		return fault.At(text.Path(dir), "has no judged axis").
			Hint(`give a scene an axis with a rubric or prefer, and the spec judge: "human"`)
	}
	return fault.At(text.Path(dir), "is judged by a model, whose labels a person may not mix with their own").
		Hint(`masterwork run asks it for those that are missing. ` +
			`For people's labels, set judge: "human" and use masterwork rescore`)
}

// heldCommand is the command that goes on with the run once it has its labels.
func (d *Desk) heldCommand(rec *results.Record, p *plan.Plan) []string {
	start := d.run.Ledger.StartOf(d.run.Journal.ID())
	if start == nil {
		return d.rescoreCommand()
	}
	command := []string{"run", text.Path(d.Spec)}
	switch {
	case start.Kind == ledger.Pilot:
		command[0] = "band"
	case stamp.Has(rec.Stamps, stamp.Diagnostic):
		command = append(command, "--diagnostic")
	case playsFinalists(p):
		command[0] = "improve"
	}
	if d.run.Journal.Header.Fresh {
		command = append(command, "--fresh")
	}
	// In another folder of runs it would start anew, and spend another attempt.
	if runs := filepath.Dir(disk.Abs(d.Dir)); runs != filepath.Join(p.Workshop, workshop.Runs) {
		command = append(command, "--runs-dir", text.Path(runs))
	}
	return command
}

// rescoreCommand is the one that made the run. RUN stands for the run that it read, if that lies elsewhere.
func (d *Desk) rescoreCommand() []string {
	if source := rescore.SourceBeside(d.Dir); disk.Exists(source) {
		return []string{"rescore", text.Path(source), "--spec", text.Path(d.Spec)}
	}
	return []string{"rescore", "RUN", "--spec", text.Path(d.Spec), "--runs-dir", text.Path(filepath.Dir(d.Dir))}
}

// playsFinalists reports whether a stored run's candidates came from a search, and so are not the spec's.
func playsFinalists(p *plan.Plan) bool {
	isInSpec := func(played *arm.Arm) bool {
		return slices.ContainsFunc(p.Spec.Arms, func(a specs.Arm) bool { return a.Name == played.Name })
	}
	return plan.Searches(p) && !slices.ContainsFunc(p.Candidates(), isInSpec)
}

func (d *Desk) listSlips(scenes []*scene.Scene) error {
	err := d.run.Journal.Each(func(play cell.Play, _ []cell.Score) error {
		i := slices.IndexFunc(scenes, func(s *scene.Scene) bool { return s.Name == play.Scene })
		if i < 0 || !judge.Labelled(play) || d.audits && !isAudited(d.run.Journal, scenes[i], play.Key) {
			return nil
		}
		subjects, err := judge.Subjects(scenes[i], play, d.run.Journal)
		for _, subject := range subjects {
			for _, blank := range subject.Blanks() {
				if !d.audits || d.run.Journal.Audit.AsksFor(blank) {
					d.Slips = append(d.Slips, d.newSlip(subject, blank))
				}
			}
		}
		return err
	})
	// One question at a time is less tiring.
	slices.SortFunc(d.Slips, func(a, b *Slip) int {
		return cmp.Or(cmp.Compare(a.blank.Axis, b.blank.Axis), cmp.Compare(a.sortKey, b.sortKey))
	})
	return err
}

func (d *Desk) newSlip(s judge.Subject, blank cell.Label) *Slip {
	slip := &Slip{Ticket: judge.Ticket(blank), Rubric: s.Rubric, scene: s.Scene, blank: blank}
	slip.sortKey = judge.SortKey(blank)
	stored, _ := d.run.Journal.Label(blank.Key, cell.SlotOf(blank))
	if d.audits {
		stored = d.run.Journal.Audit.Latest(blank)
	}
	if judge.Holds(stored, blank) && stored.Judge == cell.Human {
		slip.Label = stored.Label
	}
	return slip
}

// Close releases the run.
func (d *Desk) Close() error { return d.run.Close() }

// Waiting are the slips that have no label.
func (d *Desk) Waiting() []*Slip {
	return slices.DeleteFunc(slices.Clone(d.Slips), func(s *Slip) bool { return s.Label != "" })
}

// ToAsk are those, or all if labels are being replaced.
func (d *Desk) ToAsk() []*Slip {
	if d.relabel {
		return d.Slips
	}
	return d.Waiting()
}

// Show returns all that a labeller may see of a slip. Images are given as paths.
func (d *Desk) Show(s *Slip) ([]scene.Field, error) { return d.show(s, d.storedImages) }

func (d *Desk) show(s *Slip, pathsOf imageSpeller) ([]scene.Field, error) {
	play, _, err := d.run.Journal.Cell(s.blank.Key)
	if err != nil {
		return nil, err
	}
	subjects, err := judge.Subjects(s.scene, play, d.run.Journal)
	if err != nil {
		return nil, err
	}
	subject := subjects[slices.Index(s.scene.Rubrics, s.Rubric)]
	fields := d.blind.Item(subject, s.blank).Fields
	for n, f := range fields {
		if f.Name != scene.ImagesField {
			continue
		}
		fields[n].Text, err = pathsOf(f)
		if err != nil {
			return nil, err
		}
	}
	return fields, nil
}

// Allow refuses what only --relabel may do.
func (d *Desk) Allow(s *Slip, label string) *fault.Error {
	switch {
	case d.relabel || label == s.Label:
		return nil
	case d.compared && (d.Decided || s.Label != ""):
		return auditIsFinal()
	case d.Decided:
		return fault.New("the run has its verdict, so its labels are final").
			Hint("with --relabel they can change, and the run becomes DIAGNOSTIC")
	case s.Label != "":
		return fault.New("%s is already labelled %s", s.Ticket, s.Label).
			Hint("with --relabel it is replaced; the old label is kept, and the run is stamped relabelled")
	}
	return nil
}

// Save stores a label, unless the slip has that one already.
func (d *Desk) Save(s *Slip, label, reason string) error {
	if refused := d.Allow(s, label); refused != nil {
		return refused
	}
	if label == s.Label {
		return nil
	}
	if err := d.store(s.filledIn(label, reason)); err != nil {
		return err
	}
	s.Label = label
	d.Saved++
	return nil
}

// filledIn is the slip's label as a person gives it now.
func (s *Slip) filledIn(label, reason string) cell.Label {
	l := s.blank
	l.Judge = cell.Human
	l.Label = label
	l.Reason = text.Head(reason, 2000)
	l.Date = time.Now().UTC().Truncate(time.Millisecond)
	return l
}

func (d *Desk) store(l cell.Label) error {
	if d.audits {
		return d.run.Journal.Add(results.AuditEntry(l))
	}
	return d.run.Journal.AddLabel(l)
}
