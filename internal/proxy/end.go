package proxy

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/provider"
	"github.com/masterwork/masterwork/internal/text"
)

// End closes the session once its program has ended. It takes what the program's own player gave,
// and returns that with all that the proxy saw. noCall says what to do about a program that made no call.
func (s *Session) End(play cell.Play, err error, noCall string) (cell.Play, error) {
	exited := time.Now()
	halted := s.close()

	err = s.outcome(&play, err, halted)
	if s.tally.answered {
		err = chat.AfterAnswer(err)
	}
	play.Redraws = s.failures.allRedraws(err)
	if s.tally.spending.NoTokens > 0 {
		s.failures.warn("a call did not say how many tokens it took")
	}
	play.Through = &cell.Through{ResultsUnseen: s.transcript.hidesRepeats()}
	if play.Through.ResultsUnseen {
		s.failures.warn("the agent made a call again in another conversation, and sent no result for it as a tool's, " +
			"so repeats and bad_calls have no score")
	}
	if waited := s.clock.waited(exited); waited >= noticeable {
		play.Through.Waited = min(waited.Seconds(), play.Seconds)
		play.Seconds -= play.Through.Waited
		s.failures.warn("calls waited for the server. That time is left out of seconds, " +
			"but its interval allows that the agent was working meanwhile")
	}
	if names := s.skillWatch.unshown(); names != nil {
		s.failures.warn("the agent never showed its model the description of " + text.List(names, 5) +
			"; docs/agents.md has the skills_dir and the settings that each agent needs")
	}
	play.Through.Warnings = s.failures.warnings
	s.tally.enter(&play, err == nil && play.Status == cell.Done)
	// A program that the proxy ended did reach it, so its settings are not at fault.
	if !s.tally.asked && halted == nil {
		play.Through.Warnings = slices.Insert(play.Through.Warnings, 0, noCall)
		if play.Status == cell.Failed {
			play.Reason += "; " + noCall
		}
	}
	play.Opaque = len(s.transcript.threads) == 0
	play.NoSteps = false
	if !play.Opaque {
		s.enterEvents(&play)
	}
	return play, err
}

// outcome weighs what the proxy saw against how the program ended. halted is why the proxy ended it, or nil.
func (s *Session) outcome(play *cell.Play, err, halted error) error {
	_, lost := errors.AsType[*chat.Loss](err)
	timedOut := errors.Is(err, context.DeadlineExceeded)
	cancelled := errors.Is(err, context.Canceled)
	if err != nil && !lost && !timedOut && (!cancelled || halted == nil) {
		return err // the run is stopping, or the arm's files have changed
	}
	if halted == nil {
		if loss := s.failures.loss(s.tally.answered); loss != nil {
			return loss
		}
	}
	s.failures.settle()
	switch {
	case errors.Is(halted, errLeaked):
		play.Status, play.Reason = cell.Failed, halted.Error()
	case errors.Is(halted, provider.ErrFlood):
		play.Status = cell.Failed
		play.Reason = halted.Error() + "; set " + s.model.LimitParam() + " in the params of through"
	case halted != nil:
		play.Status = "" // the program was ended, and did not fail
		return halted
	case err == nil && play.Status == cell.Failed && s.failures.overflowed:
		play.Status, play.Overflowed, play.Reason = cell.Done, true, "the request did not fit the model's context"
	default:
		return err
	}
	return nil
}

// enterEvents puts the conversations in place of any events that the program reported.
func (s *Session) enterEvents(play *cell.Play) {
	reported := toolsCalledIn(play)
	play.Events = play.Events[:play.History+1]
	if s.job.CountKept {
		play.Kept = &chat.Kept{}
	}
	s.transcript.enter(play)
	seen := toolsCalledIn(play)
	isUnseen := func(tool string) bool { return !slices.Contains(seen, tool) }
	play.HidesOwnCalls = seen == nil && !s.offeredTools.Load() || slices.ContainsFunc(reported, isUnseen)
	// What the program printed is no turn of its model's, so it has a role of its own.
	last := play.Events[len(play.Events)-1]
	if play.Text != "" && strings.TrimSpace(last.Content) != strings.TrimSpace(play.Text) {
		play.Events = append(play.Events, cell.Event{Role: cell.Agent, Type: cell.Message, Content: play.Text})
	}
}

func toolsCalledIn(play *cell.Play) (tools []string) {
	for _, e := range play.Events[play.History:] {
		if e.Type == cell.ToolCall {
			tools = append(tools, e.Tool)
		}
	}
	return tools
}
