package compress

import "github.com/masterwork/masterwork/internal/chat"

// viewWithin returns a view that pruning can bring within the limit, if any can be.
func viewWithin(messages []chat.Message, start, limit int) *view {
	v := newView(messages, start, false)
	if limit > 0 && v.size > limit && v.cutTo(limit) {
		// What is left must not lean on keys or values in a message that has been cut.
		v = newView(messages, start, true)
		v.cutTo(limit)
	}
	return v
}

// cutTo cuts the oldest messages, and reports whether it had to. It goes over
// every earlier request too, so that what one of them lost never comes back.
func (v *view) cutTo(limit int) bool {
	starts := recentStarts(v.messages)
	least := 0         // the smallest that the request could be
	var floors []int   // the same of each draft that it may touch
	cuts, seen := 0, 0 // drafts cut, and drafts that an earlier request might touch
	for n := 0; n <= len(v.messages); n++ {
		if n > 0 {
			least += sizeOf(v.messages[n-1])
		}
		if n < len(v.messages) && v.messages[n].Role != chat.Assistant {
			continue
		}
		for len(floors) < len(v.drafts) && v.drafts[len(floors)].index < starts[n] {
			d := v.drafts[len(floors)]
			v.setAll(d, remnant)
			floors, least = append(floors, d.size()), least-len(d.content)+d.size()
			v.setAll(d, original)
		}
		for ; least > limit && cuts < len(floors); cuts++ {
			d := v.drafts[cuts]
			v.setAll(d, remnant)
			d.cut, d.sudden = true, cuts >= seen
			least, v.size = least-floors[cuts]+d.size(), v.size-floors[cuts]+d.size()
		}
		seen = len(floors)
	}
	return cuts > 0
}
