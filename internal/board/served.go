package board

import (
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/cell"
)

// mostServedNames bounds each list, for a server that names itself anew in every reply.
const mostServedNames = 20

// servedAs has the names under which one arm's server answered, by the model that was asked for.
// Only a command behind a proxy can ask for more than one.
type servedAs map[string][]string

// answers gives each model that a play asked for, with a name under which that was served.
func answers(play *cell.Play) iter.Seq2[string, string] {
	return func(yield func(asked, served string) bool) {
		if play.Through == nil {
			if play.Served != "" {
				yield("", play.Served)
			}
			return
		}
		for _, use := range play.Through.Models {
			if use.Served != "" && !yield(use.Asked, use.Served) {
				return
			}
		}
	}
}

func withName(names []string, name string) []string {
	if len(names) >= mostServedNames || slices.Contains(names, name) {
		return names
	}
	return append(names, strings.Clone(name))
}

func noteServed(b *Board, arm int, play *cell.Play) {
	for asked, served := range answers(play) {
		b.Served[arm] = withName(b.Served[arm], served)
		if b.servedAs[arm] == nil {
			b.servedAs[arm] = servedAs{}
		}
		if !slices.Contains(b.servedAs[arm][asked], served) {
			b.servedAs[arm][strings.Clone(asked)] = withName(b.servedAs[arm][asked], served)
		}
	}
}

// Mixed gives the names under which one of an arm's models was served, if there were several.
func Mixed(b *Board, arm int) []string {
	for _, asked := range slices.Sorted(maps.Keys(b.servedAs[arm])) {
		if names := b.servedAs[arm][asked]; len(names) > 1 {
			return names
		}
	}
	return nil
}

// ModelChange finds a model that a play was served under another name than the arm's earlier plays.
func ModelChange(b *Board, arm int, play *cell.Play) (was, now string, changed bool) {
	for asked, served := range answers(play) {
		if before := b.servedAs[arm][asked]; len(before) > 0 && !slices.Contains(before, served) {
			return before[0], served, true
		}
	}
	return "", "", false
}

func noteWanted(b *Board, arm int, play *cell.Play) {
	if play.Through == nil {
		return
	}
	for _, name := range play.Through.Wanted {
		b.wanted[arm] = withName(b.wanted[arm], name)
	}
	for _, use := range play.Through.Models {
		b.sent[arm] = withName(b.sent[arm], use.Asked)
	}
}

// Wanted gives, in order, the models that an arm's command asked for. It is empty unless through has a name.
func Wanted(b *Board, arm int) []string { return slices.Sorted(slices.Values(b.wanted[arm])) }

// WasReplaced reports whether an arm's command asked for a model that its server was never asked for.
func WasReplaced(b *Board, arm int) bool {
	return slices.ContainsFunc(b.wanted[arm], func(name string) bool { return !slices.Contains(b.sent[arm], name) })
}

func noteUserServed(b *Board, scene string, play *cell.Play) {
	if user := cell.UserOf(play); user != nil && user.Served != "" {
		b.userServedAs[scene] = withName(b.userServedAs[scene], user.Served)
	}
}

// MixedUser gives a scene whose simulated user was served under several names, and those names.
func MixedUser(b *Board) (scene string, names []string) {
	for _, scene := range slices.Sorted(maps.Keys(b.userServedAs)) {
		if names := b.userServedAs[scene]; len(names) > 1 {
			return scene, names
		}
	}
	return "", nil
}

// UserChange is [ModelChange] for the simulated user of a play's scene.
func UserChange(b *Board, play *cell.Play) (was, now string, changed bool) {
	user, before := cell.UserOf(play), b.userServedAs[play.Scene]
	if user == nil || user.Served == "" || len(before) == 0 || slices.Contains(before, user.Served) {
		return "", "", false
	}
	return before[0], user.Served, true
}
