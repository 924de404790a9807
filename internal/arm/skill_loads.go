package arm

import (
	"context"
	"fmt"
	"time"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/skill"
)

// WayToShowLoads says what an arm would need for its loads of skills to be known, or returns "".
func WayToShowLoads(a *Arm) string {
	switch traits := a.Traits(); {
	case traits.Recorded:
		return "play it as a model or a command, since recorded results do not say which skills were loaded"
	case a.Skills != nil && !traits.GivesCalls && !traits.Proxied:
		return "give the arm through, since only the proxy can see a command load a skill"
	}
	return ""
}

// withLoadsMarked wraps the player of a command that has skills. Any other arm's loads are always known.
func withLoadsMarked(a *Arm, player cell.Player) cell.Player {
	if _, isModel := a.Kind.(*modelKind); isModel || a.Skills == nil {
		return player
	}
	return loadsMarked{player}
}

// loadsMarked keeps a play whose requests no proxy saw from passing for one that loaded nothing.
type loadsMarked struct{ cell.Player }

func (p loadsMarked) Play(ctx context.Context, job cell.Job) (cell.Play, error) {
	play, err := p.Player.Play(ctx, job)
	play.SkillsUnseen = play.SkillsUnseen || play.Through == nil || play.Opaque
	return play, err
}

// ExpiredSkills has a warning for each of an arm's skills whose last day, in UTC, is over.
func ExpiredSkills(a *Arm, now time.Time) (warnings []string) {
	const expired = "arm %s: its skill %s expired on %s; check that it is still true, and set a later metadata.%s"
	for _, s := range a.Skills {
		if !s.Expires.IsZero() && !now.Before(s.Expires.AddDate(0, 0, 1)) {
			lastDay := s.Expires.Format(time.DateOnly)
			warnings = append(warnings, fmt.Sprintf(expired, a.Name, s.Name, lastDay, skill.ExpiresKey))
		}
	}
	return warnings
}

// storedSkills have only their names, which is all that a decision needs of them.
func storedSkills(names []string) (skills []*skill.Skill) {
	for _, name := range names {
		skills = append(skills, &skill.Skill{Document: skill.Document{Name: name}})
	}
	return skills
}
