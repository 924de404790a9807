package judge

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/scene"
)

// IdenticalReplies is the reason beside the score of a pair that took no vote.
const IdenticalReplies = "the replies are identical"

// Outcome names a candidate's score on a pair.
func Outcome(score float64) string {
	switch {
	case score > scene.Even:
		return "win"
	case score < scene.Even:
		return "loss"
	}
	return "tie"
}

// Identical reports whether the subject is a pair whose replies are the same in all that is shown of them.
func (s Subject) Identical() bool {
	return s.Rubric.Pairwise && s.Scored() && slices.Equal(s.own(s.Play), s.own(s.Incumbent))
}

// own are the texts of the shown fields in which a play's arm had a hand.
func (s Subject) own(play cell.Play) (texts []string) {
	for _, f := range s.Scene.Show(s.Rubric, play) {
		if f.ArmsOwn() {
			texts = append(texts, f.Text)
		}
	}
	return texts
}

// Lead is by how many characters the candidate's reply in a pair is the longer.
func (s Subject) Lead() int {
	length := func(play cell.Play) int { return utf8.RuneCountInString(strings.Join(s.own(play), "")) }
	return length(s.Play) - length(s.Incumbent)
}

// Votes gives a pair's score in each order. It is nil unless both labels hold.
func (s Subject) Votes(stored Labels) (scores []float64) {
	given, _ := s.given(stored)
	for _, label := range given {
		scores = append(scores, s.vote(label))
	}
	return scores
}

// vote is the candidate's score by one label.
func (s Subject) vote(given cell.Label) float64 {
	ofFirst, _ := s.Rubric.Find(given.Label)
	if given.Order == cell.CandidateFirst {
		return ofFirst.Score
	}
	return 1 - ofFirst.Score
}

// scorePair takes the mean of the two votes, which cancels a liking for either place.
func (s Subject) scorePair(given []cell.Label) cell.Score {
	value, why := scene.Even, IdenticalReplies
	if len(given) > 0 {
		value = (s.vote(given[0]) + s.vote(given[1])) / 2
		why = s.explain(given[0], scene.First) + "\n" + s.explain(given[1], scene.Second)
	}
	return cell.Score{Axis: s.Rubric.Axis.Name, Value: &value, Label: Outcome(value), Why: why}
}

// explain says in which place the candidate stood, since the reason speaks of the replies by their places.
func (s Subject) explain(given cell.Label, place string) string {
	return strings.TrimSpace("a " + Outcome(s.vote(given)) + " as reply " + place + ". " + given.Reason)
}
