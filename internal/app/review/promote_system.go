package review

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/masterwork/masterwork/internal/ceremony"
	"github.com/masterwork/masterwork/internal/disk"
)

// planSystem writes the file from which the incumbent's system text really runs.
func (p *promoting) planSystem() error {
	old, next := p.old.Spec, p.next.Spec
	running := old.System.Path
	if old.Piece != nil {
		running = old.Piece.Deployed.Path
	}
	if old.Piece == nil && next.Piece == nil && running != "" {
		p.result.System.Path = running
	}
	if p.old.System == p.next.System {
		return nil
	}
	words := p.next.System
	switch {
	case next.Piece != nil:
		words += "\n"
		if err := p.planPiece(running); err != nil {
			return err
		}
	case old.Piece != nil || running == "":
		p.edits += fmt.Sprintf("system: %q\n", p.fromSpec(cmp.Or(running, next.System.Path)))
	}
	if running == "" {
		return nil
	}
	info, err := os.Stat(running)
	if err != nil {
		return err
	}
	kept, err := p.replaceFile(running, []byte(words), info.Mode().Perm())
	p.decision.Wrote, p.decision.Kept = disk.Rel(p.plan.Workshop, running), disk.Rel(p.plan.Workshop, kept)
	return err
}

// planPiece spells the incumbent's new piece block.
// A piece that a search made is first copied out of runs, which may be deleted.
func (p *promoting) planPiece(deployed string) error {
	piece := *p.next.Spec.Piece
	if was := p.old.Spec.Piece; was != nil && filepath.IsLocal(disk.Rel(p.plan.Runs, piece.File.Path)) {
		stem := strings.TrimSuffix(was.File.Path, filepath.Ext(was.File.Path))
		from, to := piece.File.Path, fmt.Sprintf("%s-%d-%d.md", stem, piece.QuestionSeed, piece.SamplingSeed)
		if err := p.copyNew(from, to); err != nil {
			return err
		}
		if err := p.copyNew(ceremony.TranscriptOf(from), ceremony.TranscriptOf(to)); err != nil {
			return err
		}
		piece.File.Path = to
	}
	block := fmt.Sprintf("piece: {\n\tfile: %q\n", p.fromSpec(piece.File.Path))
	if piece.Corpus.Path != "" {
		block += fmt.Sprintf("\tcorpus: %q\n", p.fromSpec(piece.Corpus.Path))
		block += fmt.Sprintf("\tquestion_seed: %d\n\tsampling_seed: %d\n", piece.QuestionSeed, piece.SamplingSeed)
		if piece.Model != p.next.Spec.Model {
			block += "\t// and its model, as it stands at " + piece.Model.Place + "\n"
		}
	}
	if deployed != "" {
		block += fmt.Sprintf("\tdeployed: %q\n", p.fromSpec(deployed))
	}
	p.edits += block + "}\n"
	return nil
}
