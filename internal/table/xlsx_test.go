package table

import (
	"archive/zip"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"
)

const firstSheet = "Sheet1"

func workbook(t *testing.T, rows ...[]any) *excelize.File {
	book := excelize.NewFile()
	for i, row := range rows {
		require.NoError(t, book.SetSheetRow(firstSheet, fmt.Sprint("A", i+1), &row))
	}
	return book
}

func saved(t *testing.T, book *excelize.File) string {
	out, err := book.WriteToBuffer()
	require.NoError(t, err)
	return out.String()
}

// archiveOf is a zip file that says that it holds so many bytes.
func archiveOf(t *testing.T, size uint64) string {
	var out strings.Builder
	w := zip.NewWriter(&out)
	_, err := w.CreateRaw(&zip.FileHeader{Name: "xl/worksheets/sheet1.xml", UncompressedSize64: size})
	require.NoError(t, errors.Join(err, w.Close()))
	return out.String()
}

func readBook(t *testing.T, book *excelize.File, sheet string) (rows []Row, notes string, err error) {
	note := func(format string, args ...any) { notes += fmt.Sprintf(format, args...) + "\n" }
	rows, err = parseWorkbook("f", saved(t, book), Options{Sheet: sheet, Columns: []string{"q", "v"}, Note: note})
	return rows, notes, err
}

func TestACellReadsAsItIsShownUnlessThatLosesSomething(t *testing.T) {
	const january5 = 45296
	cells := []struct {
		value, format any // a format is a code, or the number of a built-in one
		want          string
	}{
		{2134, "00000", "02134"}, {"02134", 49, "02134"}, {"1/2", 0, "1/2"}, {true, 0, "true"}, {nil, 0, ""},
		{0.30000000000000004, 0, "0.3"}, {123456789012, 0, "123456789012"}, {6.022e23, 0, "6.022e+23"},
		{0.256, 9, "25.6%"}, {0.07, 10, "7.00%"}, {1.1, 2, "1.10"}, {3.14159, 2, "3.14159"}, {12345, 11, "12345"},
		{1200, `"$"#,##0.00`, "$1,200.00"}, {-5, 37, "-5"}, {12000, `#,##0,"K"`, "12000"}, {5, `0 "days"`, "5 days"},
		{0.5, 12, "1/2"}, {-0.5, 12, "-1/2"}, {4.0 / 3, 12, "1 1/3"}, {0.37, 12, "0.37"}, {5, "[Red]0", "5"},
		{january5, 14, "2024-01-05"}, {january5, "[$-407]dd.mm.yyyy;@", "2024-01-05"},
		{january5 + 0.5625, 22, "2024-01-05 13:30:00"}, {0.15625, 20, "3:45"}, {1.5, "[h]:mm:ss", "36:00:00"},
		{january5, 16, "unread: the date 5-Jan"}, {-1, 14, "unread: a number that is formatted as a date"},
		{13530.0 / 86400, 20, "3:45:30"}, {3723.0 / 86400, 45, "1:02:03"}, {1.25, 20, "30:00:00"}, {0.5625, 18, "1:30 PM"},
		{3725.5 / 86400, "mm:ss.0", "1:02:05.5"}, {125.5 / 86400, "mm:ss.0", "02:05.5"},
		{4111111111111101, 1, "unread: a number of more than 15 digits"},
		{1234567890123456789, 0, "unread: a number of more than 15 digits"},
	}
	book := workbook(t, []any{"q", "v"})
	for i, c := range cells {
		style := excelize.Style{}
		if code, isCode := c.format.(string); isCode {
			style.CustomNumFmt = &code
		}
		style.NumFmt, _ = c.format.(int)
		id, err := book.NewStyle(&style)
		require.NoError(t, err)
		require.NoError(t, book.SetSheetRow(firstSheet, fmt.Sprint("A", i+2), &[]any{"x", c.value}))
		require.NoError(t, book.SetCellStyle(firstSheet, fmt.Sprint("B", i+2), fmt.Sprint("B", i+2), id))
	}
	rows, notes, err := readBook(t, book, "")
	require.NoError(t, err)
	require.Len(t, rows, len(cells))
	for i, c := range cells {
		if strings.HasPrefix(c.want, "unread") {
			require.Contains(t, shown(rows[i], "v"), c.want)
		} else {
			require.Equal(t, c.want, shown(rows[i], "v"), c)
		}
	}
	require.Contains(t, notes, "B10 shows 26%, and is 25.6%")
}

// withCells puts XML in place of the cell that holds the number 777, for what the library will not write.
func withCells(t *testing.T, book *excelize.File, cell string) *excelize.File {
	book, err := excelize.OpenReader(strings.NewReader(saved(t, book)))
	require.NoError(t, err)
	const part = "xl/worksheets/sheet1.xml"
	xml, _ := book.Pkg.Load(part)
	book.Pkg.Store(part, []byte(strings.Replace(fmt.Sprintf("%s", xml), `<c r="B2"><v>777</v></c>`, cell, 1)))
	return book
}

func TestAFormulaGivesItsResultOrNothing(t *testing.T) {
	const never = "unread: a formula that was never calculated, in B2"
	for _, c := range []struct {
		cell        string
		recalculate bool
		want        string
	}{
		{`<c r="B2"><f>1+1</f><v>2</v></c>`, false, "2"},
		{`<c r="B2"><f>1-1</f><v>0</v></c>`, false, "0"},
		{`<c r="B2" t="str"><f>""</f><v></v></c>`, false, ""},
		{`<c r="B2"><f>1+1</f><v></v></c>`, false, never},
		{`<c r="B2"><f>1+1</f><v>0</v></c>`, true, never},
		{`<c r="B2"><v>0</v></c>`, true, "0"},
		{`<c r="B2" t="e"><f>1/0</f><v>#DIV/0!</v></c>`, false, "unread: the error #DIV/0!, in B2"},
		{`<c r="B2" t="d"><v>2024-01-05T00:00:00</v></c>`, false, "2024-01-05"},
	} {
		book := workbook(t, []any{"q", "v"}, []any{"x", 777})
		require.NoError(t, book.SetCalcProps(&excelize.CalcPropsOptions{FullCalcOnLoad: &c.recalculate}))
		rows, _, err := readBook(t, withCells(t, book, c.cell), "")
		require.NoError(t, err)
		require.Equal(t, c.want, shown(rows[0], "v"), c.cell)
	}
}

func TestASheetMayHaveATitleMergedCellsAndRemarks(t *testing.T) {
	book := workbook(t, []any{"My cases"}, nil, []any{"topic", " Q", "V"},
		[]any{"sums", "a", 1}, []any{nil, "b", 2, nil, "a remark"}, []any{nil, nil, nil, nil, "another"},
		[]any{"Part two"}, []any{"words", "c"})
	require.NoError(t, errors.Join(book.MergeCell(firstSheet, "A1", "C1"), book.MergeCell(firstSheet, "A4", "A5"),
		book.MergeCell(firstSheet, "A7", "C7"), book.SetRowVisible(firstSheet, 5, false)))
	rows, notes, err := readBook(t, book, "")
	require.NoError(t, err)
	var got []string
	for _, row := range rows {
		got = append(got, fmt.Sprintf("%s: %s %.16s %.6s", row.Place, shown(row, "topic"), shown(row, "q"), shown(row, "v")))
	}
	require.Equal(t, []string{
		"f, sheet Sheet1, row 4: sums a 1", "f, sheet Sheet1, row 5: sums b 2",
		"f, sheet Sheet1, row 7: Part two unread: part of  unread", "f, sheet Sheet1, row 8: words c ",
	}, got)
	require.Contains(t, notes, "1 hidden row")
}

func TestOneOfSeveralSheetsMustBeNamed(t *testing.T) {
	book := workbook(t, []any{"q"}, []any{"first"})
	for _, title := range []string{"Empty", "Test"} {
		_, err := book.NewSheet(title)
		require.NoError(t, err)
	}
	require.NoError(t, book.SetSheetCol("Test", "A1", &[]any{"q", "second"}))
	_, _, err := readBook(t, book, "")
	require.ErrorContains(t, err, "has rows in several sheets: Sheet1, Test")
	_, _, err = readBook(t, book, "Tset")
	require.ErrorContains(t, err, `did you mean "Test"`)
	rows, _, err := readBook(t, book, "test")
	require.NoError(t, err)
	require.Equal(t, "second", rows[0].Get("q"))

	require.NoError(t, book.SetSheetVisible("Test", false))
	rows, _, err = readBook(t, book, "")
	require.NoError(t, err)
	require.Equal(t, "first", rows[0].Get("q"))
}
