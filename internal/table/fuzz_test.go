package table

import (
	"encoding/csv"
	"encoding/json"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"
)

func placed(t *testing.T, rows []Row, err error, content string) {
	if err != nil {
		require.Regexp(t, `^f:\d+: `, err.Error())
	}
	last := 1
	for _, row := range rows {
		line, err := strconv.Atoi(strings.TrimPrefix(row.Place, "f:"))
		require.NoError(t, err)
		require.True(t, last <= line && line <= 1+strings.Count(content, "\n"), row.Place)
		last = line
	}
}

func FuzzDelimitedGivesPlaces(f *testing.F) {
	for _, seed := range []string{"a,b\n1,2\n", "Title\n\nA; b\n\"x\ny\"; 5\" nail\n", "sep=|\na|b\n1|\n", "a\tb\n\"1\t2\n", "sep=\"\na\n", "sep=\x00\na\n1\n"} {
		f.Add(seed, false)
	}
	f.Fuzz(func(t *testing.T, content string, ragged bool) {
		rows, err := ParseDelimited("f", content, Options{Columns: []string{"a", "b"}, Ragged: ragged})
		placed(t, rows, err, content)
	})
}

func FuzzDelimitedReadsWhatWasWritten(f *testing.F) {
	f.Add("one, two", "a \"word\"\nbelow", uint8(0))
	f.Add(" a;b", "a|b", uint8(2))
	f.Fuzz(func(t *testing.T, a, b string, delimiter uint8) {
		if strings.Contains(a+b, "\r") {
			return // decoding has dealt with line ends
		}
		var file strings.Builder
		w := csv.NewWriter(&file)
		w.Comma = rune(",;\t|"[delimiter%4])
		require.NoError(t, w.WriteAll([][]string{{"id", "a", "b"}, {"1", a, b}, {"2", b, a}}))
		rows, err := ParseDelimited("f", file.String(), Options{Columns: []string{"a", "b"}})
		require.NoError(t, err)
		require.Len(t, rows, 2)
		require.Equal(t, map[string]any{"id": "1", "a": a, "b": b}, rows[0].Values)
		require.Equal(t, map[string]any{"id": "2", "a": b, "b": a}, rows[1].Values)
	})
}

func FuzzJSONAgreesWithTheStandardReader(f *testing.F) {
	f.Add(`[{"a": 1.0}, {"a": [null]}]`, "")
	f.Add("{\"a\": 1}\n{\"a\": \"x\"}\n", "")
	f.Add(`{"n": 1, "d": {"t": [{"a": true}]}}`, "d.t")
	f.Fuzz(func(t *testing.T, content, path string) {
		rows, err := ParseJSON("f", content, Options{Path: path, Columns: []string{"a"}})
		if placed(t, rows, err, content); path != "" || !strings.HasPrefix(content, "[") {
			return
		}
		var want []map[string]any
		dec := json.NewDecoder(strings.NewReader(content))
		dec.UseNumber()
		sound := json.Valid([]byte(content)) && dec.Decode(&want) == nil && !slices.ContainsFunc(want, func(m map[string]any) bool { return m == nil })
		require.Equal(t, sound, err == nil, err)
		for i := 0; sound && i < max(len(want), len(rows)); i++ {
			require.Equal(t, want[i], rows[i].Values)
		}
	})
}

func FuzzYAMLGivesRowsThatJSONCanHold(f *testing.F) {
	f.Add("- &a {zip: 02134, l: [1.10, ~, True]}\n- {<<: *a, zip: 0x1F}\n", "")
	f.Add("d:\n  t:\n  - a: 1\n---\nd: {t: []}\n", "d.t")
	f.Fuzz(func(t *testing.T, content, path string) {
		rows, _ := parseYAML("f", content, Options{Path: path})
		encodable(t, rows)
	})
}

func FuzzColumnsOfJSONLoseNoValue(f *testing.F) {
	f.Add(`{"a": {"0": 1, "1": [2]}, "b": {"1": null, "0": "x"}}`)
	f.Fuzz(func(t *testing.T, content string) {
		var columns map[string]map[string]json.RawMessage
		rows, err := parseJSONFile("f", content, Options{})
		if err != nil || json.Unmarshal([]byte(content), &columns) != nil || len(rows) < 2 {
			return
		}
		for column, cells := range columns {
			lacks := func(row Row) bool { return !slices.Contains(row.Columns(), column) }
			require.GreaterOrEqual(t, len(slices.DeleteFunc(slices.Clone(rows), lacks)), len(cells))
		}
	})
}

func FuzzADottedNameIsFoundOrExplained(f *testing.F) {
	f.Add(`{"a": {"b.c": [1, "{\"d\": 2}"]}}`, "a.b.c.1.d")
	f.Fuzz(func(t *testing.T, content, name string) {
		rows, _ := ParseJSON("f", content, Options{})
		for _, row := range rows {
			if _, found := row.Lookup(name); !found {
				require.NotEmpty(t, row.Suggest(name))
			}
		}
	})
}

func FuzzParquetGivesRowsOrAPlacedError(f *testing.F) {
	seed, err := os.ReadFile("testdata/types.parquet")
	require.NoError(f, err)
	f.Add(seed)
	f.Fuzz(func(t *testing.T, content []byte) { rowsOrPlaced(t, ".parquet", content) })
}

func FuzzAWorkbookGivesRowsOrAPlacedError(f *testing.F) {
	f.Add("0.00%", 0.256, "A2", "B3")
	f.Add(`# ?/?;[Red]"x"`, -1.5, "A1", "A9")
	f.Fuzz(func(t *testing.T, code string, value float64, from, to string) {
		book := workbook(t, []any{"q", "v"}, []any{"x", value}, []any{1})
		if style, err := book.NewStyle(&excelize.Style{CustomNumFmt: &code}); err == nil {
			require.NoError(t, book.SetColStyle(firstSheet, "B", style))
		}
		if len(from) < 3 && len(to) < 3 {
			_ = book.MergeCell(firstSheet, from, to) // most are no cells
		}
		rowsOrPlaced(t, ".xlsx", []byte(saved(t, book)))
	})
}

func rowsOrPlaced(t *testing.T, ending string, content []byte) {
	rows, err := fileTypes[ending].unpack("f", string(content), Options{})
	if err != nil {
		require.Regexp(t, `^f[:,] `, err.Error())
	}
	encodable(t, rows)
}

func encodable(t *testing.T, rows []Row) {
	for _, row := range rows {
		_, err := json.Marshal(row.Values)
		require.NoError(t, err)
	}
}
