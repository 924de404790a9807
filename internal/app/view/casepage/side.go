package casepage

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"github.com/masterwork/masterwork/internal/app/catalog"
	"github.com/masterwork/masterwork/internal/app/view/worddiff"
	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/decide"
	"github.com/masterwork/masterwork/internal/display"
	"github.com/masterwork/masterwork/internal/stamp"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/verdict"
)

// A side is what one arm made of the case, with one seed.
type side struct {
	Arm  string
	Seed int
	// Run is set when the sides are of two runs.
	Run *catalog.Run
	// Second is set on the side whose own words count as added.
	Second bool
	Served string
	// Status is empty if the arm did not play.
	Status cell.Status
	Reason passage
	// Remarks say what was unusual about the cell.
	Remarks []string
	// OwnQuestion is set if it was not asked what the other side was.
	OwnQuestion *passage

	Scores []score
	// Took are the incidental axes, such as tokens.
	Took       []score
	TookStamps []string

	// Reply is in spans, unless it is too long, and then it is Shortened.
	Reply     []worddiff.Span
	Shortened *passage
	LongReply bool
	// Silent is set if it answered with no words. Recorded results may have none to give.
	Silent bool
	// Marks says how its words are marked, or why they are not.
	Marks string

	Preamble   []step
	Transcript transcript
	Changes    *workChanges

	at    cellAddress
	play  cell.Play
	asked string
}

// sides reads the cells that are shown.
func (s *selection) sides() (sides []*side, err error) {
	for i, arm := range s.arms {
		next, err := s.side(arm, i > 0)
		if err != nil {
			return nil, err
		}
		sides = append(sides, next)
	}
	if len(sides) == 2 && sides[0].play.Text != "" && sides[1].play.Text != "" {
		diff := worddiff.Compare(sides[0].play.Text, sides[1].play.Text)
		sides[0].Reply, sides[1].Reply = diff.Before, diff.After
		for _, d := range sides {
			d.Marks = cmp.Or(diff.Remark, "words that the other lacks are underlined")
		}
	}
	return sides, nil
}

func (s *selection) side(arm armIn, second bool) (*side, error) {
	o := arm.find(arm.name, s.seed)
	// Two runs may have no seed in common.
	if played := arm.ofArm(arm.name); o == nil && s.acrossRuns && len(played) > 0 {
		o = played[0]
	}
	d := &side{Arm: arm.name, Seed: s.seed, Second: second}
	if s.acrossRuns {
		d.Run = arm.run
	}
	if o == nil {
		return d, nil
	}
	play, err := arm.play(o)
	if err != nil {
		return nil, err
	}
	d.at, d.play, d.asked = cellAddress{arm.address, arm.name, o.Seed}, play, askedIn(&play, arm.scene)
	d.Seed, d.Status, d.Served = o.Seed, play.Status, play.Served
	if play.Status != cell.Done {
		d.Reason = shorten(play.Reason, longestText, d.at.textLink())
	}
	d.Remarks = remarksOn(&play, arm.run)
	d.addScores(s, arm, o)

	if len(play.Text) > longestReply {
		d.Shortened = new(shorten(play.Text, longestReply/2, d.at.textLink()))
	} else if play.Text != "" {
		d.Reply = []worddiff.Span{{Text: play.Text}}
	}
	d.LongReply = isLong(play.Text)
	d.Silent = play.Status == cell.Done && play.Text == "" && !stamp.Has(arm.run.Outline.Stamps, stamp.Recorded)
	d.Preamble = preambleSteps(arm.arm(arm.name).Preamble, d.at)
	d.Transcript = newTranscript(&play, d.at)
	d.Changes = readChanges(arm.playedCase, &play, d.at)
	return d, nil
}

func (d *side) addScores(s *selection, arm armIn, o *outcome) {
	byRank := func(a, b cell.Score) int { return arm.rank(a.Axis) - arm.rank(b.Axis) }
	for _, stored := range slices.SortedStableFunc(slices.Values(o.scores), byRank) {
		switch axis := arm.axis(stored.Axis); {
		case stored.Value == nil && (display.Incidental(axis) || o.status != cell.Done):
		case !display.Incidental(axis):
			d.Scores = append(d.Scores, d.newScore(s, arm, axis, stored))
		default:
			d.Took = append(d.Took, score{Axis: axis.Name, Value: spellValue(axis.Name, stored.Value)})
			d.TookStamps = stampsOn(arm, arm.name, axis)
		}
	}
}

func (d *side) newScore(s *selection, arm armIn, axis verdict.Axis, stored cell.Score) score {
	shown := score{Axis: axis.Name, Label: stored.Label, Stamps: stampsOn(arm, arm.name, axis)}
	shown.Why = shorten(stored.Why, longestText, d.at.textLink())
	value, pair := stored.Value, s.pair(axis, d.Seed)
	isIncumbent := arm.name == arm.arms[0].Name
	switch counted := arm.seedScore(arm.name, axis, d.Seed); {
	case !axis.Pairwise:
	case value != nil:
		shown.Notes = append(shown.Notes, "its share of the votes against the incumbent")
	case counted.Known():
		value = &counted.Mean
		shown.Notes = append(shown.Notes, "there was no vote, as the incumbent failed")
	case isIncumbent && !d.Second && pair.Before.Known():
		value = &pair.Before.Mean
		shown.Notes = append(shown.Notes, "the rest of the votes, against "+s.last().name)
	case isIncumbent:
		shown.Notes = append(shown.Notes, "each candidate's reply is judged against this one")
	}
	if d.Second && d.Seed == s.seed {
		shown.Change = spellChange(pair.Gain)
	}
	shown.Value, shown.Tone = spellValue(axis.Name, value), toneOf(axis, value)

	if arm.scene != nil && d.Status == cell.Done {
		if explained := arm.scene.Explain(axis.Name, d.play); explained != "" {
			if arm.run.Record.Counting < decide.Counting {
				explained += " (as read today; an earlier masterwork gave the score)"
			}
			shown.Notes = append(shown.Notes, explained)
		}
	}
	isCommand := arm.scene != nil && arm.scene.Runs(axis.Name) && arm.scene.Binary(axis.Name)
	switch {
	case stored.TimedOut:
		shown.Notes = append(shown.Notes, "the check did not end in time")
	case isCommand && stored.Why == "" && value != nil && *value == axis.Min:
		shown.Notes = append(shown.Notes, silentFailure(&d.play, arm.playedCase))
	}
	return shown
}

// silentFailure says where to look for the reason of a command check that gave none.
func silentFailure(play *cell.Play, c *playedCase) string {
	const what = "The check's command failed, and wrote nothing to stderr. Its stdout is not kept. "
	if play.Changes == "" {
		return what + "To see why, run it by hand on this reply."
	}
	changes := text.Path(filepath.Join(playerOf(c).Dir, filepath.FromSlash(play.Changes)))
	return what + "To see why, copy the workdir, run any setup, unpack " + changes + " over it, " +
		"and run the command there."
}

// remarksOn says what a reader would not expect of a cell.
func remarksOn(play *cell.Play, run *catalog.Run) (remarks []string) {
	add := func(applies bool, format string, args ...any) {
		if applies {
			remarks = append(remarks, fmt.Sprintf(format, args...))
		}
	}
	if r := play.Receipt; r.Reused() {
		remarks = append(remarks, "Reused: it was played in "+r.From+", on "+r.Date.UTC().Format(time.DateOnly)+".")
	}
	var causes []string
	for _, r := range play.Redraws {
		if r.Doubtful {
			r.Cause += " (doubtful, so it counts against the verdict)"
		}
		causes = text.AppendNew(causes, r.Cause)
	}
	add(causes != nil, "%s: %s.", text.Count(len(play.Redraws), "redraw"), text.List(causes, 5))
	add(play.Status == cell.Lost, "The surroundings failed, and not the arm, so it has no score.")
	if run.Record != nil {
		policy := run.Record.Exceptions.OnFailure
		add(play.Status == cell.Failed && policy != "", "The spec's on_failure is %q.", policy)
	}
	add(play.Recorded, "Recorded: it was played elsewhere.")
	add(play.Truncated, "The token limit cut a reply short.")
	add(play.Overflowed, "The conversation was too long for the model's context.")
	add(play.Leaked, "The reply contained a key, which was removed, so it is not scored.")
	add(play.Status == cell.Done && play.Reason != "", "How it ended: %s.", text.Head(play.Reason, longestOpen))
	add(play.Ending == cell.OutOfTurns && play.Reason == "", "The user's turns ran out.")
	add(play.Stopped, "The arm kept calling tools after its episode was over, and was stopped.")
	add(play.Warning != "", "Its harness warned: %s", play.Warning)
	return remarks
}
