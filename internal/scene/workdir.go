package scene

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"sync"

	"github.com/masterwork/masterwork/internal/arm"
	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/proc"
	"github.com/masterwork/masterwork/internal/sandbox"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/internal/workdir"
	"github.com/masterwork/masterwork/seal"
	"github.com/masterwork/masterwork/specs"
)

// A workdir is a question, and a fresh copy of a folder in which each cell is played.
var workdirScene = settingDefinition{
	matches: func(spec specs.Scene) bool { return spec.Workdir.Path != "" },
	load:    loadWorkdir,
}

type workdirSetting struct {
	question
	setup         *proc.Program // with the files of the workdir
	setupColumns  []string
	holdsTests    bool           // by the names of its files
	guarded       []string       // the paths in it that the checks have listed
	confinements  []*confinement // one for each command check
	sandboxedArms []string
	// contents hashes all that a copy holds, once it is asked for.
	contents func() (string, error)
	// beforeSetup is what the editable part of the folder holds, once it is asked for.
	beforeSetup func() workdir.Snapshot
}

var testName = regexp.MustCompile(`(?i)test|spec|check`)

func loadWorkdir(l loader) (Setting, error) {
	source, err := sourceOf(l.Scene.Scene)
	if err != nil {
		return nil, err
	}
	w := &workdirSetting{question: question{l.Scene}}
	w.contents = sync.OnceValues(func() (string, error) { return workdir.Hash(l.Workdir.Path) })
	w.beforeSetup = sync.OnceValue(func() workdir.Snapshot {
		held, _ := workdir.Look(l.Workdir.Path, l.Editable) // what it misses is taken for the setup's
		return held
	})
	w.setup, err = proc.NewProgram(l.Dir, l.Setup, []string{source})
	if err != nil {
		return nil, fault.Within(l.Workdir.Place, err)
	}
	for _, word := range l.Setup {
		w.setupColumns = append(w.setupColumns, parseTemplate(word).columns...)
	}
	l.use(l.Place+".setup", w.setupColumns...)

	parts := []string{w.setup.Hash, seal.Hash(l.Editable...)}
	for _, path := range w.setup.Paths() {
		if name := disk.Rel(source, path); filepath.IsLocal(name) {
			parts = append(parts, name)
			w.holdsTests = w.holdsTests || testName.MatchString(name)
		}
	}
	l.Hashes.Setting["workdir"] = seal.Hash(parts...)

	for _, name := range l.Editable {
		if l.Setup == nil && !disk.Exists(filepath.Join(source, name)) {
			const missing = "scene %s: the editable path %s is not in the workdir; it is named as seen from inside it"
			l.note(missing, l.Name, name)
		}
	}
	return w, nil
}

// sourceOf returns the folder that each cell starts from, with links followed.
func sourceOf(spec specs.Scene) (string, error) {
	named := spec.Workdir
	source, err := filepath.EvalSymlinks(named.Path)
	if info, _ := os.Stat(source); err != nil || info == nil || !info.IsDir() {
		return "", fault.At(named.Place, "%s is not a folder", text.Path(named.Path)).
			Hint("name the folder that each cell starts from, relative to this file")
	}
	if filepath.IsLocal(disk.Rel(source, spec.Dir)) {
		return "", fault.At(named.Place, "contains the scene itself, so an arm would get its answers and checks").
			Hint("put the files to work on in a folder of their own")
	}
	return source, nil
}

func (w *workdirSetting) Needs() Needs { return Needs{Workdir: w.scene.Workdir.Path} }

func (w *workdirSetting) Suits(a *arm.Arm) error {
	if a.Traits().Recorded {
		return fault.At(w.scene.Workdir.Place, "the arm %s is recorded, so it does no work there", a.Name).
			Hint("remove workdir")
	}
	return w.question.Suits(a)
}

func (w *workdirSetting) shapedBy(column string) bool {
	return w.question.shapedBy(column) || slices.Contains(w.setupColumns, column)
}

// inputHash takes in the setup's columns, since one question about two states of the workdir is two inputs.
func (w *workdirSetting) inputHash(c *Case) (seal.Digest, error) {
	return w.hashWith(c, w.setupColumns), nil
}

// reach has more than the lock's hash, which leaves out modes, empty folders and git's history.
func (w *workdirSetting) reach(c *Case) ([]string, error) {
	contents, err := w.contents()
	parts := []string{"workdir", w.scene.Hashes.Setting["workdir"], contents}
	if err != nil || w.scene.Setup == nil {
		return parts, err
	}
	row, err := wholeRow(c)
	return append(parts, row), err
}

// checker hashes the check's files inside the workdir with that, and has them put back before it runs.
func (w *workdirSetting) checker(l loader, axis specs.Axis) (checker, error) {
	inside, outside, err := w.divide(axis.Files)
	if err != nil {
		return checker{}, err
	}
	program, err := proc.NewProgram(l.Dir, axis.Command, outside)
	if err != nil {
		return checker{}, err
	}
	inWorkdir := func(name string) bool { return disk.Exists(filepath.Join(l.Workdir.Path, name)) }
	for i, word := range program.Argv {
		path := filepath.Join(l.Dir, word)
		name := disk.Rel(l.Workdir.Path, path)
		switch {
		case filepath.IsLocal(name) && name != "." && disk.Exists(path):
			program.Anywhere[i] = "./" + name // the copy's, which sees the arm's work
			inside = append(inside, name)
		case program.Anywhere[i] != word && filepath.IsLocal(word) && inWorkdir(word):
			const shadowed = "scene %s, axis %s: it uses the %s beside the scene, and not the one in the workdir"
			l.note(shadowed, l.Name, axis.Name, word)
		}
	}
	listsTests := len(inside) > 0 && l.Setup != nil || slices.ContainsFunc(inside, inWorkdir)
	mayRunTests := w.holdsTests || len(program.Paths()) == 0
	if mayRunTests && !listsTests && l.Editable == nil {
		l.note("scene %s, axis %s: the arm can edit any tests that it runs in the workdir; "+
			"say what it may change with the scene's editable, or list the tests in the axis's files",
			l.Name, axis.Name)
	}
	w.guarded = append(w.guarded, inside...)

	c := checker{program: program, hash: seal.Hash(program.Hash, seal.Hash(inside...)), seesWork: true}
	if axis.Sandbox != nil {
		c.hash = seal.Hash(append(sandbox.Identity(axis.Sandbox), c.hash)...)
	}
	c.confinement = &confinement{program: program, axis: axis}
	w.confinements = append(w.confinements, c.confinement)
	// The setup or the arm may be yet to make what is run, unless that is found on the PATH.
	if name := axis.Command[0]; filepath.Base(name) == name {
		c.needed = []string{name}
	}
	return c, nil
}

// divide returns the files that lie in the workdir, as seen from inside it, and the others.
func (w *workdirSetting) divide(files []string) (inside, outside []string, err error) {
	for _, path := range files {
		name := disk.Rel(w.scene.Workdir.Path, path)
		switch {
		case name == ".":
			return nil, nil, fault.New("its files include the whole workdir, so the arm's work would be undone").
				Hint("list only the tests, or give the scene editable")
		case filepath.IsLocal(name):
			inside = append(inside, name)
		default:
			outside = append(outside, path)
		}
	}
	return inside, outside, nil
}
