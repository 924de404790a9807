package arm

import (
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/proc"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/internal/workdir"
	"github.com/masterwork/masterwork/specs"
)

// An overlay is the files that are laid over a cell's workdir or sandbox. The zero value has none.
type overlay struct {
	// sources has each file's path, by the name that it takes.
	sources map[string]string
	// watched has hashed the files, in the order of their names.
	watched *proc.Program
}

func inHome(name string) bool { return strings.HasPrefix(name, "~/") }

func needsOwnHome(place string) error {
	return fault.At(place, "is in the home folder, and without a sandbox that would be your real home folder").
		Hint("add sandbox: true, which gives each cell an empty home folder")
}

func loadOverlay(spec specs.Arm) (overlay, error) {
	if len(spec.Overlay) == 0 {
		return overlay{}, nil
	}
	o := overlay{sources: map[string]string{}}
	var paths []string
	for _, name := range slices.Sorted(maps.Keys(spec.Overlay)) {
		file := spec.Overlay[name]
		info, err := os.Stat(file.Path)
		switch {
		case err != nil:
			return o, fault.Within(file.Place, text.Absent(file.Path))
		case !info.Mode().IsRegular():
			return o, fault.At(file.Place, "%s is not a file", text.Path(file.Path)).
				Hint("give each file of a folder its own name in the overlay")
		case inHome(name) && spec.Sandbox == nil:
			return o, needsOwnHome(file.Place)
		}
		o.sources[name] = file.Path
		paths = append(paths, file.Path)
	}
	var err error
	o.watched, err = proc.NewProgram(spec.Dir, nil, paths)
	if err != nil {
		return o, fault.Within(spec.Place+".overlay", err)
	}
	return o, nil
}

// identity leaves out where the files come from, which the program cannot see.
func (o overlay) identity() []string {
	if o.watched == nil {
		return nil
	}
	return slices.Concat([]string{"overlay"}, slices.Sorted(maps.Keys(o.sources)), o.watched.Contents())
}

func (o overlay) unchanged() error {
	if o.watched == nil {
		return nil
	}
	return o.watched.Unchanged()
}

// NeedsWorkdirFor names the field whose files a command has no sandbox for: overlay or skills. It is empty if none.
func (a *Arm) NeedsWorkdirFor() string {
	switch {
	case len(a.Spec.Command) == 0 || a.Spec.Sandbox != nil:
		return ""
	case len(a.Spec.Overlay) > 0:
		return "overlay"
	case len(a.Skills) > 0:
		return "skills"
	}
	return ""
}

// lay puts the files in a workdir, but for those of the sandbox's home folder. lift is nil if there are none.
func (o overlay) lay(dir string) (lift func(), err error) {
	sources := maps.Clone(o.sources)
	maps.DeleteFunc(sources, func(name, _ string) bool { return inHome(name) })
	if len(sources) == 0 {
		return nil, nil
	}
	if err := o.unchanged(); err != nil {
		return nil, err
	}
	takeOff, err := workdir.Lay(dir, sources)
	if err != nil {
		cause := "the overlay could not be laid over the workdir: " + err.Error()
		return nil, &chat.Loss{Cause: cause, Way: "free some space in " + os.TempDir(), Fatal: true, Free: true}
	}
	// Only the arm can make this fail. What stays then counts as its own change, as if it had written that.
	return func() { _ = takeOff() }, nil
}
