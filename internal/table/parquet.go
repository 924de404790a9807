package table

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"
)

// pandasIndex is the column in which pandas keeps the numbers of a filtered frame's rows.
const pandasIndex = "__index_level_0__"

func parseParquet(name, content string, opt Options) (rows []Row, err error) {
	file, err := parquet.OpenFile(strings.NewReader(content), int64(len(content)),
		parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true))
	if err != nil {
		return nil, err
	}
	if err := declaredSize(name, file.Metadata()).check(); err != nil {
		return nil, err
	}
	if err := checkLZ4(content, file.Metadata()); err != nil {
		return nil, err
	}
	var header []string
	for _, column := range file.Root().Columns() {
		header = append(header, column.Name())
	}
	if err := distinct(name, header); err != nil {
		return nil, err
	}
	r := parquetReader{expansion: expansion{name: name}, root: file.Root()}
	r.leaves = make([][]parquet.Value, len(file.Schema().Columns()))
	for _, group := range file.RowGroups() {
		rows, err = r.appendGroup(rows, group)
		if err != nil {
			return nil, err
		}
	}
	if int64(len(rows)) != file.NumRows() {
		return nil, fmt.Errorf("it holds %d of its %d rows", len(rows), file.NumRows())
	}
	dropNullFields(rows, opt)
	return rows, nil
}

// declaredSize is what the footer says that the file expands to.
func declaredSize(name string, footer *format.FileMetaData) *expansion {
	e := &expansion{name: name, rows: footer.NumRows}
	for _, group := range footer.RowGroups {
		for _, chunk := range group.Columns {
			e.values += chunk.MetaData.NumValues
			e.bytes += chunk.MetaData.TotalUncompressedSize
		}
	}
	return e
}

// A parquetReader puts rows together from the values of their leaf columns.
// The library's own maps would lose what a value means, such as that a number is a date.
type parquetReader struct {
	expansion
	root *parquet.Column
	// leaves holds, by leaf column, the values of the present row that are still to be taken.
	leaves [][]parquet.Value
}

func (r *parquetReader) appendGroup(rows []Row, group parquet.RowGroup) ([]Row, error) {
	if group.NumRows() == 0 {
		return rows, nil
	}
	stored := group.Rows()
	defer stored.Close()
	batch := make([]parquet.Row, 64)
	for {
		n, err := stored.ReadRows(batch)
		for _, values := range batch[:n] {
			for leaf, ofLeaf := range values.Range {
				r.leaves[leaf] = ofLeaf
			}
			row := Row{Place: fmt.Sprintf("%s, row %d", r.name, len(rows)+1), Values: r.fields(r.root)}
			delete(row.Values, pandasIndex)
			if err := r.addRow(row.Place); err != nil {
				return nil, err
			}
			rows = append(rows, row)
		}
		if errors.Is(err, io.EOF) {
			return rows, nil
		}
		if err != nil {
			return nil, err
		}
	}
}

func (r *parquetReader) fields(group *parquet.Column) map[string]any {
	fields := make(map[string]any, len(group.Columns()))
	for _, column := range group.Columns() {
		fields[column.Name()] = r.field(column)
	}
	return fields
}

// field takes all that a column has at this point of the row: nothing, one value, or a list if it is repeated.
func (r *parquetReader) field(c *parquet.Column) any {
	first := c
	for !first.Leaf() {
		first = first.Columns()[0]
	}
	next := &r.leaves[first.Index()]
	if (*next)[0].DefinitionLevel() < c.MaxDefinitionLevel() {
		r.skip(c)
		if c.Repeated() {
			return []any{}
		}
		return nil
	}
	if !c.Repeated() {
		return r.one(c)
	}
	list := []any{r.one(c)}
	for len(*next) > 0 && (*next)[0].RepetitionLevel() == c.MaxRepetitionLevel() {
		list = append(list, r.one(c))
	}
	return list
}

// skip passes the one value by which each leaf of a column says that it is absent.
func (r *parquetReader) skip(c *parquet.Column) {
	if c.Leaf() {
		r.take(c)
	}
	for _, child := range c.Columns() {
		r.skip(child)
	}
}

func (r *parquetReader) take(leaf *parquet.Column) parquet.Value {
	next := &r.leaves[leaf.Index()]
	value := (*next)[0]
	*next = (*next)[1:]
	return value
}

func (r *parquetReader) one(c *parquet.Column) any {
	if c.Leaf() {
		value := parquetValue(r.take(c), logicalType(c))
		s, _ := value.(string)
		r.addValue(len(s))
		if r.check() != nil {
			return nil // one row may repeat a long text without end, and it is about to be refused
		}
		return value
	}
	switch logicalType(c).(type) {
	case *format.ListType:
		return r.list(c.Columns()[0])
	case *format.MapType:
		return r.mapping(c.Columns()[0])
	}
	return markNullFields(r.fields(c))
}

func logicalType(c *parquet.Column) any {
	if t := c.Type().LogicalType(); t != nil {
		return t.Value
	}
	return nil
}

// list unwraps each item from the group that the format puts around it. Older writers put none.
func (r *parquetReader) list(repeated *parquet.Column) []any {
	items, _ := r.field(repeated).([]any)
	older := repeated.Name() == "array" || strings.HasSuffix(repeated.Name(), "_tuple")
	if inner := repeated.Columns(); len(inner) == 1 && !older {
		for i, item := range items {
			wrapped, _ := item.(map[string]any)
			items[i] = unmarked(wrapped[inner[0].Name()])
		}
	}
	return items
}

func (r *parquetReader) mapping(repeated *parquet.Column) map[string]any {
	entries, _ := r.field(repeated).([]any)
	parts := repeated.Columns()
	all := make(map[string]any, len(entries))
	for _, entry := range entries {
		pair, _ := entry.(map[string]any)
		key, _ := Text(pair[parts[0].Name()])
		all[key] = unmarked(pair[parts[len(parts)-1].Name()])
	}
	return all
}
