package table

import (
	"fmt"
	"strings"

	"github.com/xuri/excelize/v2"
)

// A cellReader gives the cells of one sheet their values.
type cellReader struct {
	file   *excelize.File
	sheet  string
	header int // its row
	// from1904 is set if the workbook counts its days from that year.
	from1904 bool
	// uncalculated is set if its writer asks for every formula to be calculated when it is opened.
	uncalculated bool
	merges       []merge
	formats      map[int]numberFormat // by style
	// rounded has, by column, an example of a number that the sheet shows rounded.
	rounded map[int]string
}

// A merge is a block of cells that shows the value of its first. The corners count from 1.
type merge struct{ left, top, right, bottom int }

func newCellReader(file *excelize.File, sheet string, header int) (*cellReader, error) {
	r := &cellReader{
		file: file, sheet: sheet, header: header,
		formats: map[int]numberFormat{}, rounded: map[int]string{},
	}
	book, err := file.GetWorkbookProps()
	if err != nil {
		return nil, err
	}
	r.from1904 = book.Date1904 != nil && *book.Date1904
	calc, err := file.GetCalcProps()
	if err != nil {
		return nil, err
	}
	r.uncalculated = calc.FullCalcOnLoad != nil && *calc.FullCalcOnLoad

	merged, err := file.GetMergeCells(sheet, true)
	if err != nil {
		return nil, err
	}
	for _, block := range merged {
		var m merge
		m.left, m.top, _ = excelize.CellNameToCoordinates(block.GetStartAxis()) // the library has checked both
		m.right, m.bottom, _ = excelize.CellNameToCoordinates(block.GetEndAxis())
		r.merges = append(r.merges, m)
	}
	// Otherwise the library would search the merges again at each question about a cell.
	return r, file.UnmergeCell(sheet, "A1", "XFD1048576")
}

// value is that of a line's cell. Cells that are merged down a column all have the value that they show.
func (r *cellReader) value(column int, line sheetLine) (any, error) {
	for _, m := range r.merges {
		switch inside := m.top <= line.number && line.number <= m.bottom && m.left <= column && column <= m.right; {
		case inside && (column > m.left || m.top <= r.header):
			return Unread{"part of a cell that is merged across columns, or with the header", "unmerge the cells"}, nil
		case inside && line.number > m.top:
			return r.valueAt(column, m.top)
		}
	}
	if column > len(line.cells) {
		return "", nil
	}
	return r.valueAt(column, line.number)
}

func (r *cellReader) valueAt(column, row int) (any, error) {
	cell, err := excelize.CoordinatesToCellName(column, row)
	if err != nil {
		return nil, err
	}
	kind, err := r.file.GetCellType(r.sheet, cell)
	if err != nil {
		return nil, err
	}
	raw, err := r.file.GetCellValue(r.sheet, cell, excelize.Options{RawCellValue: true})
	switch {
	case err != nil:
		return nil, err
	case r.lacksResult(cell, kind, raw):
		return Unread{"a formula that was never calculated, in " + cell,
			"open the file in a spreadsheet, recalculate and save it; or store the values"}, nil
	case kind == excelize.CellTypeError:
		return Unread{fmt.Sprintf("the error %s, in %s", raw, cell), "fix that cell, or remove the row"}, nil
	case kind == excelize.CellTypeBool:
		return raw == "1" || raw == "true", nil
	case kind == excelize.CellTypeDate:
		return strings.TrimSuffix(strings.Replace(raw, "T", " ", 1), " 00:00:00"), nil
	case raw != "" && (kind == excelize.CellTypeNumber || kind == excelize.CellTypeUnset):
		return r.number(cell, column, raw)
	}
	return strings.ReplaceAll(raw, "\r\n", "\n"), nil
}

// lacksResult knows how programs store a formula that they cannot calculate: openpyxl with nothing,
// and XlsxWriter with 0. A spreadsheet marks a result that is an empty text as text.
func (r *cellReader) lacksResult(cell string, kind excelize.CellType, raw string) bool {
	suspect := raw == "" && (kind != excelize.CellTypeFormula || r.uncalculated) || raw == "0" && r.uncalculated
	if !suspect {
		return false
	}
	formula, _ := r.file.GetCellFormula(r.sheet, cell)
	return formula != ""
}
