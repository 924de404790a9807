package scene

import (
	"encoding/hex"
	"maps"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/imagefile"
	"github.com/masterwork/masterwork/internal/limit"
	"github.com/masterwork/masterwork/internal/table"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/seal"
)

// A Case is one row, and the question made from it.
type Case struct {
	ID      string
	Row     table.Row
	History []chat.Message
	Input   string
	Images  []imagefile.File
	// InputHash is alike for cases that put the same thing to an arm, spacing aside.
	InputHash seal.Digest
	// RowHash is alike for the same row in any scene.
	RowHash seal.Digest
	// WrittenHash is the RowHash that a scene without images gives the row. It is set only in a scene with them.
	WrittenHash *seal.Digest
	// ValuePrints are short hashes that outlast a reworded ask.
	ValuePrints []uint64
	// TextPrints are the hashes that a scene without images would give the case. They are looked for in a ledger
	// and never written there, or the same question about another image would count as seen.
	TextPrints []uint64
}

// Size is the bytes that the case puts to an arm. An image counts as a text of as many tokens.
func (c *Case) Size() int {
	size := len(c.Input) + len(c.Images)*cell.ImageSize
	for _, m := range c.History {
		size += len(m.Content)
		for _, call := range m.Calls {
			size += len(call.Arguments)
		}
	}
	return size
}

func (l loader) loadCases() (err error) {
	columns := slices.Sorted(maps.Keys(l.uses))
	rows := []table.Row{{Place: l.Place}}
	if l.HasCases() {
		rows, err = readRows(l.Scene.Scene.Cases, columns, l.comparedColumns(), l.noteOnScene)
		if err != nil {
			return err
		}
	} else if len(columns) > 0 {
		return fault.At(l.uses[columns[0]], "uses the column %q, but the scene has no cases", columns[0]).
			Hint(`add cases: "FILE.csv"`)
	}

	if err := vetImagesColumn(l.Scene.Scene, rows); err != nil {
		return err
	}

	firstRead := l.rowsAsFirstRead(len(rows))
	var packed table.Row
	for i, row := range rows {
		if err := l.checkRow(row, columns); err != nil {
			return err
		}
		c, err := l.readCase(row, packed)
		if err != nil {
			return err
		}
		packed = c.Row
		rows[i] = table.Row{} // the packed row takes its place in memory
		c.ValuePrints = l.firstReadPrints(c, firstRead(i, packed))
		if err := l.addCase(c); err != nil {
			return err
		}
	}
	// The prints of a case with images depend on the other cases' images.
	if l.toShow && l.Images == "" {
		l.unprinted = printer{l.Scene, columns}.views()
		return l.hashCases()
	}
	l.noteOnCases(len(rows), columns)
	printer{l.Scene, columns}.fingerprint()
	return l.hashCases()
}

// comparedColumns are those whose value a reply must equal.
func (l loader) comparedColumns() (columns []string) {
	for _, c := range l.checks {
		if c.comparesValues {
			columns = append(columns, c.columns...)
		}
	}
	return columns
}

// HashOfCases is the [Hashes] part of a scene that has these cases.
func HashOfCases(cases []*Case) string {
	contents := make([]string, len(cases))
	for i, c := range cases {
		contents[i] = c.RowHash.String()
		if calls, _ := countCalls(c.History); calls > 0 {
			// The first release sent the same row without them, so its runs must not be resumed.
			contents[i] += " with its calls"
		}
	}
	slices.Sort(contents) // the order of rows changes nothing
	return seal.Hash(contents...)
}

func (l loader) hashCases() error {
	l.Hashes.Cases = HashOfCases(l.Cases)
	if !l.HasCases() {
		return nil
	}
	// A standing gate lets cases be added and dropped again, so the cases alone would not freeze the filter.
	where, err := parseWhere(l.Scene.Scene.Cases.Place+".where", l.Scene.Scene.Cases.Where)
	if len(where) > 0 {
		l.Hashes.Setting["where"] = where.hash()
	}
	return err
}

// readCase makes a case of a row, which it packs like an earlier one.
func (l loader) readCase(row, like table.Row) (*Case, error) {
	asFirstRead := l.HasCases() && l.Scene.Scene.Cases.AsFirstRead
	if l.Images == "" {
		return l.newCase(row.Pack(like), asFirstRead)
	}
	named, images, err := l.images.named(row, l.Images)
	if err != nil {
		return nil, err
	}
	c, err := l.newCase(named.Pack(like), asFirstRead)
	if err != nil {
		return nil, err
	}
	c.Images = images
	c.InputHash = withImages(c.InputHash, c)
	c.WrittenHash = new(hashRow(row))
	return c, nil
}

// addCase drops a row that repeats an earlier one.
func (l loader) addCase(c *Case) error {
	n := int(l.ids.Add(c.ID))
	if n > len(l.Cases) {
		l.Cases = append(l.Cases, c)
		return nil
	}
	if twin := l.Cases[n-1]; twin.RowHash != c.RowHash {
		return fault.At(c.Row.Place, "the id %s is also that of %s", text.Excerpt(c.ID), twin.Row.Place).
			Hint("give each case its own id, or remove the id column")
	}
	return nil
}

func (l loader) checkRow(row table.Row, columns []string) error {
	if err := refuseUnread(row, "id"); err != nil {
		return err
	}
	for _, column := range columns {
		if l.Images != "" && column == l.Images {
			continue // it may be empty, and is checked as it is read
		}
		if err := refuseUnread(row, column); err != nil {
			return err
		}
		value, present := row.Lookup(column)
		switch {
		case column == l.History && (present || len(l.Cases) > 0): // a case may have no earlier turns
		case !present:
			return fault.At(l.uses[column], "uses the column %q, which %s does not have", column, row.Place).
				Hint("%s", row.Suggest(column))
		case value == nil:
			return fault.At(row.Place, "the column %q is null", column).Hint("fill it in, or remove the row")
		}
	}
	for _, c := range l.checks {
		if err := c.vetRow(row); err != nil {
			return err
		}
	}
	return nil
}

func (l loader) newCase(row table.Row, asFirstRead bool) (c *Case, err error) {
	c = &Case{Row: row, Input: l.ask.fill(row), RowHash: hashRow(row)}
	if len(c.Input) > limit.Case {
		return nil, fault.At(row.Place, "the question is larger than the limit of %s", limit.Size(limit.Case)).
			Hint("shorten the case or the ask")
	}
	if l.Ask != "" && strings.TrimSpace(c.Input) == "" {
		return nil, fault.At(row.Place, "the question is empty").
			Hint("fill in %s, or remove the row", strings.Join(l.ask.columns, " and "))
	}
	if turns, _ := row.Text(l.History); l.History != "" && strings.TrimSpace(turns) != "" {
		c.History, err = parseHistory(turns, asFirstRead)
		if err != nil {
			return nil, fault.At(row.Place, "the column %q is not a list of earlier turns: %v", l.History, err).
				Hint(`write it as [{"role": "user", "content": "..."}, {"role": "assistant", "content": "..."}]`)
		}
	}
	if slices.Contains(row.Columns(), "id") {
		id, _ := row.Text("id")
		c.ID = strings.TrimSpace(id)
		if c.ID == "" || len(c.ID) > 1000 {
			return nil, fault.At(row.Place, "the id is empty or very long").
				Hint("give each case a short id, or remove the id column")
		}
	} else if l.HasCases() {
		c.ID = hex.EncodeToString(c.RowHash[:8])
	}
	c.InputHash, err = l.Setting.inputHash(c)
	return c, err
}

func hashRow(row table.Row) seal.Digest {
	parts := make([]string, 0, 16)
	for _, column := range row.Columns() {
		value, _ := row.Text(column)
		parts = append(parts, column, value)
	}
	return seal.Sum(parts...)
}
