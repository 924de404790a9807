package plan

import (
	"path/filepath"

	"github.com/masterwork/masterwork/internal/arm"
	"github.com/masterwork/masterwork/internal/workshop"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/specs"
)

// LoadStored is the present scenes of the spec at path, with the arms, seeds and
// exceptions of a stored run. Its arms cannot play, and their files may be gone.
func LoadStored(path string, header *results.Header, record *results.Record) (*Plan, error) {
	spec, err := specs.Load(path)
	if err != nil {
		return nil, err
	}
	if record.Purpose.Kind == specs.Development && spec.Improve != nil {
		spec = spec.Developing(spec.Arms[0])
	}
	spec.Seeds = readSeeds(record.Seeds)
	spec.Exceptions = record.Exceptions
	spec.Purpose = record.Purpose
	spec.Budget = specs.Budget{}
	p := &Plan{Spec: spec, Workshop: workshop.Find(filepath.Dir(spec.Path))}
	for _, a := range header.Arms {
		p.Arms = append(p.Arms, arm.Stored(a))
	}
	l := loader{Plan: p}
	if err := l.loadScenes(); err != nil {
		return nil, err
	}
	for _, s := range p.Scenes {
		p.Notes = append(p.Notes, s.Notes...)
	}
	if len(p.Rubrics()) > 0 {
		p.Judge = &Judge{Hash: record.Hashes["judge"]}
	}
	return p, l.poolAxes(header.Kept)
}
