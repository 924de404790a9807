package decide

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/masterwork/masterwork/internal/admit"
	"github.com/masterwork/masterwork/internal/board"
	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/scene"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/verdict"
)

// warnings point at results that are more likely a broken setup than a bad arm.
func warnings(e *Evidence) []string {
	p := e.Terms.Plan
	found := slices.Clone(p.Warnings)
	if unseen := admit.UnseenChanges(e.Terms); unseen != "" && e.Terms.CarriedFrom != nil {
		found = append(found, unseen)
	}
	if p.Judge != nil && p.Judge.Human() && Labelled(e) != nil {
		// The rest quote replies beside their arms' names, which a person who labels must not see.
		return found
	}
	found = slices.Concat(found, judgeLikeness(e.Judging), sameLabels(e), unpaired(e))
	for arm, a := range p.Arms {
		for _, w := range warningsOfArm(e, arm) {
			found = append(found, a.Name+": "+w)
		}
	}
	return found
}

// judgeLikeness gives the evidence for the stamp self_judged, or for a doubt that fell short of it.
func judgeLikeness(j results.Judging) []string {
	switch {
	case j.Likeness == "":
		return nil
	case j.Self:
		return []string{"the judged scores are self_judged: " + j.Likeness}
	}
	return []string{j.Likeness + ". The model name in the replies suggests otherwise, " +
		"so the scores are not stamped self_judged; check that the server does not use one model for every name"}
}

func warningsOfArm(e *Evidence, arm int) []string {
	p, b := e.Terms.Plan, e.Board
	done := b.OfArm(arm, board.IsDone)
	found := slices.Concat(mishaps(b, arm), sameReply(b, done), neverCalls(e, arm, done), sameAsIncumbent(e, arm, done))
	found = append(found, unloadedSkills(e, arm, done)...)
	for _, axis := range p.Axes {
		if (axis.Kind == cell.Counted || p.Judge == nil) && !hasNothingToLoad(e, arm, axis.Name) {
			found = append(found, neverScores(b, done, axis)...)
		}
		if !cell.BuiltIn(axis.Name) {
			found = slices.Concat(found, unreadReplies(e, arm, axis.Name), tracebacks(b, arm, axis.Name))
		}
	}
	found = slices.Concat(found, neverCached(e, done), unpricedCells(e, done), pricedOtherwise(e, arm))
	found = slices.Concat(found, adjustments(b, arm), proxyWarnings(b, arm), stoppedPrograms(b, arm))
	found = append(found, replacedModel(e, arm)...)
	if warned := b.OfArm(arm, func(c board.Cell) bool { return c.HarnessWarned }); len(warned) > 0 {
		play, _ := example(b, warned[0])
		cells := text.Count(len(warned), "cell")
		found = append(found, fmt.Sprintf("its harness fell short in %s; the first: %s", cells, play.Warning))
	}
	if o := e.Terms.Origins[arm]; o != nil {
		found = append(found, o.Notes...)
	}
	return found
}

// stoppedPrograms explains the scores that such cells may lack.
func stoppedPrograms(b *board.Board, arm int) []string {
	stopped := b.OfArm(arm, func(c board.Cell) bool { return c.Stopped })
	if len(stopped) == 0 {
		return nil
	}
	return []string{fmt.Sprintf("it kept calling tools after its task was over in %s, "+
		"and was stopped before it could reply or report; have it stop when a call says so, "+
		"or raise the budget of calls",
		text.Count(len(stopped), "cell"))}
}

// adjustments says how an arm's requests had to be spelt for its server, since that may have shaped its replies.
func adjustments(b *board.Board, arm int) (found []string) {
	// An adjustment is kept once it is found, so the latest cells have them all.
	const mostRead = 100
	adjusted := b.OfArm(arm, func(c board.Cell) bool { return c.Adjusted })
	for _, i := range adjusted[max(0, len(adjusted)-mostRead):] {
		play, _ := example(b, i)
		for _, note := range play.Adjusted {
			found = append(found, "its server "+note)
		}
	}
	slices.Sort(found)
	return slices.Compact(found)
}

// example is a cell to quote. One that cannot be read is empty, since a warning is not worth failing for.
func example(b *board.Board, i int) (cell.Play, []cell.Score) {
	play, scores, _ := b.Stored(i)
	return play, scores
}

// sameLabels speaks up when a judge gave every cell the same score.
func sameLabels(e *Evidence) (found []string) {
	const fewestCells = 4
	b := e.Board
	for n, axis := range e.Terms.Plan.Axes {
		if axis.Kind != cell.Judged || b.Count(board.IsDone) < fewestCells {
			continue
		}
		first := b.Value(slices.IndexFunc(b.Cells, board.IsDone), n)
		if !math.IsNaN(first) && b.AllScores(n, func(x float64) bool { return x == first }) {
			found = append(found,
				fmt.Sprintf("every label on %s scores %v, so the judge tells no cell from another", axis.Name, first))
		}
	}
	return found
}

// mishaps counts the cells that got a score, or none, for a reason other than their answer.
func mishaps(b *board.Board, arm int) (found []string) {
	kinds := []struct {
		test func(board.Cell) bool
		what string
	}{
		{func(c board.Cell) bool { return c.Truncated }, "were cut off by the token limit, " +
			"and were scored as they were"},
		{func(c board.Cell) bool { return c.UserTruncated }, "had a turn of the simulated user cut off by " +
			"its token limit"},
		{func(c board.Cell) bool { return c.OutOfTurns }, "ran out of turns before the simulated user ended " +
			"the conversation"},
		{func(c board.Cell) bool { return c.Overflowed }, "overflowed the model's context, and took the worst score"},
		{func(c board.Cell) bool { return c.Leaked }, "contained a key, which was removed, and took the worst score"},
		{b.OnFailure.TakesWorst, "failed, and took the worst score"},
		{b.OnFailure.CheckTakesWorst, "had a check time out, and took the worst score on its axis"},
		{func(c board.Cell) bool { return c.CheckBroke }, "lack a score"},
	}
	for _, kind := range kinds {
		cells := b.OfArm(arm, kind.test)
		if len(cells) == 0 {
			continue
		}
		warning := fmt.Sprintf("%d of its %d cells %s", len(cells), b.Reach(arm), kind.what)
		if why := b.Why(cells[0]); why != "" {
			warning += "; the first: " + why
		}
		found = append(found, warning)
	}
	return found
}

// sameReply speaks up when an arm gave one text to every question.
func sameReply(b *board.Board, done []int) []string {
	replies := slices.DeleteFunc(slices.Clone(done), func(i int) bool { return !b.Task(i).Scene.ReplyIsWork() })
	if len(replies) < 2 {
		return nil
	}
	first := replies[0]
	if slices.ContainsFunc(replies, func(i int) bool { return b.Cells[i].Text != b.Cells[first].Text }) {
		return nil
	}
	play, _ := example(b, first)
	givesOnlyScores := play.Text == "" && (play.Reported != nil || play.Recorded)
	if play.Overflowed || givesOnlyScores {
		return nil
	}
	doubt := "the seeds changed nothing, or it is an error sent as an answer"
	otherInput := func(i int) bool { return b.Task(i).Case.InputHash != b.Task(first).Case.InputHash }
	if slices.ContainsFunc(replies, otherInput) {
		doubt = "it may be an error sent as an answer"
	}
	return []string{fmt.Sprintf("all %d replies are the same text, %s; %s", len(replies), quoted(play), doubt)}
}

// sameAsIncumbent speaks up when two arms with different files may be running the same code.
func sameAsIncumbent(e *Evidence, arm int, done []int) []string {
	b, differ := e.Board, e.Terms.Plan.FilesDiffer
	if arm >= len(differ) || !differ[arm] {
		return nil
	}
	pairs := 0
	for _, i := range done {
		// A task's cells lie side by side, the incumbent's first.
		own, theirs := b.Cells[i], b.Cells[i-arm]
		if !board.IsDone(theirs) {
			continue
		}
		if own.Text != theirs.Text || own.Events != theirs.Events || !sameChecks(e, i, i-arm) {
			return nil
		}
		pairs++
	}
	if pairs < 2 {
		return nil
	}
	const doubt = "either the change does nothing here, or both arms run the same code, such as an installed package"
	const found = "its files differ from the incumbent's, yet all %d of its replies match the incumbent's; %s"
	return []string{fmt.Sprintf(found, pairs, doubt)}
}

// sameChecks reports whether two cells of one task scored alike. Their work may differ where their replies do not.
func sameChecks(e *Evidence, i, j int) bool {
	b := e.Board
	for n, axis := range e.Terms.Plan.Axes {
		checked := axis.Kind == cell.Counted && b.Task(i).Scene.Checks(axis.Name)
		if checked && cmp.Compare(b.Value(i, n), b.Value(j, n)) != 0 {
			return false
		}
	}
	return true
}

// neverCalls is how a server that drops tools in silence shows, or a program that cannot reach them.
func neverCalls(e *Evidence, arm int, done []int) []string {
	b, traits := e.Board, e.Terms.Plan.Arms[arm].Traits()
	hasNoTools := func(i int) bool { return len(b.Task(i).Scene.Needs().Tools) == 0 && !traits.HasServers }
	withTools := slices.DeleteFunc(slices.Clone(done), hasNoTools)
	if len(withTools) == 0 || slices.ContainsFunc(withTools, func(i int) bool { return b.Cells[i].CalledTool }) {
		return nil
	}
	where := "of a world"
	if !b.Task(withTools[0]).Scene.Replays() {
		where = "with MCP servers"
	}
	doubt := "its server may be dropping the tools, or not reading the calls"
	if !traits.UsesTools {
		doubt = "it may not be reaching {{mcp_url}}, which is on this machine's loopback"
	}
	play, _ := example(b, withTools[0])
	return []string{fmt.Sprintf("never called a tool in %s %s; %s. %s replied %s",
		text.Count(len(withTools), "cell"), where, doubt, play.Key, quoted(play))}
}

// neverCached speaks up under a rule on cache_share, since a server that does not report its cache also scores 0.
func neverCached(e *Evidence, done []int) []string {
	b, axis := e.Board, e.Board.Axis(cell.CacheShare)
	if axis < 0 || !hasRule(e.Terms.Rules, cell.CacheShare) || !e.Terms.Plan.Axes[axis].FromServer {
		return nil
	}
	count, i := sameScore(b, done, axis)
	if count == 0 || b.Value(i, axis) != 0 {
		return nil
	}
	return []string{fmt.Sprintf("its server reported no cached token in %s; either nothing was read from the cache, "+
		"or the server does not say, and then cache_share means nothing", text.Count(count, "cell"))}
}

// sameScore counts the scored cells among these, and returns the last. The count is 0 if their scores differ.
func sameScore(b *board.Board, cells []int, axis int) (count, last int) {
	for _, i := range cells {
		x, c := b.Value(i, axis), b.Cells[i]
		if math.IsNaN(x) || c.Overflowed || c.Leaked {
			continue
		}
		if count > 0 && x != b.Value(last, axis) {
			return 0, 0
		}
		count++
		last = i
	}
	return count, last
}

const sandboxMayBreak = "the check runs in a sandbox; if the sandbox makes it fail, " + scene.OpenToCheck

// neverScores speaks up when a check gave an arm the worst score every time, or complained every time.
func neverScores(b *board.Board, done []int, axis verdict.Axis) []string {
	count, i := sameScore(b, done, b.Axis(axis.Name))
	if count < 2 {
		return nil
	}
	value, s := b.Value(i, b.Axis(axis.Name)), b.Task(i).Scene
	play, scores := example(b, i)
	warning := fmt.Sprintf("scores %v on %s in all %d cells", value, axis.Name, count)
	inSandbox := ""
	if value == axis.Worst() && scene.ConfinesAxis(s, axis.Name) {
		inSandbox = "\n" + sandboxMayBreak
	}
	for _, score := range scores {
		// What a checker prints beside a score of its own choosing is a reason, and no complaint.
		if score.Axis == axis.Name && score.Why != "" && s.Binary(axis.Name) {
			return []string{warning + "; the checker may be broken, as it ends with " + score.Why + inSandbox}
		}
	}
	// A world's own axis reads no answer, and losing it every time is a finding.
	if value != axis.Worst() || !s.Checks(axis.Name) || s.SettingMeasures(axis.Name) {
		return nil
	}
	if play.Recorded && play.Text == "" || s.GradesWork() || !scene.ReadsLastReply(s, axis.Name) {
		return []string{warning + inSandbox}
	}
	warning += "; the check may be missing its answer format. "
	warning += fmt.Sprintf("%s replied %s%s", b.Key(i), quoted(play), explained(s, axis.Name, play))
	return []string{warning}
}
