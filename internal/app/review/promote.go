package review

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/arm"
	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/ledger"
	"github.com/masterwork/masterwork/internal/plan"
	"github.com/masterwork/masterwork/internal/store"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/seal"
	"github.com/masterwork/masterwork/specs"
)

// A promoting is a promotion that is under way.
type promoting struct {
	plan      *plan.Plan
	old, next *arm.Arm // the incumbent and the candidate
	decision  *ledger.Decision
	files     batch
	// result is the candidate, with its texts in the files where the incumbent is to have them.
	result specs.Arm
	// edits are what the person has yet to put in the spec.
	edits string
}

// promote gives the incumbent the candidate's system text, overlay and skills, and keeps what they replace.
// If it fails, it leaves every file as it was.
func (r *Review) promote(c *Candidate, d *ledger.Decision) (edits string, err error) {
	measured, err := r.measured(c)
	if err != nil {
		return "", err
	}
	for _, a := range measured.Arms {
		if a.Unversioned() {
			r.Notes = append(r.Notes, store.MayHaveChanged(a.Name, r.Record))
		}
	}
	old, next := measured.Arms[0], measured.Arms[1]
	p := &promoting{plan: measured, old: old, next: next, decision: d, result: next.Spec}
	if err := errors.Join(p.planSystem(), p.planOverlay(), p.planSkills()); err != nil {
		return "", err
	}
	if err := p.vetWorkdirs(); err != nil {
		return "", err
	}
	edits = p.edits + p.settingEdits(c)
	if err := r.carryOut(p); err != nil {
		if undoErr := p.files.undo(); undoErr != nil {
			return "", errors.Join(err, undoErr, fault.New("the promotion was stopped, and could not all be undone").
				Hint("put back the incumbent's files from those that end in .old, and decide again"))
		}
		return "", err
	}
	return edits, nil
}

// vetWorkdirs refuses to replace a file that the candidate could still read, as it was, in a workdir.
func (p *promoting) vetWorkdirs() error {
	for _, wrote := range p.toConfirm() {
		path := filepath.Join(p.plan.Workshop, wrote)
		scene, name := plan.LeftInWorkdir(p.plan.Spec, p.next.Spec, path)
		if scene != "" && disk.Exists(path) {
			const kept = "is also %s in the workdir of the scene %s, where %s was measured with the old one"
			return fault.At(text.Path(path), kept, name, scene, p.next.Name).
				Hint("give the incumbent a copy outside the workdir, which changes no hash, and decide again; " +
					"nothing was promoted")
		}
	}
	return nil
}

// carryOut writes the files first, so the ledger never has a promotion that was not made.
func (r *Review) carryOut(p *promoting) error {
	if err := p.files.apply(); err != nil {
		return err
	}
	if listed := p.listedByProgram(); listed != "" {
		r.Notes = append(r.Notes, "the command's files include "+text.Path(listed)+
			", which this promotion changes, so the incumbent's hash will not be the accepted one")
	} else if err := p.confirm(); err != nil {
		return err
	}
	return r.Ledger.AddDecision(p.decision)
}

// listedByProgram returns a file or folder of the candidate's command that holds a promoted file, or "".
func (p *promoting) listedByProgram() string {
	program := p.next.Needs().Program
	if program == nil {
		return ""
	}
	for _, listed := range program.Named() {
		holds := func(wrote string) bool {
			return filepath.IsLocal(disk.Rel(listed, filepath.Join(p.plan.Workshop, wrote)))
		}
		if slices.ContainsFunc(p.toConfirm(), holds) {
			return listed
		}
	}
	return ""
}

// toConfirm lists the written files and folders that can be read back as the candidate, from the workshop.
// A deployed piece cannot, since it is only a copy.
func (p *promoting) toConfirm() (paths []string) {
	if p.decision.Wrote != "" && p.next.Spec.Piece == nil {
		paths = append(paths, p.decision.Wrote)
	}
	for _, f := range p.decision.Files {
		paths = append(paths, f.Wrote)
	}
	return paths
}

// confirm reads the written files back, and refuses unless they give the arm that was measured.
// They do not if one file serves two ends, as when an overlay has it under two names.
func (p *promoting) confirm() error {
	if p.toConfirm() == nil {
		return nil
	}
	written, err := p.load(p.result)
	if err != nil || written.Hash == p.next.Hash {
		return err
	}
	return fault.At(p.old.Spec.Place, "would not match %s after the promotion, "+
		"because a file to be overwritten is also used elsewhere in the arm", p.next.Name).
		Hint("give each use its own copy of the file, which changes no hash, and decide again; nothing was promoted")
}

// load reads one arm from the files as they now are.
func (p *promoting) load(a specs.Arm) (*arm.Arm, error) {
	a.Name = specs.Incumbent
	a.Ref = "" // its paths lead to the ref's files already
	spec := *p.plan.Spec
	spec.Arms = []specs.Arm{a}
	alone, err := plan.Arms(&spec, p.plan.Runs)
	if err != nil {
		return nil, err
	}
	return alone.Arms[0], nil
}

// replaceFile plans to write through a link, and to keep the old file.
func (p *promoting) replaceFile(path string, data []byte, mode fs.FileMode) (kept string, err error) {
	path, err = filepath.EvalSymlinks(path)
	if err != nil {
		return "", err
	}
	before, oldMode, err := readWithMode(path)
	if err != nil {
		return "", err
	}
	kept = p.keptName(path, seal.Hash(string(before)))
	p.files.write(kept, before, oldMode)
	p.files.write(path, data, mode)
	return kept, nil
}

// keptName lies beside the original, unless that is in a workdir. The agent would find the old text there.
func (p *promoting) keptName(path, hash string) string {
	holds := func(s specs.Scene) bool { return plan.LiesIn(s.Workdir.Path, path) }
	if slices.ContainsFunc(p.plan.Spec.Scenes, holds) {
		path = filepath.Join(filepath.Dir(p.plan.Spec.Path), filepath.Base(path))
	}
	return path + "." + hash[:8] + ".old"
}

// copyNew refuses to write over a file that holds something else.
func (p *promoting) copyNew(from, to string) error {
	data, mode, err := readWithMode(from)
	if err != nil {
		return err
	}
	if there, err := os.ReadFile(to); err == nil && !bytes.Equal(there, data) {
		return fault.At(text.Path(to), "is there already, so nothing was promoted").Hint("move it away")
	}
	p.files.write(to, data, modeFor(to, mode&0o111 != 0))
	return nil
}

// record enters an overlay's file or a skill in the decision. kept is empty if it replaces nothing.
func (p *promoting) record(name, wrote, kept string) {
	file := ledger.PromotedFile{Name: name, Wrote: disk.Rel(p.plan.Workshop, wrote)}
	if kept != "" {
		file.Kept = disk.Rel(p.plan.Workshop, kept)
	}
	p.decision.Files = append(p.decision.Files, file)
}

// fromSpec spells a path as the spec would.
func (p *promoting) fromSpec(path string) string {
	return disk.Rel(filepath.Dir(p.plan.Spec.Path), path)
}

// settingEdits are what else sets the candidate apart. That lies in the spec, which is never written for anyone.
func (p *promoting) settingEdits(c *Candidate) string {
	if len(c.Lineage) > 0 {
		return harnessEdits(c.Lineage[0].Changes)
	}
	if p.old.Frame == p.next.Frame {
		return ""
	}
	// A frame covers the overlay and the skills too, so see whether those are all that differs.
	incumbent := p.old.Spec
	incumbent.Overlay, incumbent.Skills = p.next.Spec.Overlay, p.next.Spec.Skills
	if alike, err := p.load(incumbent); err == nil && alike.Frame == p.next.Frame {
		return ""
	}
	return "// and all else in which " + c.Name + " differs, such as its model or harness: " + p.next.Spec.Place + "\n"
}

// harnessEdits spells a search's changes to the harness. It leaves out the settings of a
// part that is off, and the switch of a part that is on and has settings.
func harnessEdits(changes map[string]json.RawMessage) (edits string) {
	names := slices.Sorted(maps.Keys(changes))
	for _, name := range names {
		path := strings.Split(name, ".")
		if path[0] != "harness" || len(path) < 2 {
			continue
		}
		part := "harness." + path[1]
		hasSettings := slices.ContainsFunc(names, func(other string) bool { return strings.HasPrefix(other, name+".") })
		off := string(changes[part]) == "false"
		if off && name == part || !off && !hasSettings {
			value, _ := json.Marshal(changes[name]) // it is JSON already
			edits += fmt.Sprintf("%s: %s\n", strings.Join(path, ": "), value)
		}
	}
	return edits
}
