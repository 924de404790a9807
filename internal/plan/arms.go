package plan

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/masterwork/masterwork/internal/arm"
	"github.com/masterwork/masterwork/internal/ceremony"
	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/sandbox"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/internal/workshop"
	"github.com/masterwork/masterwork/seal"
	"github.com/masterwork/masterwork/specs"
)

// Candidates are the arms on trial.
func (p *Plan) Candidates() []*arm.Arm { return p.Arms[1:] }

// CandidateHashes are their identities.
func (p *Plan) CandidateHashes() []string {
	hashes := []string{}
	for _, a := range p.Candidates() {
		hashes = append(hashes, a.Hash)
	}
	return hashes
}

// Recorded returns the first arm whose results come from elsewhere, or nil.
func (p *Plan) Recorded() *arm.Arm {
	for _, a := range p.Arms {
		if a.Traits().Recorded {
			return a
		}
	}
	return nil
}

// loadArms returns what the kinds have to say of their files. expected is nil without the scenes.
func (l loader) loadArms(expected *arm.Expected) (notes []string, err error) {
	if err := l.resolveRefs(expected != nil); err != nil {
		return nil, err
	}
	if err := vetCheckers(l.Spec); err != nil {
		return nil, err
	}
	given := arm.Given{
		Expected: expected,
		Lenient:  l.lenient,
		Unseen:   func() []string { return unseenByArms(l.Plan) },
		Note:     func(note string) { notes = append(notes, note) },
	}
	given.ScenesConfine = scenesConfine(l.Spec)
	for _, spec := range l.Spec.Arms {
		othersSkills := skillsHiddenFrom(spec, l.Spec.Arms)
		given.Hidden = func() sandbox.Hidden {
			hidden := hiddenFromArms(l.Plan)
			hidden.Secret = append(hidden.Secret, othersSkills...)
			return hidden
		}
		given.Earlier = l.Arms
		given.Commit = l.Commits[spec.Name]
		given.Piece, err = l.loadPiece(spec)
		if err != nil {
			return nil, err
		}
		a, err := arm.Load(spec, given)
		if err != nil {
			return nil, err
		}
		for _, folder := range hiddenAmongFiles(spec, l.Spec) {
			a.HiddenSkills = append(a.HiddenSkills, disk.Rel(linkedTo(l.Workshop), folder))
		}
		if seal.HasHeader(a.System) {
			l.note("arm %s: its system file is a piece, and is sent with its header; did you mean piece: file?", a.Name)
		}
		isTwin := func(b *arm.Arm) bool {
			// Results that are not made yet have no hash to tell them apart.
			sameResults := b.Spec.Recorded.Path == a.Spec.Recorded.Path
			return b.Hash == a.Hash && b.Pinned() == a.Pinned() && sameResults
		}
		if twin := slices.IndexFunc(l.Arms, isTwin); twin >= 0 {
			l.note("the arms %s and %s are the same in all but name", l.Arms[twin].Name, a.Name)
		}
		l.Arms = append(l.Arms, a)
	}
	if !slices.ContainsFunc(l.Arms, isReal) {
		l.keepRehearsalApart()
	}
	return notes, errors.Join(l.keepIdentitiesOut(), keepSkillsOutOfWorkdirs(l.Spec))
}

func (l loader) note(format string, args ...any) {
	l.Notes = append(l.Notes, fmt.Sprintf(format, args...))
}

func (l loader) loadPiece(spec specs.Arm) (*ceremony.Piece, error) {
	if spec.Piece == nil {
		return nil, nil
	}
	piece, err := ceremony.Load(*spec.Piece)
	if err != nil {
		return nil, err
	}
	if piece.Corpus != nil && len(piece.Corpus.Unmeasured) > 0 {
		skipped := text.List(piece.Corpus.Unmeasured, 10)
		l.note("arm %s: skipped as unmeasured, with their questions: %s", spec.Name, skipped)
	}
	return piece, nil
}

// isReal reports whether anything but the stand-in model plays the arm, or writes its piece.
func isReal(a *arm.Arm) bool {
	realPiece := a.Piece != nil && a.Piece.Model != nil && !a.Piece.Model.Simulated()
	return realPiece || !a.Traits().Simulated
}

// keepRehearsalApart puts a rehearsal's ledger and new pieces under Runs, where they cannot pass for real ones.
func (l loader) keepRehearsalApart() {
	l.Ledger = filepath.Join(l.Runs, workshop.Ledger)
	for _, a := range l.Arms {
		if piece := a.Piece; piece != nil && piece.Due() {
			piece.Path = filepath.Join(l.Runs, "pieces", piece.Hash()[:12], filepath.Base(piece.Path))
		}
	}
}

// keepIdentitiesOut refuses a corpus that holds another arm's identity text.
func (l loader) keepIdentitiesOut() error {
	for _, a := range l.Arms {
		identity := a.System
		if a.Piece != nil {
			identity = a.Piece.Bare()
		}
		for _, holder := range l.Arms {
			// A model may well quote a tale, so a piece is not looked for in its own corpus.
			if holder == a || holder.Piece == nil || !holder.Piece.Due() {
				continue
			}
			if err := holder.Piece.Exclude(identity, a.Name); err != nil {
				return err
			}
		}
	}
	return nil
}
