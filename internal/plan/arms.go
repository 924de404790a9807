package plan

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/masterwork/masterwork/internal/arm"
	"github.com/masterwork/masterwork/internal/ceremony"
	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/seal"
	"github.com/masterwork/masterwork/specs"
)

func (p *Plan) loadArms(rehearsal, lenient bool) error {
	for _, spec := range p.Spec.Arms {
		piece, err := p.loadPiece(spec, rehearsal)
		if err != nil {
			return err
		}
		known := ""
		if piece != nil {
			known = piece.Hash()
		}
		source, read, err := loadSource(spec)
		if err != nil && (!lenient || disk.Exists(spec.Recorded.Path)) {
			return err
		}
		a, err := arm.Load(spec, known, read)
		if err != nil {
			return err
		}
		if source != nil {
			p.Sources[a] = source
		}
		if seal.HasHeader(a.System) {
			p.Notes = append(p.Notes, fmt.Sprintf("arm %s: its system file is a piece, and is sent with its header; did you mean piece: file?", a.Name))
		}
		if twin := slices.IndexFunc(p.Arms, func(b *arm.Arm) bool { return b.Hash == a.Hash }); twin >= 0 {
			p.Notes = append(p.Notes, fmt.Sprintf("the arms %s and %s are the same in all but name", p.Arms[twin].Name, a.Name))
		}
		if p.Arms = append(p.Arms, a); piece != nil {
			p.Pieces[a] = piece
		}
	}
	return p.keepIdentitiesOut()
}

func (p *Plan) loadPiece(spec specs.Arm, rehearsal bool) (*ceremony.Piece, error) {
	if spec.Piece == nil {
		return nil, nil
	}
	piece, err := ceremony.Load(*spec.Piece)
	if err != nil || piece.Corpus == nil {
		return piece, err
	}
	if rehearsal && piece.Due() {
		piece.Path = filepath.Join(p.Runs, "pieces", piece.Hash()[:12], filepath.Base(piece.Path))
	}
	if skipped := piece.Corpus.Unmeasured; len(skipped) > 0 {
		p.Notes = append(p.Notes, fmt.Sprintf("arm %s: skipped as unmeasured, with their questions: %s", spec.Name, text.List(skipped, 10)))
	}
	return piece, nil
}

func (p *Plan) keepIdentitiesOut() error {
	for _, a := range p.Arms {
		identity := a.System
		if own := p.Pieces[a]; own != nil {
			identity = own.Bare()
		}
		for holder, piece := range p.Pieces {
			// A model may well quote a tale, so a piece is not looked for in its own corpus.
			if holder != a && piece.Due() {
				if err := piece.Exclude(identity, a.Name); err != nil {
					return err
				}
			}
		}
	}
	return nil
}
