package plan

import (
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/masterwork/masterwork/internal/arm"
	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/provider"
	"github.com/masterwork/masterwork/internal/redact"
	"github.com/masterwork/masterwork/internal/scene"
	"github.com/masterwork/masterwork/internal/skill"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/specs"
	"github.com/masterwork/masterwork/verdict"
)

// allSkills are those of every arm. A name may come twice.
func allSkills(p *Plan) (skills []*skill.Skill) {
	for _, a := range p.Arms {
		skills = append(skills, a.Skills...)
	}
	return skills
}

// bearsOnSkills reports whether an arm has skills, or a rule names an axis that only they could give.
func bearsOnSkills(p *Plan) bool {
	if allSkills(p) != nil {
		return true
	}
	return indexOfAxis(p.Axes, cell.SkillsUsed) < 0 && slices.Contains(gatedAxes(p), cell.SkillsUsed)
}

// countSkills has the scenes measure loads of skills, if that is asked or one of them names the axis.
// A scene's own axis of that name takes the built-in one's place.
func countSkills(p *Plan, asked bool) {
	named, isNamed := namedSkillsUsed(p)
	if !asked && !isNamed {
		return
	}
	counted := indexOfAxis(p.Axes, cell.SkillsUsed) < 0
	for _, s := range p.Scenes {
		s.Skills = scene.Skills{Checked: true, Counted: counted}
	}
	if !counted {
		return
	}
	axis := verdict.Axis{Name: cell.SkillsUsed, Kind: cell.Counted, Better: "lower", Epsilon: 1}
	if named.RangeGiven {
		axis.Min, axis.Max, axis.Better, axis.Epsilon = named.Min, named.Max, named.Better, 0
	}
	p.Axes = slices.Insert(p.Axes, indexOfAxis(p.Axes, cell.Tokens), axis)
}

func namedSkillsUsed(p *Plan) (named specs.Axis, found bool) {
	for _, s := range p.Scenes {
		if n := slices.IndexFunc(s.Axes, scene.NamesSkillsUsed); n >= 0 {
			return s.Axes[n], true
		}
	}
	return specs.Axis{}, false
}

// warnOfExpiry speaks before the run, and again beside its verdict.
// The plan of a stored run is not loaded this way, so no later date bears on it.
func warnOfExpiry(p *Plan) {
	for _, a := range p.Arms {
		expired := arm.ExpiredSkills(a, time.Now())
		p.Notes = append(p.Notes, expired...)
		p.Warnings = append(p.Warnings, expired...)
	}
}

// cannotOnLoads is [Cannot] for an axis that needs an arm's loads of skills. It is empty for any other.
func cannotOnLoads(a *arm.Arm, s *scene.Scene, axis string) string {
	way := arm.WayToShowLoads(a)
	if way != "" && (s.Skills.Counted && axis == cell.SkillsUsed || scene.ChecksLoads(s, axis)) {
		return way
	}
	return ""
}

// vetSkillTool refuses a tool whose name an arm with skills needs for its loads.
func vetSkillTool(a *arm.Arm, s *scene.Scene, tools []chat.Tool) error {
	if a.Skills == nil || !slices.Contains(chat.ToolNames(tools), cell.LoadSkill) {
		return nil
	}
	const clash = "offers a tool named %s, and the arm %s needs that name for its skills"
	return fault.At(s.Place, clash, cell.LoadSkill, a.Name).
		Hint("rename the tool; or leave out an MCP server's tool, by listing the others in its tools: [...]")
}

// vetLoads refuses a check on loads that no arm of a plan could make.
func vetLoads(p *Plan) error {
	for _, s := range p.Scenes {
		if err := scene.VetLoads(s, allSkills(p)); err != nil {
			return err
		}
	}
	return nil
}

// keepTestOutOfSkills refuses a skill that holds a key, or what a sandbox would hide. Its arm gets all of it.
func keepTestOutOfSkills(p *Plan) error {
	if allSkills(p) == nil {
		return nil
	}
	secrets, keys := hiddenFromArms(p).Secret, p.Keys()
	for _, a := range p.Arms {
		for _, s := range a.Skills {
			if held := secretIn(s, secrets); held != "" {
				const holds = "its skill %s contains %s, which belongs to the test or its records"
				return fault.At(a.Spec.Place, holds, s.Name, text.Path(held)).
					Hint("the arm can read everything in a skill, so move that file out of %s, "+
						"and leave no link to it there",
						text.Path(s.Dir))
			}
			if file := fileWithKey(s, keys); file != "" {
				place := text.Path(filepath.Join(s.Dir, file))
				return fault.At(place, "contains a key, which the arm %s could load", a.Name).
					Hint("take the key out of the skill's folder")
			}
		}
	}
	return nil
}

// envFiles are where people keep keys, also those that no spec names.
var envFiles = []string{".env", ".env.local", ".envrc"}

// fileWithKey names one of a skill's files that holds a key. Once loaded, it would stand in the journal.
func fileWithKey(s *skill.Skill, keys provider.Keys) string {
	for _, f := range s.All() {
		content, _ := f.Text()
		// Elsewhere, what only looks like a key is most often an example.
		setsAnyKey := slices.Contains(envFiles, filepath.Base(f.Name)) && redact.Secret(content)
		if setsAnyKey || keys.FromReply(content) != content {
			return f.Name
		}
	}
	return ""
}

// secretIn returns a secret that lies in a skill's folder, or that one of its files is a link to or into.
func secretIn(s *skill.Skill, secrets []string) string {
	dir := linkedTo(s.Dir)
	var linked []string
	var files []os.FileInfo
	for _, name := range append(s.FileNames(), skill.MainFile) {
		path := linkedTo(filepath.Join(dir, filepath.FromSlash(name)))
		if !isInside(dir, path) {
			linked = append(linked, path)
		}
		if info, err := os.Stat(path); err == nil {
			files = append(files, info)
		}
	}
	for _, secret := range secrets {
		target := linkedTo(secret)
		info, err := os.Stat(target)
		isSame := func(file os.FileInfo) bool { return err == nil && os.SameFile(file, info) }
		// The copy of a ref lies among the runs, and its links may lead to the rest of that copy.
		leadsInto := func(path string) bool { return isInside(target, path) && !isInside(target, dir) }
		if isInside(dir, target) || slices.ContainsFunc(files, isSame) || slices.ContainsFunc(linked, leadsInto) {
			return secret
		}
	}
	return ""
}

// linkedTo follows all the links in a path, which need not exist.
func linkedTo(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	return disk.Abs(path)
}
