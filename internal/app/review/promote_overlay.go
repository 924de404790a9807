package review

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/specs"
)

// planOverlay gives the incumbent the candidate's overlay. A name that only one of them has changes the spec's line.
func (p *promoting) planOverlay() error {
	p.result.Overlay = map[string]specs.File{}
	var entries []string
	for _, name := range slices.Sorted(maps.Keys(p.next.Spec.Overlay)) {
		file, err := p.planOverlayFile(name)
		if err != nil {
			return err
		}
		p.result.Overlay[name] = file
		entries = append(entries, fmt.Sprintf("%q: %q", name, p.fromSpec(file.Path)))
	}
	if !maps.Equal(p.result.Overlay, p.old.Spec.Overlay) {
		p.edits += "overlay: {" + strings.Join(entries, ", ") + "}\n"
	}
	return nil
}

// planOverlayFile returns the file that the incumbent is to have under a name.
func (p *promoting) planOverlayFile(name string) (specs.File, error) {
	next := p.next.Spec.Overlay[name]
	old, has := p.old.Spec.Overlay[name]
	switch {
	case old.Path == next.Path:
		return old, nil
	case !has && p.next.Commit == "":
		return next, nil
	case !has:
		// The file lies in a copy of the candidate's ref, which does not last.
		to := filepath.Join(filepath.Dir(p.plan.Spec.Path), "overlay", strings.TrimPrefix(name, "~/"))
		p.record("overlay."+name, to, "")
		return specs.File{Path: to}, p.copyNew(next.Path, to)
	}
	data, mode, err := readWithMode(next.Path)
	if err != nil {
		return old, err
	}
	before, err := os.ReadFile(old.Path)
	if err != nil || bytes.Equal(before, data) {
		return old, err
	}
	kept, err := p.replaceFile(old.Path, data, modeFor(old.Path, mode&0o111 != 0))
	p.record("overlay."+name, old.Path, kept)
	return old, err
}
