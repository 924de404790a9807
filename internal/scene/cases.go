package scene

import (
	"encoding/hex"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/limit"
	"github.com/masterwork/masterwork/internal/table"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/seal"
	"github.com/masterwork/masterwork/specs"
)

// A Case is one row, and the question made from it.
type Case struct {
	ID      string
	Row     table.Row
	History []chat.Message
	Input   string
	// InputHash is alike for cases that put the same thing to an arm, spacing aside.
	InputHash seal.Digest
	// RowHash is alike for the same row in any scene.
	RowHash seal.Digest
	// ValuePrints are short hashes that outlast a reworded ask.
	ValuePrints []uint64
}

// Size is the bytes that the case puts to an arm.
func (c *Case) Size() int {
	size := len(c.Input)
	for _, m := range c.History {
		size += len(m.Content)
	}
	return size
}

func (s *Scene) loadCases(uses map[string]string) error {
	columns := slices.Sorted(maps.Keys(uses))
	rows := []table.Row{{Place: s.Place}}
	if s.HasCases() {
		var err error
		if rows, err = readRows(s.Scene.Cases, columns); err != nil {
			return err
		}
	}
	var contents []string
	var last table.Row
	for i, row := range rows {
		rows[i], last = table.Row{}, row.Pack(last)
		if err := s.checkRow(row, uses, columns); err != nil {
			return err
		}
		c, err := s.newCase(last)
		if err != nil {
			return err
		}
		if n := int(s.ids.Add(c.ID)); n > len(s.Cases) {
			s.Cases, contents = append(s.Cases, c), append(contents, c.RowHash.String())
		} else if twin := s.Cases[n-1]; twin.RowHash != c.RowHash {
			return fault.At(row.Place, "the id %s is also that of %s", text.Excerpt(c.ID), twin.Row.Place).
				Hint("give each case its own id, or remove the id column")
		}
	}
	if repeats := len(rows) - len(s.Cases); repeats > 0 {
		s.Notes = append(s.Notes, fmt.Sprintf("scene %s: identical rows are one case, so %s make %s",
			s.Name, text.Count(len(rows), "row"), text.Count(len(s.Cases), "case")))
	}
	if len(s.Cases) > 1 && s.Ask != "" && len(s.ask.columns) == 0 && s.History == "" && s.setupColumns == nil {
		s.Notes = append(s.Notes, fmt.Sprintf("scene %s: its ask holds no {{column}}, in double braces, so all its cases put the same question and are one unit", s.Name))
	}
	s.fingerprint(columns)
	slices.Sort(contents) // the order of rows changes nothing
	s.Hashes.Cases = seal.Hash(contents...)
	return nil
}

func readRows(from *specs.Cases, columns []string) (rows []table.Row, err error) {
	if from.File.Path == "" {
		rows, err = table.ParseJSON(from.Place, from.Inline, table.Options{})
		for i := range rows {
			rows[i].Place = fmt.Sprintf("%s[%d]", from.Place, i)
		}
	} else {
		rows, err = table.Read(from.File.Path, table.Options{Path: from.Path, Columns: append([]string{"id"}, columns...)})
	}
	switch {
	case err != nil:
		return nil, fault.Within(from.Place, err)
	case len(rows) == 0:
		return nil, fault.At(from.Place, "there are no cases in it").Hint("add rows; in a CSV file they go under a header that names the columns")
	case from.Skip >= len(rows):
		return nil, fault.At(from.Place, "skips %d of its %s, which leaves no cases", from.Skip, text.Count(len(rows), "row")).Hint("lower skip")
	}
	if rows = rows[from.Skip:]; from.Limit > 0 && from.Limit < len(rows) {
		rows = slices.Clone(rows[:from.Limit])
	}
	return rows, nil
}

func (s *Scene) checkRow(row table.Row, uses map[string]string, columns []string) error {
	for _, column := range columns {
		value, present := row.Values[column]
		switch {
		case column == s.History && (present || len(s.Cases) > 0): // a case may have no earlier turns
		case !present:
			return fault.At(uses[column], "uses the column %q, which %s does not have", column, row.Place).
				Hint("%s", text.Suggest(column, row.Columns()))
		case value == nil:
			return fault.At(row.Place, "the column %q is null", column).Hint("fill it in, or remove the row")
		}
	}
	for _, c := range s.checks {
		if err := c.vet(row); err != nil {
			return err
		}
	}
	return nil
}

func (s *Scene) newCase(row table.Row) (*Case, error) {
	c := &Case{Row: row, Input: s.ask.fill(row)}
	if len(c.Input) > limit.Case {
		return nil, fault.At(row.Place, "the question is larger than the limit of %s", limit.Size(limit.Case)).Hint("shorten the case or the ask")
	}
	if s.Ask != "" && strings.TrimSpace(c.Input) == "" {
		return nil, fault.At(row.Place, "the question is empty").Hint("fill in %s, or remove the row", strings.Join(s.ask.columns, " and "))
	}
	if turns, _ := row.Text(s.History); s.History != "" && strings.TrimSpace(turns) != "" {
		var err error
		if c.History, err = parseHistory(turns); err != nil {
			return nil, fault.At(row.Place, "the column %q is not a list of earlier turns: %v", s.History, err).
				Hint(`write it as [{"role": "user", "content": "..."}, {"role": "assistant", "content": "..."}]`)
		}
	}

	said, whole := make([]string, 0, 4), make([]string, 0, 16)
	for _, m := range c.History {
		said = append(said, m.Role, text.Squeeze(m.Content))
	}
	for _, column := range s.setupColumns { // one question about two states of the workdir is two inputs
		value, _ := row.Text(column)
		said = append(said, value)
	}
	for _, column := range row.Columns() {
		value, _ := row.Text(column)
		whole = append(whole, column, value)
	}
	c.InputHash, c.RowHash = seal.Sum(append(said, text.Squeeze(c.Input))...), seal.Sum(whole...)

	if slices.Contains(row.Columns(), "id") {
		id, _ := row.Text("id")
		if c.ID = strings.TrimSpace(id); c.ID == "" || len(c.ID) > 1000 {
			return nil, fault.At(row.Place, "the id is empty or very long").Hint("give each case a short id, or remove the id column")
		}
	} else if s.HasCases() {
		c.ID = hex.EncodeToString(c.RowHash[:8])
	}
	if s.World != nil {
		var err error
		c.InputHash, err = s.openingHash(c)
		return c, err
	}
	if s.Ask == "" { // recorded arms were asked elsewhere, so only the id and the scores are known
		known := []string{"id", c.ID}
		for _, axis := range s.Axes {
			known = append(known, axis.Name)
		}
		c.InputHash = seal.Sum(known...)
	}
	return c, nil
}

func parseHistory(turns string) (history []chat.Message, err error) {
	if json.Unmarshal([]byte(turns), &history) != nil {
		return nil, fmt.Errorf("found %s", text.Excerpt(turns))
	}
	for _, m := range history {
		if m.Role != chat.User && m.Role != chat.Assistant {
			return nil, fmt.Errorf("a role is user or assistant, not %s", text.Excerpt(m.Role))
		}
	}
	return history, nil
}
