package judge

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/scene"
	"github.com/masterwork/masterwork/specs"
)

func sceneOfPairs(t *testing.T) *scene.Scene {
	t.Helper()
	path := filepath.Join(t.TempDir(), "s.cue")
	require.NoError(t, os.WriteFile(path, []byte(`arms: incumbent: command: ["agent"]
scenes: s: {ask: "Greet me.", axes: better: prefer: {question: "Which?", fields: ["input", "text"]}}`), 0o666))
	spec, err := specs.Load(path)
	require.NoError(t, err)
	s, err := scene.Load(spec.Scenes[0], "")
	require.NoError(t, err)
	return s
}

func pairOf(s *scene.Scene, seed int, candidate, incumbent string) Subject {
	play := func(arm, reply string) cell.Play {
		return cell.Play{Key: cell.Key{Arm: arm, Scene: s.Name, Seed: seed}, Status: cell.Done, Text: reply}
	}
	return Subject{s, s.Rubrics[0], play("new", candidate), play(specs.Incumbent, incumbent)}
}

// voting fills in a pair's blanks, in their order.
func voting(pair Subject, votes ...string) Labels {
	labels := pair.Blanks()
	for n, vote := range votes {
		labels[n].Label = vote
	}
	return func(blank cell.Label) cell.Label { return labels[blank.Order-1] }
}

func TestVectorsOfPairs(t *testing.T) {
	data, err := os.ReadFile(filepath.Join("..", "sequential", "testdata", "vectors2.json"))
	require.NoError(t, err)
	var file struct {
		Cases []struct {
			Op              string
			Input, Expected json.RawMessage
		}
	}
	require.NoError(t, json.Unmarshal(data, &file))
	pair := pairOf(sceneOfPairs(t), 1, "Hello.", "Hi.")
	asShownFirst := map[int]string{1: scene.First, 0: scene.Tie, -1: scene.Second}
	checked := 0
	for _, v := range file.Cases {
		if v.Op != "pairwise" {
			continue
		}
		var input map[string]int
		var expected struct{ Value float64 }
		require.NoError(t, json.Unmarshal(v.Input, &input))
		require.NoError(t, json.Unmarshal(v.Expected, &expected))
		votes := voting(pair, asShownFirst[input["candidate_first"]], asShownFirst[-input["candidate_second"]])
		share := *pair.Score(votes).Value
		assert.InDelta(t, expected.Value, share-(1-share), 1e-9)
		checked++
	}
	assert.Positive(t, checked)
}

func TestAPairNeedsBothVotesOnTheseVeryReplies(t *testing.T) {
	s := sceneOfPairs(t)
	pair := pairOf(s, 1, "Hello.", "Hi.")
	won := voting(pair, scene.First, scene.Second)
	assert.InDelta(t, 1, *pair.Score(won).Value, 0)
	assert.InDelta(t, 0, *pair.Score(voting(pair, scene.Second, scene.First)).Value, 0)
	assert.Nil(t, pair.Score(voting(pair, scene.First)).Value)
	assert.Nil(t, pair.Score(func(cell.Label) cell.Label { return won(pair.Blanks()[0]) }).Value, "one vote twice")
	assert.Nil(t, pairOf(s, 1, "Hello!", "Hi.").Score(won).Value)
	assert.Nil(t, pairOf(s, 1, "Hello.", "Hi!").Score(won).Value)
	assert.Nil(t, pairOf(s, 1, "Hi.", "Hello.").Score(won).Value)

	pair.Incumbent.Status = cell.Lost
	assert.Empty(t, pair.Blanks())
	assert.Nil(t, pair.Score(won).Value)

	same := pairOf(s, 1, "Hi.", "Hi.")
	assert.Empty(t, same.Blanks())
	assert.InDelta(t, scene.Even, *same.Score(won).Value, 0)
}

func TestTheOrderOfSlipsSaysNothingOfTheArms(t *testing.T) {
	const pairs = 400
	s := sceneOfPairs(t)
	var blanks []cell.Label
	for seed := range pairs {
		blanks = append(blanks, pairOf(s, seed, fmt.Sprint("Hello ", seed), "Hi.").Blanks()...)
	}
	slices.SortFunc(blanks, func(a, b cell.Label) int { return strings.Compare(SortKey(a), SortKey(b)) })
	candidateFirst := 0
	for n, blank := range blanks[:pairs] {
		require.Equal(t, blank.Key, blanks[pairs+n].Key, "a pair comes back only after all the others")
		if blank.Order == cell.CandidateFirst {
			candidateFirst++
		}
	}
	assert.InDelta(t, pairs/2, candidateFirst, 30)
}
