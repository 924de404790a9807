package plan

import (
	"slices"

	"github.com/masterwork/masterwork/internal/arm"
	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/scene"
	"github.com/masterwork/masterwork/specs"
	"github.com/masterwork/masterwork/verdict"
)

// serverAxes are in the order that they take among a plan's.
var serverAxes = []verdict.Axis{
	{Name: cell.CacheShare, Kind: cell.Counted, Better: "higher", Max: 1, FromServer: true},
	{Name: cell.FirstTokenSeconds, Kind: cell.Counted, Better: "lower", Epsilon: 1e-3, FromServer: true},
}

// ServerAxes names those that a plan counts.
func ServerAxes(p *Plan) (names []string) {
	for _, axis := range p.Axes {
		if axis.FromServer {
			names = append(names, axis.Name)
		}
	}
	return names
}

// WithServerAxes returns a plan that counts just these. p is left as it is.
func WithServerAxes(p *Plan, names []string) *Plan {
	if slices.Equal(ServerAxes(p), names) {
		return p
	}
	changed := *p
	changed.Axes = slices.DeleteFunc(slices.Clone(p.Axes), func(a verdict.Axis) bool { return a.FromServer })
	changed.Scenes = nil
	for _, s := range p.Scenes {
		changed.Scenes = append(changed.Scenes, new(*s))
	}
	countServerAxes(&changed, names)
	return &changed
}

// countServerAxes adds the server axes among some names to a plan that has none, unless a scene's own has the name.
func countServerAxes(p *Plan, names []string) {
	for _, axis := range serverAxes {
		if !slices.Contains(names, axis.Name) || indexOfAxis(p.Axes, axis.Name) >= 0 {
			continue
		}
		if named, found := namedInScenes(p, axis.Name); found {
			axis.Min, axis.Max, axis.Epsilon = named.Min, named.Max, 0
		}
		p.Axes = append(p.Axes, axis)
	}
	counted := ServerAxes(p)
	for _, s := range p.Scenes {
		s.ServerAxes = counted
	}
}

// loadServerAxes counts those on which a spec bears.
func loadServerAxes(p *Plan) {
	gated := gatedAxes(p)
	countServerAxes(p, serverAxesAsked(p, gated))
	p.ShuffleArms = slices.ContainsFunc(ServerAxes(p), func(name string) bool { return slices.Contains(gated, name) })
}

// serverAxesAsked names those on which the arms, the scenes or the gate's axes bear. A name may come twice.
func serverAxesAsked(p *Plan, gated []string) (names []string) {
	for _, a := range p.Spec.Arms {
		m := arm.PricedModel(a)
		if m == nil {
			continue
		}
		if m.Stream {
			names = append(names, cell.FirstTokenSeconds)
		}
		if pricesCache(arm.RatesOf(a)) {
			names = append(names, cell.CacheShare)
		}
	}
	for _, axis := range serverAxes {
		if _, found := namedInScenes(p, axis.Name); found || slices.Contains(gated, axis.Name) {
			names = append(names, axis.Name)
		}
	}
	return names
}

func pricesCache(rates chat.Rates) bool {
	for _, price := range rates.Named("") {
		if price.Cached != price.Input || chat.StatesCacheWrite(price) {
			return true
		}
	}
	return false
}

// gatedAxes is empty if the gate cannot be read. A command that needs the gate says why.
func gatedAxes(p *Plan) (names []string) {
	gate, err := p.Gate()
	if err != nil || gate == nil {
		return nil
	}
	for _, r := range Reads(gate) {
		names = append(names, r.Axis)
	}
	return names
}

// namedInScenes returns the first scene's axis that names a server axis.
func namedInScenes(p *Plan, name string) (named specs.Axis, found bool) {
	for _, s := range p.Scenes {
		for _, a := range s.Axes {
			if a.Name == name && scene.NamesServerAxis(a) {
				return a, true
			}
		}
	}
	return specs.Axis{}, false
}

// cannotOnServerAxis is [Cannot] for a server axis.
func cannotOnServerAxis(a *arm.Arm, axis string) string {
	model := a.Needs().Model
	switch {
	case model == nil:
		return "give the arm a model, since only a model's calls can be measured"
	case axis == cell.FirstTokenSeconds && model.Simulated():
		return "give the arm a real model with stream: true, since the simulated one takes no time"
	case axis == cell.FirstTokenSeconds && !model.Stream:
		return "set stream: true on its model"
	}
	return ""
}
