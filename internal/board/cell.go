package board

import (
	"hash/maphash"
	"unique"

	"github.com/masterwork/masterwork/internal/cell"
)

// A Cell is the summary of one play. A board may hold millions, so the wide fields come first and leave no padding.
type Cell struct {
	Status cell.Status // empty until it is played
	// Text and Events are digests, by which equal replies are found.
	Text, Events uint64
	// skills are those whose bodies it loaded. See [LoadedSkills].
	skills skillSet
	// Calls counts those that its model answered, and no embeddings.
	Calls int32

	Scored        bool
	CheckBroke    bool // so a score is absent, and scoring is tried again
	CheckTimedOut bool // which on_failure: "worst" treats as a failure on that axis
	Retried       bool
	Truncated     bool
	UserTruncated bool // a turn of its simulated user was
	OutOfTurns    bool
	Stopped       bool
	WorldBroke    bool
	HarnessWarned bool
	ProxyWarned   bool
	Unembedded    bool
	Adjusted      bool
	NoReply       bool // it was recorded without one
	CalledTool    bool
	SkillsUnseen  bool
	Overflowed    bool
	Leaked        bool
	Reused        bool // its play was made for an earlier run
	// Spared is set on a failed cell of the incumbent's that on_failure cannot give the worst score,
	// because that was set late or the play is a stored one.
	Spared bool
}

// Notes are what a check noted beside one score. [cell.Score] says what each means.
type Notes struct{ Unread, Traceback, TimedOut bool }

// IsPlayed reports whether a cell has a play, however that ended.
func IsPlayed(c Cell) bool { return c.Status != "" }

// IsDone reports whether the arm answered.
func IsDone(c Cell) bool { return c.Status == cell.Done }

// IsLost reports whether the surroundings failed.
func IsLost(c Cell) bool { return c.Status == cell.Lost }

// IsFailed reports whether the cell failed, perhaps by the arm's fault.
func IsFailed(c Cell) bool { return c.Status == cell.Failed }

// HasFailure reports whether the cell failed, or a check of it timed out.
func HasFailure(c Cell) bool { return IsFailed(c) || c.CheckTimedOut }

// IsReused reports whether an earlier run made the play.
func IsReused(c Cell) bool { return c.Reused }

// IsSpared reports whether the cell failed, and counts as absent although on_failure is "worst".
func IsSpared(c Cell) bool { return c.Spared }

var digestSeed = maphash.MakeSeed()

// Summarise does the slow part of putting a play on a board, and may be called concurrently.
func Summarise(play cell.Play) Cell {
	c := Cell{
		// A status that was read from the journal would keep its whole line in memory.
		Status:        unique.Make(play.Status).Value(),
		Text:          maphash.String(digestSeed, play.Text),
		Events:        digestEvents(play),
		Calls:         int32(cell.Calls(&play)),
		skills:        bodiesLoadedIn(&play),
		SkillsUnseen:  play.SkillsUnseen,
		Retried:       play.Retries > 0,
		Truncated:     play.Truncated,
		UserTruncated: cell.UserOf(&play) != nil && cell.UserOf(&play).Truncated,
		OutOfTurns:    play.Ending == cell.OutOfTurns,
		Stopped:       play.Stopped,
		WorldBroke:    play.Broken,
		HarnessWarned: play.Warning != "",
		ProxyWarned:   play.Through != nil && len(play.Through.Warnings) > 0,
		Unembedded:    play.Unembedded,
		Adjusted:      play.Adjusted != nil,
		NoReply:       play.Recorded && play.Text == "" && len(play.Events) == 0,
		Overflowed:    play.Overflowed,
		Leaked:        play.Leaked,
		Reused:        play.Receipt.Reused(),
	}
	if play.Through != nil {
		for _, use := range play.Through.Models {
			if use.Embeds {
				c.Calls -= int32(use.Calls)
			}
		}
	}
	for _, e := range play.Events {
		if e.Type == cell.ToolCall {
			c.CalledTool = true
		}
	}
	return c
}

// digestEvents covers all that an arm did and reported, and leaves out how long that took.
func digestEvents(play cell.Play) uint64 {
	type event struct {
		before                    uint64
		role, kind, tool, content string
	}
	type score struct {
		name  string
		value float64
	}
	digest := maphash.String(digestSeed, string(play.Status))
	for _, e := range play.Events {
		digest = maphash.Comparable(digestSeed, event{digest, e.Role, e.Type, e.Tool, e.Content})
	}
	// A sum does not depend on the order of the map.
	for name, value := range play.Reported {
		digest += maphash.Comparable(digestSeed, score{name, value})
	}
	return digest
}
