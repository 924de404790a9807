package plan

import (
	"path/filepath"
	"slices"
	"sync"

	"github.com/masterwork/masterwork/gates"
	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/git"
	"github.com/masterwork/masterwork/internal/mcp"
	"github.com/masterwork/masterwork/internal/proc"
	"github.com/masterwork/masterwork/internal/sandbox"
	"github.com/masterwork/masterwork/internal/scene"
	"github.com/masterwork/masterwork/internal/workshop"
	"github.com/masterwork/masterwork/specs"
)

// hasSandbox reports whether any arm or MCP server of a spec asks for one.
func hasSandbox(spec *specs.Spec) bool {
	inScene := func(s specs.Scene) bool { return serverHasSandbox(s.MCP) }
	return slices.ContainsFunc(spec.Arms, armHasSandbox) || slices.ContainsFunc(spec.Scenes, inScene)
}

func armHasSandbox(a specs.Arm) bool { return a.Sandbox != nil || serverHasSandbox(a.MCP) }

func serverHasSandbox(servers []specs.MCPServer) bool {
	return slices.ContainsFunc(servers, func(s specs.MCPServer) bool { return s.Sandbox != nil })
}

// confineScenes gives a sandbox to every check in a workdir, and to every server that a scene starts.
// One arm's or one server's is enough, as all arms must be served and scored alike.
func confineScenes(p *Plan, sandboxed bool) {
	p.Sandboxed = sandboxed
	fromChecks := sync.OnceValue(func() sandbox.Hidden { return withOtherTrees(p, hiddenFromAll(p)) })
	var usual *specs.Sandbox
	if sandboxed {
		usual = &specs.Sandbox{}
	}
	for _, s := range p.Scenes {
		for _, server := range s.Needs().Servers {
			server.Confine(usual, func() sandbox.Hidden { return hiddenFromServer(p, server) })
		}
		allAreConfined := slices.ContainsFunc(s.Needs().Servers, (*mcp.Server).Sandboxed)
		var arms []string
		for _, a := range p.Spec.Arms {
			if allAreConfined || armHasSandbox(a) {
				arms = append(arms, a.Name)
			}
		}
		scene.Confine(s, fromChecks, sandboxed, arms)
	}
}

// hiddenFromAll is what neither an arm nor a check may see: the answers, the rules and the records.
func hiddenFromAll(p *Plan) sandbox.Hidden {
	h := sandbox.Hidden{
		Secret:    recordsOf(p),
		Private:   []string{p.Workshop},
		Revisions: filepath.Join(p.Runs, workshop.Revisions),
	}
	for _, spec := range append([]*specs.Spec{p.Spec}, p.earlier...) {
		h.Secret = append(h.Secret, answersOf(spec)...)
	}
	if gate, _ := p.Gate(); gate != nil { // a command that needs the gate says why it cannot be read
		h.Secret = append(h.Secret, gate.Pilot.Path)
	}
	for _, s := range p.Scenes {
		h.Secret = append(h.Secret, scene.Imports(s)...)
		for _, c := range s.Cases {
			for _, image := range c.Images {
				// One cover for a folder is quicker than one for each image.
				h.Secret = append(h.Secret, image.Path)
				h.Private = append(h.Private, filepath.Dir(image.Path))
			}
		}
	}
	h.Secret = slices.DeleteFunc(h.Secret, isNoPath)
	h.Private = slices.DeleteFunc(h.Private, isNoPath)
	return h
}

// recordsOf lists the folders that masterwork and git write to.
func recordsOf(p *Plan) []string {
	paths := []string{p.Runs, p.Ledger}
	for _, name := range []string{workshop.Runs, workshop.Ledger, workshop.Served, ".git"} {
		paths = append(paths, filepath.Join(p.Workshop, name))
	}
	return paths
}

// unseenByArms lists the files that change while a sandboxed arm stays the same, and so must not be in its hash.
// It uses neither the scenes nor the gate, since an arm is also loaded without them.
func unseenByArms(p *Plan) []string {
	paths := recordsOf(p)
	for _, source := range p.Spec.Sources {
		paths = append(paths, source, gates.LockPath(source), workshop.PilotBeside(source))
	}
	h := sandbox.Hidden{Secret: slices.Clone(paths)}
	for _, c := range p.copies {
		h.Secret = append(h.Secret, mirrored(paths, c.Root, c.Dir, p.Runs)...)
	}
	return h.SecretPaths()
}

// withOtherTrees hides the repository wherever git keeps it, and the same files in its other work trees.
func withOtherTrees(p *Plan, h sandbox.Hidden) sandbox.Hidden {
	stores, trees := git.Elsewhere(p.Workshop)
	here := slices.Clone(h.Secret)
	for _, tree := range trees {
		h.Secret = append(h.Secret, mirrored(here, p.Workshop, tree, p.Runs)...)
	}
	h.Secret = append(h.Secret, stores...)
	h.Private = append(h.Private, trees...)
	return h
}

// isNoPath is true of a field that is not set, and of a standard world's name.
func isNoPath(path string) bool { return !filepath.IsAbs(path) }

// answersOf lists the files of a spec that hold its cases, its rules or earlier results.
func answersOf(spec *specs.Spec) []string {
	paths := append([]string{spec.Path}, spec.Sources...)
	if spec.Gate.Path != "" {
		paths = append(paths, spec.Gate.Path, gates.LockPath(spec.Gate.Path), workshop.PilotBeside(spec.Gate.Path))
	}
	for _, a := range spec.Arms {
		paths = append(paths, a.Recorded.Path)
	}
	for _, s := range spec.Scenes {
		paths = append(paths, s.World.Path)
		if s.Cases != nil {
			paths = append(paths, s.Cases.File.Path)
		}
		for _, axis := range s.Axes {
			if axis.Rubric != nil && axis.Rubric.Exam != nil {
				paths = append(paths, axis.Rubric.Exam.File.Path)
			}
		}
	}
	return paths
}

// hiddenFromArms adds the own files of the scenes' checks, setups and servers.
func hiddenFromArms(p *Plan) sandbox.Hidden {
	return hiddenWithPrograms(p, func(s specs.Scene, root string) []string {
		paths := checksOf(s, root)
		for _, server := range s.MCP {
			paths = append(paths, ownFiles(s, root, server.Command, server.Files)...)
		}
		return paths
	})
}

// hiddenFromServer adds the own files of the scenes' checks and setups, since an arm can see all that a server can.
// It spares a file that the server names too, such as a module that both import.
func hiddenFromServer(p *Plan, server *mcp.Server) sandbox.Hidden {
	named := slices.Concat(proc.FilesAmong(server.Dir, server.Command), server.Files)
	return hiddenWithPrograms(p, func(s specs.Scene, root string) []string {
		return slices.DeleteFunc(checksOf(s, root), func(path string) bool { return slices.Contains(named, path) })
	})
}

// hiddenWithPrograms adds the files of some of each scene's programs, and hides the same in the copies of the refs.
func hiddenWithPrograms(p *Plan, programsOf func(s specs.Scene, root string) []string) sandbox.Hidden {
	h := hiddenFromAll(p)
	for _, spec := range append([]*specs.Spec{p.Spec}, p.earlier...) {
		for _, s := range spec.Scenes {
			h.Secret = append(h.Secret, programsOf(s, p.Workshop)...)
			h.Private = append(h.Private, privateTo(s, p.Workshop)...)
		}
	}
	h = withOtherTrees(p, h)
	h.Copies = map[string]string{}
	for _, c := range p.copies {
		h.Secret = append(h.Secret, mirrored(h.Secret, c.Root, c.Dir, p.Runs)...)
		h.Private = append(h.Private, mirrored(h.Private, c.Root, c.Dir, p.Runs)...)
		h.Private = append(h.Private, c.Dir)
		h.Copies[c.Dir] = c.Root
	}
	return h
}

// privateTo lists what an arm sees of a scene only if it names that too:
// the workdir with its history, and what the checks read of the workshop.
func privateTo(s specs.Scene, root string) (paths []string) {
	if s.Workdir.Path == "" {
		return nil
	}
	for _, axis := range s.Axes {
		if axis.Sandbox != nil {
			paths = append(paths, axis.Sandbox.Read...)
		}
	}
	paths = slices.DeleteFunc(paths, func(path string) bool {
		return !isInside(root, path) || sandbox.Installed(path, root)
	})
	stores, trees := git.Elsewhere(s.Workdir.Path)
	return slices.Concat(paths, stores, trees, []string{s.Workdir.Path})
}

// checksOf lists the files of a scene's checks and setup.
func checksOf(s specs.Scene, root string) []string {
	paths := ownFiles(s, root, s.Setup, nil)
	for _, axis := range s.Axes {
		paths = append(paths, ownFiles(s, root, axis.Command, append([]string{axis.File.Path}, axis.Files...))...)
	}
	return paths
}

// ownFiles lists those of one of a scene's programs. It leaves out what is installed, which arms may share,
// and what lies in the workdir, of which each cell has a copy.
func ownFiles(s specs.Scene, root string, argv, files []string) (paths []string) {
	for _, path := range slices.Concat(proc.FilesAmong(s.Dir, argv), files) {
		if isNoPath(path) || sandbox.Installed(path, root) || isInside(s.Workdir.Path, path) {
			continue
		}
		paths = append(paths, path)
		if compiled := filepath.Join(filepath.Dir(path), "__pycache__"); filepath.Ext(path) == ".py" {
			paths = append(paths, compiled)
		}
	}
	return paths
}

// mirrored returns where the paths of a work tree lie in its copy. Those among the runs are in some copy already.
func mirrored(paths []string, root, copied, runs string) (inCopy []string) {
	for _, path := range paths {
		if isInside(root, path) && (path == runs || !isInside(runs, path)) {
			inCopy = append(inCopy, filepath.Join(copied, disk.Rel(root, path)))
		}
	}
	return inCopy
}
