package ablate

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/masterwork/masterwork/gates"
	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/fault"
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
	// countsTokens is unset for an arm that does not say what it took.
	countsTokens bool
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
			File: p.subject.pathFor(filepath.Dir(p.subject.path), name),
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

// check reads the written spec back, and refuses one that would test another incumbent or other scenes.
func (p proposal) check(ctx context.Context, w *Written, opt Options) error {
	written, err := specs.Load(w.Spec)
	if err != nil {
		return err
	}
	read, err := loadHalf(ctx, *written, asideHalf, opt)
	if err != nil {
		return err
	}
	if read.Arms[0].Hash == p.aside.Arms[0].Hash && read.Standard().ScenesHash() == p.aside.Standard().ScenesHash() {
		return nil
	}
	return fault.At(text.Path(w.Spec), "was written, but its incumbent or its scenes are not those that were measured").
		Hint("if a written file lies in a workdir or among the arm's files, move it out and mend its path; "+
			"or else compare the spec with %s", text.Path(p.spec.Path))
}
