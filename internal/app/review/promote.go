package review

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/gates"
	"github.com/masterwork/masterwork/internal/app/improve"
	"github.com/masterwork/masterwork/internal/arm"
	"github.com/masterwork/masterwork/internal/cast"
	"github.com/masterwork/masterwork/internal/ceremony"
	"github.com/masterwork/masterwork/internal/conclude"
	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/ledger"
	"github.com/masterwork/masterwork/internal/plan"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/seal"
	"github.com/masterwork/masterwork/specs"
	"github.com/masterwork/masterwork/verdict"
)

func (r *Review) promotable(c *Candidate) error {
	refuse := func(why string, args ...any) error {
		return &verdict.Hold{
			Verdict: verdict.HeldAtGate, Reason: c.Name + " cannot be promoted: " + fmt.Sprintf(why, args...),
			Next: "keep the incumbent; you may still decide " + strings.Join(Choices[1:], ", "),
		}
	}
	switch end, outcome := r.Ledger.Judgement(c.Hash); {
	case c.Verdict != verdict.Accepted:
		return refuse("it is %s, and only an ACCEPTED candidate can be", c.Verdict)
	case slices.Contains(r.Record.Stamps, "simulated"):
		return refuse("its run was simulated, and says nothing about a real model")
	case slices.Contains(c.Stamps, conclude.Unchanged):
		return refuse("it is the incumbent under another name")
	case outcome == verdict.Rejected:
		return refuse("it has since been REJECTED, in %s", end.Record.Run)
	}
	own := *r.Record
	own.Rules = slices.DeleteFunc(slices.Clone(own.Rules), func(row results.Row) bool { return row.Arm != c.Name })
	spent, _ := r.Ledger.Spent(own.Hashes["lock"], "")
	return gates.Recount(&own, spent)
}

// measured loads both arms as they now are, and holds unless that is as they played.
func (r *Review) measured(c *Candidate) (*plan.Plan, error) {
	if r.Record.Spec == "" {
		return nil, fault.At(text.Path(r.Dir), "was made without a spec, so it has no incumbent's file to write").Hint("deploy the candidate by hand")
	}
	spec, err := specs.Load(filepath.Join(r.workshop(), filepath.FromSlash(r.Record.Spec)))
	if err != nil {
		return nil, err
	}
	changed := func(name string) error {
		return &verdict.Hold{
			Verdict: verdict.HeldAtMeasurement, Reason: fmt.Sprintf("the arm %s is no longer the one that %s measured, so nothing was promoted", name, r.Record.Run),
			Next: "if this candidate has not been promoted already, restore that arm, or measure the two again as they now are",
		}
	}
	incumbent, runs := spec.Arms[0], filepath.Dir(r.Dir)
	if i := slices.IndexFunc(spec.Arms, func(a specs.Arm) bool { return a.Name == c.Name }); i >= 0 {
		spec.Arms = []specs.Arm{incumbent, spec.Arms[i]}
	} else if len(c.Lineage) == 0 {
		return nil, changed(c.Name)
	} else {
		revision, err := improve.Revision(incumbent, c.Lineage[0], runs)
		if err != nil {
			return nil, errors.Join(changed(specs.Incumbent), err)
		}
		revision.Name = c.Name
		spec.Arms = []specs.Arm{incumbent, revision}
	}
	if incumbent.Ref != "" {
		return nil, fault.At(incumbent.Place, "has a ref, so its files are git's").Hint("promote the candidate by merging it")
	}
	p, err := plan.Arms(spec, runs)
	if err != nil {
		return nil, err
	}
	both := cast.New(p, r.Ledger, func(string) {})
	defer both.Close()
	for _, a := range p.Arms {
		if a.Hash != r.Record.Hashes["arms."+a.Name] {
			return nil, changed(a.Name)
		}
	}
	if due := both.Due(); len(due) > 0 {
		return nil, &verdict.Hold{Verdict: verdict.HeldAtSeal, Reason: "the piece that was measured, " + text.Path(due[0].Path) + ", is gone", Next: "restore it"}
	}
	return p, both.CheckSeals()
}

// promote writes the file from which the incumbent's text really runs, and keeps the old one beside it.
func (r *Review) promote(c *Candidate, d *ledger.Decision) (edits string, err error) {
	p, err := r.measured(c)
	if err != nil {
		return "", err
	}
	old, next := p.Arms[0], p.Arms[1]
	running := old.Spec.System.Path
	if old.Spec.Piece != nil {
		running = old.Spec.Piece.Deployed.Path
	}
	if next.Spec.Piece != nil && old.System != next.System {
		if edits, err = r.settle(p, running); err != nil {
			return "", err
		}
	} else if old.System != next.System && (old.Spec.Piece != nil || running == "") {
		edits = fmt.Sprintf("system: %q\n", disk.Rel(filepath.Dir(p.Spec.Path), cmp.Or(running, next.Spec.System.Path)))
	}
	if running != "" && old.System != next.System {
		words := next.System
		if next.Spec.Piece != nil {
			words += "\n"
		}
		kept, err := replace(running, words)
		if err != nil {
			return "", err
		}
		d.Wrote, d.Kept = disk.Rel(p.Workshop, running), disk.Rel(p.Workshop, kept)
	}
	if err := r.Ledger.AddDecision(d); err != nil {
		return "", errors.Join(err, fault.New("the promotion is not in the ledger").Hint("put back %s from %s, and decide again", d.Wrote, d.Kept))
	}
	return edits + settings(old, next, c), nil
}

// replace writes through a link, and keeps the file's mode.
func replace(path, words string) (kept string, err error) {
	if path, err = filepath.EvalSymlinks(path); err != nil {
		return "", err
	}
	before, err := os.ReadFile(path)
	if err != nil {
		return "", err
	}
	info, err := os.Stat(path)
	if err != nil {
		return "", err
	}
	kept = path + "." + seal.Hash(string(before))[:8] + ".old"
	for _, file := range [][2]string{{kept, string(before)}, {path, words}} {
		if err := cmp.Or(disk.Write(file[0], []byte(file[1])), os.Chmod(file[0], info.Mode().Perm())); err != nil {
			return "", err
		}
	}
	return kept, nil
}

// settle gives the incumbent's new piece block. A piece that a search made is first copied out of runs, which may be deleted.
func (r *Review) settle(p *plan.Plan, deployed string) (string, error) {
	piece, dir := *p.Arms[1].Spec.Piece, filepath.Dir(p.Spec.Path)
	if was := p.Arms[0].Spec.Piece; was != nil && filepath.IsLocal(disk.Rel(p.Runs, piece.File.Path)) {
		from := piece.File.Path
		piece.File.Path = fmt.Sprintf("%s-%d-%d.md", strings.TrimSuffix(was.File.Path, filepath.Ext(was.File.Path)), piece.QuestionSeed, piece.SamplingSeed)
		for from, to := range map[string]string{from: piece.File.Path, ceremony.TranscriptOf(from): ceremony.TranscriptOf(piece.File.Path)} {
			data, err := os.ReadFile(from)
			if there, absent := os.ReadFile(to); err == nil && absent == nil && string(there) != string(data) {
				return "", fault.At(text.Path(to), "is there already, so nothing was promoted").Hint("move it away")
			} else if err == nil {
				err = disk.Write(to, data)
			}
			if err != nil {
				return "", err
			}
		}
	}
	block := fmt.Sprintf("piece: {\n\tfile: %q\n", disk.Rel(dir, piece.File.Path))
	if piece.Corpus.Path != "" {
		block += fmt.Sprintf("\tcorpus: %q\n\tquestion_seed: %d\n\tsampling_seed: %d\n", disk.Rel(dir, piece.Corpus.Path), piece.QuestionSeed, piece.SamplingSeed)
		if piece.Model != p.Arms[1].Spec.Model {
			block += "\t// and its model, as it stands at " + piece.Model.Place + "\n"
		}
	}
	if deployed != "" {
		block += fmt.Sprintf("\tdeployed: %q\n", disk.Rel(dir, deployed))
	}
	return block + "}\n", nil
}

// settings are what else sets the candidate apart, which lies in the spec and is never written for anyone.
func settings(old, next *arm.Arm, c *Candidate) (edits string) {
	if len(c.Lineage) > 0 {
		changes := c.Lineage[0].Changes
		for _, name := range slices.Sorted(maps.Keys(changes)) {
			part := strings.Join(strings.Split(name, ".")[:min(2, strings.Count(name, ".")+1)], ".")
			// A part's own switch is left out when it is on and has settings, and its settings when it is off.
			tuned := slices.ContainsFunc(slices.Collect(maps.Keys(changes)), func(other string) bool { return strings.HasPrefix(other, name+".") })
			if off := string(changes[part]) == "false"; strings.HasPrefix(name, "harness.") && (off && name == part || !off && !tuned) {
				value, _ := json.Marshal(changes[name]) // it is JSON already
				edits += fmt.Sprintf("%s: %s\n", strings.ReplaceAll(name, ".", ": "), value)
			}
		}
		return edits
	}
	if old.Frame != next.Frame {
		return "// and all else in which " + c.Name + " differs, such as its model or harness: " + next.Spec.Place + "\n"
	}
	return ""
}
