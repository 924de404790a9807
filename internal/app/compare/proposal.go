package compare

import (
	"fmt"
	"slices"

	"github.com/masterwork/masterwork/internal/display"
	"github.com/masterwork/masterwork/verdict"
)

// A proposal is the real test that a comparison suggests, and prints as a spec and a gate.
type proposal struct {
	arms   []*Arm
	scenes []testScene
	// gated is the axis that the gate tests. sure is false if it is only the first of several.
	gated verdict.Axis
	sure  bool
}

// A testScene is what a real test would expect of each arm.
type testScene struct {
	name, file string
	ids        []string
	cases      []int // among the comparison's
	axes       []verdict.Axis
}

// propose takes the incumbent's cases, and not only the shared ones: a candidate
// must not choose its own test by leaving cases out.
func propose(c *comparison) proposal {
	cases := incumbentCases(c)
	p := proposal{arms: c.arms}
	p.gated, p.sure = gatedAxis(c, cases)
	cases = slices.DeleteFunc(cases, func(i int) bool { return !c.applies(p.gated.Name, i) })
	p.scenes = byScene(c, cases)
	for n, s := range p.scenes {
		p.scenes[n].axes = slices.DeleteFunc(gateable(c, s.cases), func(axis verdict.Axis) bool {
			return !c.arms[0].measures[sceneAxis{s.name, axis.Name}]
		})
	}
	return p
}

// incumbentCases are the places, among the comparison's cases, of those that the incumbent's file has.
func incumbentCases(c *comparison) (places []int) {
	for _, played := range c.arms[0].Cells {
		i, _ := slices.BinarySearchFunc(c.cases, caseOf(played.Key), caseKey.compare)
		places = append(places, i)
	}
	return slices.Compact(places)
}

func byScene(c *comparison, cases []int) (scenes []testScene) {
	for _, i := range cases {
		key := c.cases[i]
		if len(scenes) == 0 || scenes[len(scenes)-1].name != key.scene {
			scenes = append(scenes, testScene{name: key.scene, file: fmt.Sprintf("ids-%d.jsonl", len(scenes)+1)})
		}
		s := &scenes[len(scenes)-1]
		s.cases = append(s.cases, i)
		if key.id != "" {
			s.ids = append(s.ids, key.id)
		}
	}
	if len(scenes) == 1 {
		scenes[0].file = "ids.jsonl"
	}
	return scenes
}

// gateable are the scores that apply to each of these cases.
func gateable(c *comparison, cases []int) []verdict.Axis {
	return slices.DeleteFunc(slices.Clone(c.axes), func(axis verdict.Axis) bool {
		return incidental(axis) || !c.appliesToAll(axis.Name, cases)
	})
}

func gatedAxis(c *comparison, cases []int) (axis verdict.Axis, sure bool) {
	scores := gateable(c, cases)
	for _, name := range display.OutcomeNames {
		if outcome := findAxis(scores, name); outcome != nil {
			return *outcome, true
		}
	}
	if len(scores) == 0 {
		return c.axes[0], len(c.axes) == 1
	}
	return scores[0], len(scores) == 1
}
