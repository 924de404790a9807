package harness

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/specs"
)

func reflectingOn(t *testing.T, rows string) specs.Harness {
	path := filepath.Join(t.TempDir(), "notes.jsonl")
	require.NoError(t, os.WriteFile(path, []byte(rows), 0o666))
	return specs.Harness{Memory: &specs.Memory{Reflect: true, Snapshot: specs.File{Path: path}}}
}

func (p *played) saved() (episodes []string) {
	for _, a := range p.asides {
		if episode, is := strings.CutPrefix(a.Text, "saved "); is {
			episodes = append(episodes, episode)
		}
	}
	return episodes
}

func TestWhatWasRecalledStaysAsItWasWhileTheMemoryChanges(t *testing.T) {
	spec := reflectingOn(t, `{"text": "To mend, edit."}`+"\n"+`{"text": "Mend gently.", "pinned": true}`+"\n"+`{"text": "Ana is on call."}`)
	p := play(t, spec, 4, `test {}`, `remember {"id": "f1", "text": "To mend, wait."}`, "Stuck.", `edit {}`, "Done.")
	assert.Equal(t, "Mend it.\n\n"+recalledHeading+"f1 (fact): To mend, edit.", p.requests[0].Messages[2].Content)
	for i, req := range p.requests[1:] {
		before := p.requests[i].Messages
		assert.Equal(t, before, req.Messages[:len(before)])
	}
	require.Len(t, p.saved(), 2)
	assert.Equal(t, `e4 (episode): The task was: Mend it.
  tried: test {} gave: test says no
  | edit {} gave: edit says no
  decided: Done.
  learned: The last result was: edit says no`, p.saved()[1])
	assert.True(t, strings.HasPrefix(p.saved()[0], "e4 "), "the later ending takes the place of the earlier")
}

func TestABriefingsObjectiveIsTheTaskAlone(t *testing.T) {
	spec := reflectingOn(t, `{"text": "To mend, edit."}`)
	spec.Briefing = &specs.Briefing{Learned: 6}
	assert.Contains(t, play(t, spec, 2, `test {}`).last().Content, "Objective: Mend it.\nDone when")
}

func TestACrowdedMemoryWarnsAndLeavesRoomToRemember(t *testing.T) {
	var rows strings.Builder
	for n := range 9000 {
		fmt.Fprintf(&rows, "{\"id\": \"n%d\", \"text\": \"%[1]d\"}\n", n)
	}
	p := play(t, reflectingOn(t, rows.String()), 1, `remember {"text": "Ana is on call."}`, "Done.")
	assert.Equal(t, "Done.", p.text)
	assert.Equal(t, "Saved as f9001.", p.last().Content)
	assert.Empty(t, p.saved())
	assert.Contains(t, p.asides[len(p.asides)-1].Warning, "no episode was saved: the memory holds 9000 entries or more")
}

func TestAnEpisodeFitsAnEntryAndHoldsNoSecret(t *testing.T) {
	const secret = "ghp_0123456789abcdefghijABCDEFGHIJ012345"
	long := secret + strings.Repeat(" é long words", 5000)
	turns := []chat.Message{{Role: chat.User, Content: long}}
	for n := range 1000 {
		id := fmt.Sprint(n)
		turns = append(turns,
			chat.Message{Role: chat.Assistant, Content: long[:900], Calls: []chat.Call{{ID: id, Name: "run", Arguments: long[:900]}}},
			chat.Message{Role: chat.Result, CallID: id, Content: long[:900]})
	}
	h, err := Load(reflectingOn(t, `{"text": "Ana is on call."}`))
	require.NoError(t, err)
	episode := episodeOf(chat.Request{Messages: turns}, checkings{reds: 1000, latest: "green", said: long}, nil)
	_, shown, err := h.snapshot.Fork(h.memorySettings()).Record("", episode)
	require.NoError(t, err)
	assert.Contains(t, shown, "1000 calls, of which the last were:")
	assert.NotContains(t, shown, "ghp_")
}

func TestTheTaskIsTheLastThingAskedUnlessThereAreTools(t *testing.T) {
	var req chat.Request
	for _, role := range []string{chat.User, chat.User, chat.Assistant, chat.User} {
		req.Messages = append(req.Messages, chat.Message{Role: role})
	}
	assert.Equal(t, 3, taskOf(req))
	req.Tools = slices.Clone(tools)
	assert.Equal(t, 1, taskOf(req))
}

// finishing is a model whose every reply ends in that way.
type finishing chat.Finish

func (f finishing) Reply(context.Context, chat.Request) (chat.Reply, error) {
	return chat.Reply{Text: "I will", Finish: chat.Finish(f)}, nil
}

func TestAReplyThatWasCutOffIsNoEnding(t *testing.T) {
	h, err := Load(reflectingOn(t, `{"text": "Ana is on call."}`))
	require.NoError(t, err)
	for finish, episodes := range map[chat.Finish]int{chat.Stopped: 1, chat.CutOff: 0, chat.Overflowed: 0} {
		p := &played{}
		req := chat.Request{Messages: []chat.Message{{Role: chat.User, Content: "Hi."}}, Log: func(a chat.Aside) { p.asides = append(p.asides, a) }}
		_, err := h.ForCell(finishing(finish)).Reply(t.Context(), req)
		require.NoError(t, err)
		assert.Len(t, p.saved(), episodes)
	}
}
