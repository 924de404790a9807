package memory

import (
	"encoding/json"
	"fmt"
	"math"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func snapshot(t require.TestingT, rows ...string) *Snapshot {
	s, err := parse("notes.jsonl", []byte(strings.Join(rows, "\n")))
	require.NoError(t, err)
	return s
}

func fork(t *testing.T, rows ...string) *Store { return snapshot(t, rows...).Fork(Settings{}) }

func object(field, value string) string {
	data, _ := json.Marshal(map[string]string{field: value})
	return string(data)
}

func call(t require.TestingT, s *Store, tool, arguments string) string {
	result, bad, err := s.Call(tool, arguments, nil)
	require.NoError(t, err)
	require.False(t, bad, result)
	return result
}

func recall(t require.TestingT, s *Store, query string) string {
	return call(t, s, "recall", object("query", query))
}

// ids are those of the entries in a result.
func ids(result string) (found []string) {
	for _, m := range regexp.MustCompile(`(?m)^(\S+) \((fact|episode|procedure)`).FindAllStringSubmatch(result, -1) {
		found = append(found, m[1])
	}
	return found
}

func TestSettled(t *testing.T) {
	given := Settings{HalfLife: map[string]time.Duration{episode: day}}
	assert.Equal(t, Settings{
		HalfLife: map[string]time.Duration{fact: 90 * day, episode: day, procedure: 60 * day}, Results: 5, RetireAfter: 90 * day,
	}, given.Settled())
	assert.Len(t, given.HalfLife, 1)
}

func TestEveryOfferedFieldIsRead(t *testing.T) {
	for _, tool := range Tools {
		var schema struct{ Properties map[string]any }
		require.NoError(t, json.Unmarshal(tool.Parameters, &schema))
		require.NotEmpty(t, schema.Properties)
		for field := range schema.Properties {
			result, _, err := fork(t).Call(tool.Name, object(field, "x"), nil)
			require.NoError(t, err)
			assert.NotRegexp(t, "there is no (field|tool)", result)
		}
	}
}

func TestRememberAndRecall(t *testing.T) {
	s := fork(t)
	assert.Equal(t, "Nothing saved matches.", recall(t, s, "port"))
	assert.Equal(t, "Saved as f1.", call(t, s, "remember", `{"text": "The port is 8080."}`))
	assert.Equal(t, "Saved as e2.", call(t, s, "remember", `{"tried": "More workers", "decided": "Keep four", "learned": "The disk is slow"}`))
	assert.Equal(t, "Saved as f3.", call(t, s, "remember", `{"text": "Ana is on call", "id": "", "links": "", "pinned": "false", "outcome": null}`))
	assert.Equal(t, "f1 (fact): The port is 8080.", recall(t, s, "What is the port?"))
	assert.Equal(t, "e2 (episode):\n  tried: More workers\n  decided: Keep four\n  learned: The disk is slow", recall(t, s, "worker"))
	assert.Equal(t, "f3 (fact): Ana is on call", recall(t, s, "f3"))
}

func TestLinks(t *testing.T) {
	s := fork(t, `{"id": "db", "text": "Orders live in Postgres"}`)
	call(t, s, "remember", `{"text": "Ana holds the password", "links": ["db"]}`)
	assert.Equal(t, "db (fact): Orders live in Postgres\nf2 (fact, linked to db): Ana holds the password", recall(t, s, "orders"))
	assert.Equal(t, []string{"f2", "db"}, ids(recall(t, s, "password")))

	for i := range 6 {
		call(t, s, "remember", fmt.Sprintf(`{"text": "replica %d", "links": "db"}`, i))
	}
	assert.Equal(t, []string{"db", "f2", "f3", "f4", "f5"}, ids(recall(t, s, "orders")))
	call(t, s, "remember", `{"text": "Old orders are kept in a cold store for ten years"}`)
	assert.Equal(t, []string{"db", "f2", "f3", "f9", "f4"}, ids(recall(t, s, "orders")), "links leave room for other matches")
}

func TestRecency(t *testing.T) {
	snap := snapshot(t,
		`{"id": "old", "text": "cache size small", "at": "2026-01-01"}`,
		`{"id": "new", "text": "cache size large", "category": "episode", "at": "2026-02-01"}`,
		`{"id": "newest", "text": "the lunch is at noon", "at": "2026-03-01"}`)
	assert.Equal(t, []string{"old", "new"}, ids(recall(t, snap.Fork(Settings{}), "the cache")), "an episode fades sooner")
	slow := Settings{HalfLife: map[string]time.Duration{episode: 90 * day}}
	assert.Equal(t, []string{"new", "old"}, ids(recall(t, snap.Fork(slow), "the cache")))
	assert.Equal(t, []string{"old", "new"}, ids(recall(t, snap.Fork(slow), "small cache")), "relevance counts for more")
	assert.Len(t, ids(recall(t, snap.Fork(Settings{Results: 1}), "cache")), 1)
}

func TestEmbeddings(t *testing.T) {
	s := fork(t, `{"text": "Ana drives a van"}`, `{"text": "Lunch at noon"}`, `{"text": "Vehicle tax is due"}`)
	for want, cosines := range map[string][][]float64{
		"f3 f1": {{0.7, 0.3, 0.5}, {0.7, math.NaN(), -1}},
		"f3":    {nil, {0.9}, {0.1, 0.1, 0.1}},
	} {
		for _, given := range cosines {
			result, _, err := s.Call("recall", `{"query": "vehicle"}`, func(query string, texts []string) []float64 {
				assert.Equal(t, "vehicle", query)
				assert.Equal(t, []string{"Ana drives a van", "Lunch at noon", "Vehicle tax is due"}, texts)
				return given
			})
			require.NoError(t, err)
			assert.Equal(t, want, strings.Join(ids(result), " "), given)
		}
	}
}

func TestAnEntryChangedDuringARecallLosesItsCosine(t *testing.T) {
	s := fork(t, `{"text": "Ana drives a van"}`)
	result, _, err := s.Call("recall", `{"query": "vehicle"}`, func(string, []string) []float64 {
		call(t, s, "remember", `{"id": "f1", "text": "Lunch at noon"}`)
		return []float64{0.9}
	})
	require.NoError(t, err)
	assert.Equal(t, "Nothing saved matches.", result)
}
