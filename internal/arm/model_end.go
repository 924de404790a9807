package arm

import (
	"slices"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/harness"
)

// tellEnd tells the harness if a turn's calls have ended an episode or the cell, since no request will show it that.
// events counts the visit's, with its answer to that turn.
func (p modelPlayer) tellEnd(play *cell.Play, req chat.Request, reply chat.Reply, answer []cell.Event, events int) {
	ender, listens := p.model.(harness.Ender)
	if !listens || len(reply.Calls) == 0 {
		return
	}
	if last := len(answer) - 1; last >= 0 && answer[last].Type == cell.Episode {
		answer, events = answer[:last], events-1
	} else if play.Ending == "" {
		return
	}
	req.Messages = p.extend(slices.Clip(req.Messages), reply, answer, false)
	req.Log = func(aside chat.Aside) { play.Note(events, aside) }
	ender.End(req)
}
