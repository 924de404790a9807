package mine

import (
	"regexp"
	"strings"
	"time"

	"github.com/masterwork/masterwork/internal/app/mine/logs"
	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/text"
)

// The signs of a correction, in lower case. Each adds to its strength.
var (
	objects = regexp.MustCompile(`^\W*((no+|nope|wrong|incorrect|stop|wait)( ?[,.!:;—-]|$)|` +
		`no (not|don'?t|i|you|that|the|use|it)\b|` +
		`(please )?(don'?t|do not|never|stop \w+ing|undo|revert)\b|not (that|this|like|quite|there|what)\b|actually,)`)
	blames = regexp.MustCompile(`\b((that|this|it)('?s| is| was) (not (right|correct|true|it)|wrong|incorrect)|` +
		`not what i|` +
		`i (said|told you|meant|asked (you|for)|didn'?t (ask|say|want)|never (asked|said))|why (did|would) you|` +
		`you('re| are) wrong|` +
		`you (forgot|missed|broke|ignored|misread|misunderstood|didn'?t|did not|shouldn'?t|should not|were supposed)|` +
		`still (fail|broken|wrong|not work|doesn'?t|does not)\w*|` +
		`(that|this|it) (didn'?t|doesn'?t|did not|does not) work)\b`)
	harmless = regexp.MustCompile(`^\W*(no\W+(thank|that'?s (all|fine|it|ok))|don'?t (worry|forget)|never ?mind)`)
)

// strength is 0 for a message that does not look like a correction. asked says
// that the agent ended with a question, to which "no" is only an answer.
func strength(message string, interrupted, asked bool) (n int) {
	opening := strings.ReplaceAll(strings.ToLower(message[:min(len(message), 300)]), "’", "'")
	if interrupted && !resumes.MatchString(opening) {
		n += 2
	}
	if blames.MatchString(opening) {
		n += 2
	}
	if !asked && objects.MatchString(opening) && !harmless.MatchString(opening) {
		n++
	}
	return n
}

var resumes = regexp.MustCompile(`^\W*(please )?(continue|go on|go ahead|carry on|proceed|resume|ok|yes)\W*$`)

// A dialogue is the latest of what the person and the agent said to each other.
type dialogue struct {
	turns       []chat.Message
	question    *row // the person's latest message
	reply       *row // the agent's latest message or call since then
	interrupted bool
}

// What a case keeps of a conversation.
const (
	mostTurns    = 10
	turnBytes    = 2000
	messageBytes = 8000
)

func (d *dialogue) see(r *row, at time.Time, f *findings, counts bool) {
	d.interrupted = d.interrupted || r.Interrupts
	switch {
	case r.Author == logs.Assistant && r.Type == cell.ToolCall:
		d.reply, d.interrupted = r, false
	case r.Author == logs.Assistant && r.Type == cell.Message:
		d.reply, d.interrupted = r, false
		d.add(chat.Assistant, r.Content, f)
	case r.Author == logs.Person && r.Type == logs.Attachment:
		d.add(chat.User, r.Content, f)
	case r.Author == logs.Person:
		if d.reply != nil {
			asked := d.reply.Type == cell.Message && strings.HasSuffix(strings.TrimSpace(d.reply.Content), "?")
			if n := strength(r.Content, d.interrupted, asked); n > 0 && counts {
				d.corrected(r, n, at, f)
			}
			if n := len(d.turns); n > 0 && d.turns[n-1].Role == chat.User {
				d.add(chat.Assistant, "[tool calls]", f)
			}
		}
		d.question, d.reply, d.interrupted = r, nil, false
		d.add(chat.User, r.Content, f)
	}
}

// add keeps the roles alternating: the person's messages are joined, and the agent's last stands for its turn.
func (d *dialogue) add(role, content string, f *findings) {
	if f.cases.most == 0 {
		return
	}
	if n := len(d.turns) - 1; n >= 0 && d.turns[n].Role == role {
		if role == chat.User {
			content = d.turns[n].Content + "\n\n" + content
		}
		d.turns = d.turns[:n]
	} else if n < 0 && role != chat.User {
		return
	}
	d.turns = append(d.turns, chat.Message{Role: role, Content: cut(content, messageBytes)})
	if len(d.turns) > mostTurns+2 {
		d.turns = d.turns[2:]
	}
}

func (d *dialogue) corrected(r *row, strength int, at time.Time, f *findings) {
	f.corrected++
	f.corrections.offer(0, float64(strength), func() Card {
		c := card(Correction, strength, text.Head(r.Content, 60), d.question, d.reply, r)
		c.Source = source(r.in.File, r.Line)
		return c
	})
	if len(d.turns) == 0 {
		return // nothing was asked, or no cases are wanted
	}
	f.cases.offer(0, float64(strength), func() draftCase {
		c := draftCase{
			Correction:   cut(r.Content, turnBytes),
			Source:       source(r.in.File, r.Line),
			Conversation: r.in.ID,
			family:       r.in.Family,
			at:           at,
		}
		turns := d.turns
		if n := len(turns) - 1; turns[n].Role == chat.Assistant {
			c.Reply = cut(turns[n].Content, turnBytes)
			turns = turns[:n]
		}
		c.Question = turns[len(turns)-1].Content
		c.History = []turn{}
		for _, t := range turns[:len(turns)-1] {
			c.History = append(c.History, turn{t.Role, cut(t.Content, turnBytes)})
		}
		return c
	})
}

func cut(s string, most int) string {
	if len(s) <= most {
		return s
	}
	return text.Prefix(s, most) + " [cut]"
}
