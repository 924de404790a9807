package ablate

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/masterwork/masterwork/gates"
	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/plan"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/specs"
)

// Written are the paths of the shorter file, and of the spec and the gate that test it.
type Written struct {
	File string `json:"file"`
	Spec string `json:"spec"`
	Gate string `json:"gate"`
}

// A proposal is a shorter text with its test.
type proposal struct {
	spec    *specs.Spec
	subject *subject
	aside   half
	shorter string
	folder  string // of the shorter file
	// countsTokens is unset for an arm that does not say what it took.
	countsTokens bool
}

// folderFor is the subject's own, unless a new file there would change what is measured. Then it is the spec's.
func folderFor(s *subject, played, aside half) string {
	var measured []string
	for _, scene := range slices.Concat(played.Scenes, aside.Scenes) {
		measured = append(measured, scene.Needs().Workdir)
	}
	incumbent := played.Arms[0]
	for _, skill := range incumbent.Skills {
		measured = append(measured, skill.Dir)
	}
	if program := incumbent.Needs().Program; program != nil {
		measured = append(measured, program.Named()...)
	}
	own := filepath.Dir(s.path)
	holdsOwn := func(dir string) bool { return plan.LiesIn(dir, own) }
	if slices.ContainsFunc(measured, holdsOwn) {
		return filepath.Dir(played.Spec.Path)
	}
	return own
}

// write takes the first name under which it would replace nothing, since a gate from before may be frozen.
func (p proposal) write() (*Written, error) {
	dir := filepath.Dir(p.spec.Path)
	gate := gateText(p.aside.quality, p.countsTokens)
	for n := 1; ; n++ {
		name := p.subject.stem() + ".short"
		if n > 1 {
			name += fmt.Sprint("-", n)
		}
		w := &Written{
			File: p.subject.pathFor(p.folder, name),
			Spec: filepath.Join(dir, name+".cue"),
			Gate: filepath.Join(dir, name+".gate.cue"),
		}
		spec, err := specText(p.spec, p.subject, w)
		if err != nil {
			return nil, err
		}
		isTaken := disk.Exists(w.File) && !p.subject.isAt(w.File, p.shorter) ||
			disk.Exists(w.Spec) && !holds(w.Spec, spec) ||
			(disk.Exists(w.Gate) || disk.Exists(gates.LockPath(w.Gate))) && !holds(w.Gate, gate)
		if isTaken {
			continue
		}
		return w, errors.Join(
			p.subject.write(w.File, p.shorter), disk.Write(w.Gate, []byte(gate)), disk.Write(w.Spec, []byte(spec)))
	}
}

// check reads the written spec back, and says so if it has another incumbent or other scenes.
func (p proposal) check(ctx context.Context, w *Written, opt Options) (warnings []string, err error) {
	written, err := specs.Load(w.Spec)
	if err != nil {
		return nil, err
	}
	read, err := loadHalf(ctx, *written, asideHalf, opt)
	if err != nil {
		return nil, err
	}
	if read.Arms[0].Hash == p.aside.Arms[0].Hash && read.Standard().ScenesHash() == p.aside.Standard().ScenesHash() {
		return nil, nil
	}
	return []string{fmt.Sprintf("the incumbent or the scenes of %s are not those that were measured, "+
		"as when the arm's files hold the spec's folder. Compare it with %s before you freeze",
		text.Path(w.Spec), text.Path(p.spec.Path))}, nil
}
