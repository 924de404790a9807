package scene

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/table"
	"github.com/masterwork/masterwork/internal/text"
)

// The names that files of preferences give to their columns and votes.
var (
	replyStems   = []string{"text", "output", "response", "reply", "answer", "completion"}
	placeEndings = [][2]string{{"_1", "_2"}, {"1", "2"}, {"_a", "_b"}, {"_A", "_B"}}
	// ranked need no label, since the first is the better.
	ranked       = [2]string{"chosen", "rejected"}
	inputColumns = []string{"input", "prompt", "instruction", "question"}
	voteColumns  = []string{"label", "winner"}
	otherVotes   = map[string]string{
		"a": First, "model_a": First, "first": First,
		"b": Second, "model_b": Second, "second": Second,
		"tie (bothbad)": Tie,
	}
)

// Swapped is the same vote, on the replies in the other order.
func Swapped(vote string) string {
	switch vote {
	case First:
		return Second
	case Second:
		return First
	}
	return vote
}

// Swapped is a pair's question with its replies in the other order.
func (q Question) Swapped() Question {
	q.Fields, q.swapped = q.swapped, q.Fields
	q.Label = Swapped(q.Label)
	return q
}

// columnsOfBoth are the pairs of columns in which an exam may have a field of the two replies.
func columnsOfBoth(field string) (pairs [][2]string) {
	stems := []string{field}
	if field == "text" {
		stems = replyStems
	}
	for _, stem := range stems {
		for _, ending := range placeEndings {
			pairs = append(pairs, [2]string{stem + ending[0], stem + ending[1]})
		}
	}
	if field == "text" {
		pairs = append(pairs, ranked)
	}
	return pairs
}

// columnsOfPairs are all that an exam of pairs may be read from, beside the fields' own names.
func columnsOfPairs() []string {
	columns := slices.Concat(inputColumns, voteColumns)
	for _, pair := range slices.Concat(columnsOfBoth("text"), columnsOfBoth("events")) {
		columns = append(columns, pair[:]...)
	}
	return columns
}

// pairQuestion reads a row as two rows of a rubric's exam, one for each reply.
func (r *Rubric) pairQuestion(row table.Row, finder imageFinder) (q Question, err error) {
	var sides [2][]Field
	for _, name := range r.Fields {
		columns, err := columnsInPair(row, name)
		if err != nil {
			return q, err
		}
		for n, column := range columns {
			f, err := q.read(row, name, column, finder)
			if err != nil {
				return q, err
			}
			sides[n] = append(sides[n], fromMessages(f))
		}
	}
	q.Fields, q.swapped = SideBySide(sides[0], sides[1]), SideBySide(sides[1], sides[0])
	q.Label, err = r.voteIn(row)
	return q, err
}

// columnsInPair finds where a row has a field of each reply. A field that they share has one column.
func columnsInPair(row table.Row, field string) ([2]string, error) {
	if !(Field{Name: field}).ArmsOwn() {
		column := field
		if i := slices.IndexFunc(inputColumns, hasIn(row)); field == "input" && i >= 0 {
			column = inputColumns[i]
		}
		return [2]string{column, column}, nil
	}
	for _, pair := range columnsOfBoth(field) {
		if hasIn(row)(pair[0]) && hasIn(row)(pair[1]) {
			return pair, nil
		}
	}
	return [2]string{}, fault.At(row.Place, "has no two columns with the %s of the replies", field).
		Hint("name them %s and %s; it has %s", inPlace(field, First), inPlace(field, Second),
			text.List(row.Columns(), 12))
}

func hasIn(row table.Row) func(column string) bool {
	return func(column string) bool {
		_, present := row.Text(column)
		return present
	}
}

// fromMessages spells an input or a reply that is a list of messages, as masterwork pairs writes them.
func fromMessages(f Field) Field {
	var messages []chat.Message
	if json.Unmarshal([]byte(f.Text), &messages) != nil || len(messages) == 0 || messages[0].Role == "" {
		return f
	}
	messages = slices.DeleteFunc(messages, func(m chat.Message) bool { return m.Role == chat.System })
	switch {
	case f.Name == "input":
		f.Text = spellInput(cell.EarlierEvents(messages))
	case f.Name == "text" && len(messages) > 0:
		f.Text = messages[len(messages)-1].Content
	}
	return f
}

// voteIn reads which of a row's replies is the better. It refuses 0, which may mean the first or a tie.
func (r *Rubric) voteIn(row table.Row) (string, error) {
	if replies, _ := columnsInPair(row, "text"); replies == ranked {
		return First, nil
	}
	const way = `write 1, 2 or tie in the column label, for the reply that is better`
	i := slices.IndexFunc(voteColumns, hasIn(row))
	if i < 0 {
		return "", fault.At(row.Place, "has no label").Hint(way)
	}
	written, _ := row.Text(voteColumns[i])
	if vote, known := r.Find(written); known {
		return vote.Name, nil
	}
	if vote, known := otherVotes[strings.ToLower(strings.TrimSpace(written))]; known {
		return vote, nil
	}
	return "", fault.At(row.Place, "the column %s holds %s, which names neither reply", voteColumns[i],
		text.Excerpt(written)).Hint(way)
}

// ExamColumns are those that an exam needs, beside label.
func (r *Rubric) ExamColumns() (columns []string) {
	for _, name := range r.Fields {
		if r.Pairwise && (Field{Name: name}).ArmsOwn() {
			columns = append(columns, inPlace(name, First), inPlace(name, Second))
		} else {
			columns = append(columns, name)
		}
	}
	return columns
}
