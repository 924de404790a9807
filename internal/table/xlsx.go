package table

import (
	"archive/zip"
	"fmt"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/limit"
	"github.com/masterwork/masterwork/internal/text"
)

func parseWorkbook(name, content string, opt Options) ([]Row, error) {
	if err := checkUnzipped(name, content); err != nil {
		return nil, err
	}
	// With both limits alike, the library keeps everything in memory and writes no temporary file.
	file, err := excelize.OpenReader(strings.NewReader(content),
		excelize.Options{UnzipSizeLimit: limit.Workbook, UnzipXMLSizeLimit: limit.Workbook})
	if err != nil {
		return nil, err
	}
	defer file.Close()
	s, err := chooseSheet(name, file, opt.Sheet)
	if err != nil || s == nil {
		return nil, err
	}
	return s.read(opt)
}

// checkUnzipped can go by the sizes that the archive states, since its reader refuses a part that is larger.
func checkUnzipped(name, content string) error {
	archive, err := zip.NewReader(strings.NewReader(content), int64(len(content)))
	if err != nil {
		return err
	}
	var size uint64
	for _, part := range archive.File {
		size += min(part.UncompressedSize64, limit.Workbook+1)
	}
	if size > limit.Workbook {
		return expandsPast(name, limit.Size(limit.Workbook))
	}
	return nil
}

// chooseSheet returns the sheet that is named, or else the only visible one with rows. It may be nil if none has any.
func chooseSheet(name string, file *excelize.File, wanted string) (*sheet, error) {
	titles := file.GetSheetList()
	if wanted != "" {
		// A workbook cannot have two sheets whose names differ only in capitals.
		i := slices.IndexFunc(titles, func(title string) bool { return strings.EqualFold(title, wanted) })
		if i < 0 {
			return nil, fault.At(name, "has no sheet named %q", wanted).Hint("%s", text.Suggest(wanted, titles))
		}
		return openSheet(name, file, titles[i])
	}
	var longest *sheet
	var withRows []string
	for _, title := range titles {
		if visible, _ := file.GetSheetVisible(title); !visible {
			continue
		}
		s, err := openSheet(name, file, title)
		if err != nil {
			return nil, err
		}
		if len(s.lines) > 0 {
			withRows = append(withRows, title)
		}
		if longest == nil || len(s.lines) > len(longest.lines) {
			longest = s
		}
	}
	if len(withRows) > 1 {
		return nil, fault.At(name, "has rows in several sheets: %s", text.List(withRows, 20)).
			Hint("say which one to read: {file: ..., sheet: %q}; for results, save it as a file of its own",
				longest.title)
	}
	return longest, nil
}

// A sheet is one table of a workbook.
type sheet struct {
	expansion
	file  *excelize.File
	title string
	lines []sheetLine // those that are not blank
}

// A sheetLine is a row as it is stored. Its cells end with the last that has a value or a formula.
type sheetLine struct {
	number int
	cells  []string
	hidden bool
}

func openSheet(name string, file *excelize.File, title string) (*sheet, error) {
	s := &sheet{expansion: expansion{name: name}, file: file, title: title}
	stored, err := file.Rows(title)
	if err != nil {
		return nil, err
	}
	for number := 1; stored.Next(); number++ {
		hidden := stored.GetRowOpts().Hidden
		cells, err := stored.Columns(excelize.Options{RawCellValue: true})
		if err != nil {
			return nil, err
		}
		for _, cell := range cells {
			s.addValue(len(cell))
		}
		if err := s.addRow(s.place(number)); err != nil {
			return nil, err
		}
		if !blank(cells) || slices.Contains(cells[max(0, len(cells)-1):], "") {
			s.lines = append(s.lines, sheetLine{number, cells, hidden})
		}
	}
	return s, stored.Close()
}

func (s *sheet) place(row int) string {
	return fmt.Sprintf("%s, sheet %s, row %d", s.name, s.title, row)
}

func (s *sheet) read(opt Options) (rows []Row, err error) {
	if len(s.lines) == 0 {
		return nil, nil
	}
	top := s.findHeader(opt.Columns)
	written := trimmed(s.lines[top].cells)
	header := respell(written, opt.Columns)
	if err := distinct(s.place(s.lines[top].number), header); err != nil {
		return nil, err
	}
	cells, err := newCellReader(s.file, s.title, s.lines[top].number)
	if err != nil {
		return nil, err
	}

	hidden := 0
	for _, line := range s.lines[top+1:] {
		if repeats(line.cells, written) {
			continue
		}
		row, err := s.row(cells, header, line)
		if err != nil {
			return nil, err
		}
		if row.Values == nil {
			continue
		}
		rows = append(rows, row)
		if line.hidden {
			hidden++
		}
	}
	if hidden > 0 {
		opt.note("%s has %s, read like any other; to leave rows out, use where",
			s.name, text.Count(hidden, "hidden row"))
	}
	for i, column := range header {
		if r, found := cells.rounded[i+1]; found && slices.Contains(opt.Columns, column) {
			opt.note("%s: the column %q shows rounded numbers, which are read in full: %s", s.name, column, r)
		}
	}
	return rows, nil
}

// findHeader picks the line that has the most of the wanted columns. Of two alike, a lone cell is the title.
func (s *sheet) findHeader(wanted []string) (best int) {
	isLone := func(line sheetLine) bool {
		return len(slices.DeleteFunc(trimmed(line.cells), func(cell string) bool { return cell == "" })) < 2
	}
	mostFound := -1
	for i, line := range s.lines[:min(titleRows, len(s.lines))] {
		found := countWanted(line.cells, wanted)
		if found > mostFound || found == mostFound && isLone(s.lines[best]) && !isLone(line) {
			mostFound = found
			best = i
		}
	}
	return best
}

// row has no values if the line is blank under every heading. Remarks beside the table have none.
func (s *sheet) row(cells *cellReader, header []string, line sheetLine) (Row, error) {
	row := Row{Place: s.place(line.number)}
	values := make(map[string]any, len(header))
	for i, column := range header {
		if column == "" {
			continue
		}
		value, err := cells.value(i+1, line)
		if err != nil {
			return row, err
		}
		values[column] = value
		written, isText := value.(string)
		if !isText || strings.TrimSpace(written) != "" {
			row.Values = values
		}
		if i >= len(line.cells) {
			s.addValue(0)
		}
	}
	return row, s.check()
}
