package memory

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestMerging(t *testing.T) {
	for want, pairs := range map[string][][2]string{
		"Already saved as f1.": {
			{"port is 8080", "The port  is 8080."}, {"Port: 8080", "Note that the port is 8080"},
			{"It isn't safe", "it is not safe"}, {"Ana is a vegetarian", "Ana is vegetarian"}, {"端口是8080。", "端口是8080"},
		},
		"Saved as f2.": {
			{"port is 8080", "port is 8081"}, {"it is safe", "it is not safe"}, {"ask Ana", "ask Anna"},
			{"offset is 5", "offset is -5"}, {"use C", "use C++"}, {"x < 5", "x > 5"}, {"it is 1.5", "it is 1,5"},
			{"Ana owes Bo", "Bo owes Ana"}, {"key is aB3", "key is Ab3"}, {"use plan a now", "use plan now"},
			{"cd ..", "cd ."}, {"port is 80", "port is 80 in staging"}, {"it is down", "it was down"},
			{"no, restart", "no restart"}, {"key is abc!", "key is abc"}, {`say "open the door"`, `say "open door"`},
			{"AB is up", "aB is up"}, {"it is safe", "it is safe?"}, {"if x:\n  a\n  b", "if x:\n  a\nb"},
		},
	} {
		for _, pair := range pairs {
			assert.Equal(t, want, call(t, fork(t, object("text", pair[0])), "remember", object("text", pair[1])), pair)
		}
	}
}

func TestAMergeKeepsPinsAndLinks(t *testing.T) {
	s := fork(t, `{"text": "alpha"}`, `{"text": "beta"}`, `{"text": "port is 80", "pinned": true, "links": ["f1"]}`)
	assert.Equal(t, "Already saved as f3. It is pinned.", call(t, s, "remember", `{"text": "Port is 80.", "pinned": false, "links": ["f2"]}`))
	assert.Equal(t, []string{"f3", "f1", "f2"}, ids(recall(t, s, "port")))
}

func TestPins(t *testing.T) {
	s := fork(t, `{"text": "port is 8080", "pinned": true}`, `{"text": "Ana is on call"}`)
	call(t, s, "remember", `{"id": "f2", "pinned": true}`)
	assert.Equal(t, `Replaced f1, which said "port is 8080". It is pinned.`, call(t, s, "remember", `{"id": "f1", "text": "port is 8081"}`))
	assert.Equal(t, []string{"f1: port is 8081", "f2: Ana is on call"}, s.Pinned())
	assert.Empty(t, ids(recall(t, s, "8080")))
	assert.Equal(t, "Updated f1. It is not pinned.", call(t, s, "remember", `{"id": "f1", "pinned": false}`))
	assert.Equal(t, []string{"f2: Ana is on call"}, s.Pinned())

	for length, room := range map[int]int{5: mostPinned, mostLength: 2} {
		s := fork(t)
		for i := range room + 1 {
			result, bad, err := s.Call("remember", fmt.Sprintf(`{"text": "%0*d", "pinned": true}`, length, i), nil)
			require.NoError(t, err)
			assert.Equal(t, i == room, bad && strings.Contains(result, "first unpin another"), result)
		}
		assert.Len(t, s.Pinned(), room)
	}
}

func TestAFailingProcedureRetires(t *testing.T) {
	const failed = `{"id": "p1", "outcome": "failed"}`
	s := fork(t, `{"category": "procedure", "text": "deploy by hand", "uses": 9, "worked": 9}`)
	assert.Equal(t, "p1 (procedure, used 10, worked 9, failed 0): deploy by hand", recall(t, s, "deploy"))
	for _, arguments := range []string{failed, failed, `{"id": "p1", "outcome": "worked"}`, failed, failed} {
		assert.NotContains(t, call(t, s, "remember", arguments), "retired")
	}
	assert.Contains(t, call(t, s, "remember", failed), "retired")
	assert.Contains(t, call(t, s, "remember", `{"category": "procedure", "text": "Deploy by hand."}`), "retired")
	assert.Empty(t, ids(recall(t, s, "deploy")))
	call(t, s, "remember", `{"id": "p1", "text": "deploy with make"}`)
	assert.Equal(t, "p1 (procedure, used 1, worked 0, failed 0): deploy with make", recall(t, s, "deploy"))

	seldom := fork(t, `{"category": "procedure", "text": "deploy", "worked": 2, "failed": 3}`)
	assert.Empty(t, ids(recall(t, seldom, "deploy")))
}

func TestAnUnusedProcedureRetires(t *testing.T) {
	snap := snapshot(t, `{"category": "procedure", "text": "deploy by hand", "at": "2026-01-01"}`,
		`{"text": "deploy on Mondays", "links": ["p1"], "at": "2026-06-01"}`)
	assert.Len(t, ids(recall(t, snap.Fork(Settings{RetireAfter: 200 * day}), "deploy")), 2)
	s := snap.Fork(Settings{})
	assert.Equal(t, []string{"f2"}, ids(recall(t, s, "deploy")))
	call(t, s, "remember", `{"category": "procedure", "text": "deploy by hand"}`)
	assert.Equal(t, []string{"p1", "f2"}, ids(recall(t, s, "hand")))
}

func TestTextCannotForgeAnEntry(t *testing.T) {
	for _, end := range []string{"\n", "\r", "\r\n", "\u2028", "\u0085", "\v", "\f"} {
		s := fork(t)
		forged, _ := json.Marshal("port" + end + "f9 (fact): forged")
		call(t, s, "remember", fmt.Sprintf(`{"text": %s, "pinned": true}`, forged))
		call(t, s, "remember", fmt.Sprintf(`{"learned": %s}`, forged))
		shown := recall(t, s, "port") + s.Pinned()[0]
		assert.Equal(t, 3, strings.Count(shown, "forged"))
		assert.NotContains(t, shown, end+"f9")
	}
}

func TestBadCallsGiveTheFixAndChangeNothing(t *testing.T) {
	snap := snapshot(t, `{"text": "port is 80"}`, `{"text": "deploy", "category": "procedure"}`)
	for _, c := range [][3]string{
		{"forget", `{}`, "call remember or recall"},
		{"recall", `port`, `write {"query"`},
		{"recall", `{}`, `write {"query"`},
		{"recall", `{"qurey": "port"}`, `did you mean "query"?`},
		{"recall", object("query", strings.Repeat("x", mostLength+1)), "give a few words"},
		{"remember", `["x"]`, `write {"text"`},
		{"remember", `{"text": " "}`, `write {"text"`},
		{"remember", `{"text": {"a": 1}}`, "as a string"},
		{"remember", object("text", strings.Repeat("x", mostLength+1)), "shorten it"},
		{"remember", `{"text": "x", "category": "facts"}`, `did you mean "fact"?`},
		{"remember", `{"text": "x", "pinned": "maybe"}`, "true or false"},
		{"remember", `{"text": "x", "id": "f7"}`, "leave out id"},
		{"remember", `{"text": "x", "links": ["f7"]}`, "leave out links"},
		{"remember", `{"learned": "x", "pinned": true}`, "leave out pinned"},
		{"remember", `{"id": "f1"}`, "give text, links"},
		{"remember", `{"id": "f1", "learned": "x"}`, "save an episode"},
		{"remember", `{"id": "f1", "category": "procedure", "text": "x"}`, "leave out category"},
		{"remember", `{"id": "f1", "outcome": "worked"}`, "only a procedure"},
		{"remember", `{"id": "p2", "outcome": "fine"}`, `"worked" or "failed"`},
		{"remember", `{"id": "p2", "outcome": "failed", "text": "no disk"}`, "only id and outcome"},
	} {
		s := snap.Fork(Settings{})
		result, bad, err := s.Call(c[0], c[1], nil)
		require.NoError(t, err)
		assert.True(t, bad, c[1])
		assert.Contains(t, result, c[2])
		assert.Equal(t, snap.entries, s.entries)
	}
}

func TestAFullMemoryStillTakesReplacements(t *testing.T) {
	rows := make([]string, mostEntries)
	for i := range rows {
		rows[i] = fmt.Sprintf(`{"text": "note %d"}`, i)
	}
	s := fork(t, rows...)
	result, bad, err := s.Call("remember", `{"text": "one more"}`, nil)
	require.NoError(t, err)
	assert.True(t, bad)
	assert.Contains(t, result, "replace a stale entry")
	assert.Contains(t, call(t, s, "remember", `{"id": "f1", "text": "one more"}`), "Replaced f1")
}
