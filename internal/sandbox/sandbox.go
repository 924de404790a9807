// Package sandbox runs a program under bubblewrap, where it sees the system and its own files, and no network.
//
// Start with [New]. A sandbox begins empty, and each path that it shows keeps the name that it has outside.
// What is [Hidden] is covered wherever a shown folder holds it. Nothing here ever runs a program unconfined.
package sandbox

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/masterwork/masterwork/internal/proc"
)

// Home is the home folder inside. It is empty for each call.
const Home = "/home/sandbox"

// Hidden is what a sandbox must not show, beside the home folder and the temporary one.
type Hidden struct {
	// Secret are files and folders that are never shown, such as the cases. They need not exist yet.
	Secret []string
	// Private are folders of which only what is named is shown, such as the workshop. One may lie in a secret folder.
	Private []string
	// Copies lead from the copy that a ref has made to the work tree of which it is a revision.
	Copies map[string]string
	// Revisions, unless it is empty, is a folder among the secret ones that holds only arms' own files.
	// It is never shown, but a file of it may be laid.
	Revisions string
}

func (h Hidden) isRevision(path string) bool {
	return h.Revisions != "" && holds(follow(h.Revisions).end, follow(path).end)
}

// SecretPaths are the secret files and folders, with their links followed.
func (h Hidden) SecretPaths() (paths []string) {
	for _, path := range h.Secret {
		paths = append(paths, follow(path).end)
	}
	return paths
}

// A Policy says what one program gets.
type Policy struct {
	Program *proc.Program
	// Read are the files and folders that it may read, beside those of the program.
	Read []string
	// Laid are files of which it gets a copy, by the name that each takes in the program's own folder.
	// A name that begins with ~/ is in [Home]. The others are left out of a call in a workdir.
	Laid map[string]string
	// PassEnv names the variables that it inherits.
	PassEnv []string
	Network bool
	Hidden  Hidden
}

// A Box makes a fresh sandbox for each call of one program. It is safe for concurrent use.
type Box struct {
	policy Policy
	view   func() (*view, error)
}

// New reads nothing, so a spec with a sandbox loads on any machine.
func New(policy Policy) *Box {
	return &Box{policy: policy, view: sync.OnceValues(func() (*view, error) { return newView(policy) })}
}

// Ready says why this machine cannot make the sandbox, or why the policy cannot be kept.
func (b *Box) Ready() error {
	if err := Usable(); err != nil {
		return err
	}
	_, err := b.view()
	return err
}

// A Call is one run in a sandbox. Its Dir is the program's own folder, or else a workdir, which it may change.
type Call struct {
	proc.Call
	// Own are more files that belong to this call alone, such as its images.
	Own []string
	// Folders also belong to this call alone, and are shown under other names, as with [Policy.Laid].
	// Each takes the place of all that had its name. In a workdir, every name begins with ~/.
	Folders map[string]string
	// Copy, unless it is empty, is a folder that the program finds in place of its workdir.
	Copy string
	// Listener gets the connections to its address. It may be nil.
	Listener *Listener
}

// A Failure means that the sandbox could not be made, so that the program never ran.
// It comes inside a [proc.StartError].
type Failure struct{ Said string }

func (f Failure) Error() string { return "the sandbox could not be made: " + f.Said }

// usual reports whether every sandbox inherits a variable. These choose a program or a language, and hold no secret.
func usual(name string) bool {
	names := []string{"PATH", "LANG", "LANGUAGE", "TZ", "PYENV_VERSION"}
	return slices.Contains(names, name) || strings.HasPrefix(name, "LC_")
}

// environment is all the variables of a call, as NAME=value.
func (b *Box) environment(v *view, call Call) (entries []string) {
	env := proc.Env{"HOME": Home, "USER": "sandbox", "PWD": call.Dir}
	maps.Copy(env, v.env)
	for _, entry := range os.Environ() {
		name, value, _ := strings.Cut(entry, "=")
		withheld := call.Withheld != nil && call.Withheld(name, value)
		if !withheld && (usual(name) || slices.Contains(b.policy.PassEnv, name)) {
			env[name] = value
		}
	}
	maps.Copy(env, call.Env)
	for _, name := range slices.Sorted(maps.Keys(env)) {
		entries = append(entries, fmt.Sprintf("%s=%s", name, env[name]))
	}
	return entries
}
