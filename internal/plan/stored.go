package plan

import (
	"path/filepath"
	"slices"

	"github.com/masterwork/masterwork/gates"
	"github.com/masterwork/masterwork/internal/arm"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/workshop"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/specs"
)

// LoadStored is the present scenes of the spec at path, with the arms, seeds and
// exceptions of a stored run. Its arms cannot play, and their files may be gone.
// Scenes that the run's own release read otherwise are read as it did, and [Plan.Misread] says so.
func LoadStored(path string, header *results.Header, record *results.Record) (*Plan, error) {
	l, err := storedLoader(path, header, record)
	if err != nil {
		return nil, err
	}
	return loadAsPlayed(l, header, record)
}

// LoadToShow is [LoadStored] with the scenes of [scene.LoadToShow]. Its plan must decide nothing.
func LoadToShow(path string, header *results.Header, record *results.Record) (*Plan, error) {
	l, err := storedLoader(path, header, record)
	if err != nil {
		return nil, err
	}
	l.toShow = true
	return loadAsPlayed(l, header, record)
}

func loadAsPlayed(l loader, header *results.Header, record *results.Record) (*Plan, error) {
	wasPlayed := func(p *Plan) bool { return p != nil && p.Standard().ScenesHash() == record.Hashes["scenes"] }
	if played := l.withStoredImages(); wasPlayed(played) {
		return loader{Plan: played}.finishStored(header, record)
	}
	refusal := l.loadScenes()
	if refusal == nil && record.Running {
		setAsideAddedSince(l.Plan, record)
	}
	if refusal == nil && wasPlayed(l.Plan) {
		return l.finishStored(header, record)
	}
	if former := l.AsFirstRead(); wasPlayed(former) {
		former.Misread = misreadNote(l.Plan, former, refusal)
		return loader{Plan: former}.finishStored(header, record)
	}
	if refusal != nil {
		return nil, refusal
	}
	return l.finishStored(header, record)
}

// setAsideAddedSince lets a run be read whose cases have been added to. Without its lock, they count as changed.
func setAsideAddedSince(p *Plan, record *results.Record) {
	for _, gate := range []string{filepath.Join(p.Workshop, filepath.FromSlash(record.Gate)), p.Spec.Gate.Path} {
		if lock, err := gates.ReadLock(gates.LockPath(gate)); err == nil && lock.ID == record.Hashes["lock"] {
			SetAsideAdded(p, lock)
			return
		}
	}
}

// withStoredImages is the plan with the images that the run stored, whatever has become of their files.
// It is nil if the run had none, or if its scenes do not load.
func (l loader) withStoredImages() *Plan {
	if len(l.storedImages) == 0 {
		return nil
	}
	l.Plan = new(*l.Plan)
	l.trustsStoredImages = true
	if err := l.loadScenes(); err != nil {
		return nil
	}
	return l.Plan
}

// LoadToRescore is [LoadStored], but always reads the scenes as a new run would.
func LoadToRescore(path string, header *results.Header, record *results.Record) (*Plan, error) {
	l, err := storedLoader(path, header, record)
	if err == nil {
		err = l.loadScenes()
	}
	if err != nil {
		return nil, err
	}
	// A stored play has all that a server axis needs, so one that the run did not count can be added.
	widened := *header
	widened.ServerAxes = slices.Concat(header.ServerAxes, serverAxesAsked(l.Plan, gatedAxes(l.Plan)))
	widened.Sandboxed = header.Sandboxed || hasSandbox(l.Spec)
	p, err := l.finishStored(&widened, record)
	if err != nil {
		return nil, err
	}
	return p, vetLoads(p)
}

// misreadNote says what can be done about a run whose scenes were misread. refusal is today's, if there is one.
func misreadNote(today, former *Plan, refusal error) string {
	const stands = "this run stands as it was played, but "
	if refusal != nil {
		return stands + "today's masterwork refuses its scenes: " + fault.FirstLine(refusal) +
			"\nmend that, then run masterwork rescore on it"
	}
	r := today.Reread(former)
	if r.Reasked > 0 {
		return stands + r.String() + "\nmasterwork rescore corrects only the expected values; " +
			"to ask those cases as they are written, run the spec again"
	}
	return stands + r.String() + "\nfor its scores as they are read today, run masterwork rescore on it"
}

// storedLoader starts the plan of a stored run.
func storedLoader(path string, header *results.Header, record *results.Record) (loader, error) {
	spec, err := specs.Load(path)
	if err != nil {
		return loader{}, err
	}
	if record.Purpose.Kind == specs.Development && spec.Improve != nil {
		spec = spec.Developing(spec.Arms[0])
	}
	if record.Purpose.Kind == specs.Ablation {
		spec.Half = 1
	}
	spec.Seeds = readSeeds(record.Seeds)
	spec.Exceptions = record.Exceptions
	spec.Purpose = record.Purpose
	spec.Budget = specs.Budget{}
	p := &Plan{Spec: spec, Workshop: workshop.Find(filepath.Dir(spec.Path))}
	for _, a := range header.Arms {
		p.Arms = append(p.Arms, arm.Stored(a))
	}
	return loader{Plan: p, storedImages: header.Images, storedTools: header.Tools}, nil
}

// finishStored adds what follows from the loaded scenes.
func (l loader) finishStored(header *results.Header, record *results.Record) (*Plan, error) {
	confineScenes(l.Plan, header.Sandboxed)
	for _, s := range l.Scenes {
		l.Notes = append(l.Notes, s.Notes...)
	}
	if len(l.Rubrics()) > 0 {
		l.Judge = &Judge{Hash: record.Hashes["judge"]}
	}
	if err := l.poolAxes(header.Kept); err != nil {
		return nil, err
	}
	countServerAxes(l.Plan, header.ServerAxes)
	countSkills(l.Plan, header.Skills)
	return l.Plan, nil
}
