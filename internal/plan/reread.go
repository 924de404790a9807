package plan

import (
	"fmt"
	"maps"
	"slices"

	"github.com/masterwork/masterwork/internal/scene"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/seal"
)

// AsFirstRead is the plan with its scenes as the first release read them. It is nil if they cannot be read so.
// It serves only to know that release's runs and locks again, and must not be played.
func (p *Plan) AsFirstRead() *Plan {
	former, spec := *p, *p.Spec
	former.Spec = &spec
	former.Scenes = nil
	spec.Scenes = nil
	for _, s := range p.Spec.Scenes {
		spec.Scenes = append(spec.Scenes, s.AsFirstRead())
	}
	if err := (loader{Plan: &former}).loadScenes(); err != nil {
		return nil
	}
	return &former
}

// A Rereading is how today's reading of the scenes differs from the first release's.
type Rereading struct {
	Scenes []string
	// Reasked counts today's cases that were asked otherwise, under another id, or not at all.
	// Example is the place of the first.
	Reasked int
	Example string
}

// Reread compares a plan with its [Plan.AsFirstRead].
func (p *Plan) Reread(former *Plan) (r Rereading) {
	for n, today := range p.Scenes {
		if maps.Equal(today.Hashes.Parts(), former.Scenes[n].Hashes.Parts()) {
			continue
		}
		r.Scenes = append(r.Scenes, "the scene "+today.Name)
		asked := map[seal.Digest]bool{}
		for _, c := range former.Scenes[n].Cases {
			asked[askedAs(c)] = true
		}
		reasked := slices.DeleteFunc(slices.Clone(today.Cases), func(c *scene.Case) bool { return asked[askedAs(c)] })
		if r.Reasked == 0 && len(reasked) > 0 {
			r.Example = reasked[0].Row.Place
		}
		r.Reasked += len(reasked)
	}
	return r
}

// askedAs covers all by which rescore finds a case again.
func askedAs(c *scene.Case) seal.Digest {
	id, _ := c.Row.Text("id")
	return seal.Sum(id, c.InputHash.String())
}

// String completes a sentence about something that the first release made.
func (r Rereading) String() string {
	said := "an earlier masterwork misread the cases or expected values of " + text.List(r.Scenes, 5)
	if r.Reasked > 0 {
		said += fmt.Sprintf(", and did not ask %s as written, such as %s", text.Count(r.Reasked, "case"), r.Example)
	}
	return said
}
