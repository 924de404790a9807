package review

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/arm"
	"github.com/masterwork/masterwork/internal/ceremony"
	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/ledger"
	"github.com/masterwork/masterwork/internal/plan"
	"github.com/masterwork/masterwork/internal/store"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/seal"
)

// promote writes the file from which the incumbent's text really runs, and keeps the old one beside it.
func (r *Review) promote(c *Candidate, d *ledger.Decision) (edits string, err error) {
	p, err := r.measured(c)
	if err != nil {
		return "", err
	}
	for _, a := range p.Arms {
		if a.Unversioned() {
			r.Notes = append(r.Notes, store.MayHaveChanged(a.Name, r.Record))
		}
	}
	old, next := p.Arms[0], p.Arms[1]
	running := old.Spec.System.Path
	if old.Spec.Piece != nil {
		running = old.Spec.Piece.Deployed.Path
	}
	if next.Spec.Piece != nil && old.System != next.System {
		edits, err = pieceEdits(p, running)
		if err != nil {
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
		return "", errors.Join(err, fault.New("the promotion is not in the ledger").
			Hint("put back %s from %s, and decide again", d.Wrote, d.Kept))
	}
	return edits + settingEdits(old, next, c), nil
}

// replace writes through a link, and keeps the file's mode.
func replace(path, words string) (kept string, err error) {
	path, err = filepath.EvalSymlinks(path)
	if err != nil {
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
	write := func(path string, data []byte) error {
		return cmp.Or(disk.Write(path, data), os.Chmod(path, info.Mode().Perm()))
	}
	if err := write(kept, before); err != nil {
		return "", err
	}
	return kept, write(path, []byte(words))
}

// pieceEdits gives the incumbent's new piece block.
// A piece that a search made is first copied out of runs, which may be deleted.
func pieceEdits(p *plan.Plan, deployed string) (string, error) {
	piece, dir := *p.Arms[1].Spec.Piece, filepath.Dir(p.Spec.Path)
	if was := p.Arms[0].Spec.Piece; was != nil && filepath.IsLocal(disk.Rel(p.Runs, piece.File.Path)) {
		stem := strings.TrimSuffix(was.File.Path, filepath.Ext(was.File.Path))
		from, to := piece.File.Path, fmt.Sprintf("%s-%d-%d.md", stem, piece.QuestionSeed, piece.SamplingSeed)
		if err := copyNew(from, to); err != nil {
			return "", err
		}
		if err := copyNew(ceremony.TranscriptOf(from), ceremony.TranscriptOf(to)); err != nil {
			return "", err
		}
		piece.File.Path = to
	}
	block := fmt.Sprintf("piece: {\n\tfile: %q\n", disk.Rel(dir, piece.File.Path))
	if piece.Corpus.Path != "" {
		block += fmt.Sprintf("\tcorpus: %q\n", disk.Rel(dir, piece.Corpus.Path))
		block += fmt.Sprintf("\tquestion_seed: %d\n\tsampling_seed: %d\n", piece.QuestionSeed, piece.SamplingSeed)
		if piece.Model != p.Arms[1].Spec.Model {
			block += "\t// and its model, as it stands at " + piece.Model.Place + "\n"
		}
	}
	if deployed != "" {
		block += fmt.Sprintf("\tdeployed: %q\n", disk.Rel(dir, deployed))
	}
	return block + "}\n", nil
}

// copyNew refuses to write over a file that holds something else.
func copyNew(from, to string) error {
	data, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	if there, err := os.ReadFile(to); err == nil && !bytes.Equal(there, data) {
		return fault.At(text.Path(to), "is there already, so nothing was promoted").Hint("move it away")
	}
	return disk.Write(to, data)
}

// settingEdits are what else sets the candidate apart. That lies in the spec, which is never written for anyone.
func settingEdits(old, next *arm.Arm, c *Candidate) string {
	if len(c.Lineage) > 0 {
		return harnessEdits(c.Lineage[0].Changes)
	}
	if old.Frame == next.Frame {
		return ""
	}
	return "// and all else in which " + c.Name + " differs, such as its model or harness: " + next.Spec.Place + "\n"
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
