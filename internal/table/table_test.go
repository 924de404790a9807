package table

import (
	"compress/gzip"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
)

func read(t *testing.T, name, content, path string) (got [][2]string, err error) {
	file := filepath.Join(t.TempDir(), name)
	require.NoError(t, os.WriteFile(file, []byte(content), 0o666))
	rows, err := Read(file, Options{Path: path, Columns: []string{"q", "answer"}})
	for _, row := range rows {
		q, _ := row.Text("q")
		answer, _ := row.Text("answer")
		got = append(got, [2]string{q, answer})
	}
	return got, err
}

func zipped(t *testing.T, content string) string {
	var out strings.Builder
	w, _ := gzip.NewWriterLevel(&out, gzip.BestSpeed)
	_, err := io.WriteString(w, content)
	require.NoError(t, errors.Join(err, w.Close()))
	return out.String()
}

func TestFilesAsPeopleSaveThemGiveTheSameRows(t *testing.T) {
	want := [][2]string{{"café, “two”;\nlines", "1.50"}, {`a 5" nail`, "2"}}
	const clean = "q,answer\n\"café, “two”;\nlines\",1.50\n\"a 5\"\" nail\",2\n"
	const objects = `{"q": "café, “two”;\nlines", "answer": 1.50}` + "\n" + `{"answer": "2", "q": "a 5\" nail"}`
	with := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(clean) }
	in := func(enc encoding.Encoding) string {
		s, err := enc.NewEncoder().String(with("\n", "\r\n"))
		require.NoError(t, err)
		return s
	}
	for name, content := range map[string]string{
		"clean.csv": clean, "bom.csv": "\ufeff" + clean, "crlf.csv": with("\n", "\r\n"), "cr.csv": with("\n", "\r"),
		"semicolons.csv": with("q,", "q;", "\",", "\";"), "declared.csv": "sep=;\n" + with("q,", "q;", "\",", "\";"),
		"tabs.tsv": with("q,", "q\t", "\",", "\"\t"), "unquoted.csv": with(`"a 5"" nail"`, `a 5" nail`),
		"utf16le.csv": in(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)), "utf16be.csv": in(unicode.UTF16(unicode.BigEndian, unicode.UseBOM)),
		"utf16bare.csv": in(unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)), "windows.csv": in(charmap.Windows1252),
		"empty-rows.csv": clean + "\n,\n , \n\n", "title.csv": "Cases; second draft\n\n" + clean, "header.CSV": with("q,answer", "Q , Answer"),
		"spare-column.csv": with("answer\n", "answer,\n", "50\n", "50,\n", "2\n", "2,\n"), "joined.csv": with("50\n", "50\nq,answer\n"),
		"spaced.csv":    with("q,", "q, ", "\",", "\", "),
		"zipped.csv.gz": zipped(t, "\ufeff"+with("\n", "\r\n")), "zipped.JSONL.GZ": zipped(t, objects),
		"list.yaml":     "\ufeff- q: |-\r\n    café, “two”;\r\n    lines\r\n  answer: 1.50\r\n- {q: 'a 5\" nail', answer: 2}\r\n",
		"documents.yml": "---\n" + strings.Replace(objects, "}\n", "}\n---\n", 1) + "\n---\n",
		"pandas.json":   `{"q": {"10": "café, “two”;\nlines", "2": "a 5\" nail"}, "answer": {"2": 2, "10": 1.50}}`,
		"lines.jsonl":   "\ufeff" + objects + "\r\n\r\n", "list.json": "[" + strings.Replace(objects, "}\n", "},\n", 1) + "]",
	} {
		got, err := read(t, name, content, "")
		require.NoError(t, err, name)
		require.Equal(t, want, got, name)
	}
	got, err := read(t, "deep.json", `{"x": [1], "data": {"test": [`+strings.Replace(objects, "}\n", "},", 1)+`]}}`, "data.test")
	require.NoError(t, err)
	require.Equal(t, want, got)
}

func TestWhatIsAmbiguousNamesItsCause(t *testing.T) {
	for _, c := range [][4]string{
		{"a.csv", "q,answer\nx,1\ny,2,125\n", "", "a.csv:3: the row has 3 fields"},
		{"a.csv", "q,answer\nx\n", "", "a.csv:2: the row has 1 fields"},
		{"a.csv", "q,answer\n\"x,1\ny,2\n", "", "a.csv:2: a quoted field is not closed"},
		{"a.csv", "q,answer,q\n", "", `two columns are named "q"`},
		{"a.csv", "q,answer\ncafé,1\ncaf\xe9,2\n", "", "line 3 is not UTF-8"},
		{"a.csv", "PK\x03\x04\x00\x00", "", "export a spreadsheet as CSV"},
		{"a.xls", "", "", "save it as .csv"},
		{"a.xlsx", "q,answer\n", "", "a.xlsx: cannot be read as its name says"},
		{"a.csv.gz", "q,answer\n", "", "a.csv.gz: cannot be read as its name says"},
		{"a.csv.gz", zipped(t, "q,answer\nx,1\n")[:25], "", "it may be cut short"},
		{"a.parquet", "version https://git-lfs.github.com/spec/v1\n", "", "is a Git LFS pointer"},
		{"a.parquet", "", "data", "remove path"},
		{"a.yaml", "- q: 1\n- q: [\n", "", "a.yaml:2: not valid YAML"},
		{"a.yaml", "- q: 1\n  q: 2\n", "", `a.yaml:2: the key "q" is given twice`},
		{"a.yaml", "- q: {{x}}\n", "", "a key is a list or a mapping"},
		{"a.yaml", "- x\n", "", "a row must be a mapping"},
		{"a.yaml", "- &a {q: *a}\n", "", "is inside its own anchor"},
		{"a.yaml", "tests: [{q: 1}]", "", `path: "tests"`},
		{"a.yaml", "tests: [{q: 1}]", "test", `did you mean "tests"`},
		{"a.yaml", "tests: 1", "tests", "does not lead to a list"},
		{"a.jsonl", "{\"q\": 1}\n\n{q: 2}\n", "", "a.jsonl:3: not valid JSON"},
		{"a.json", `[{"q": 1}, {"q": 2}`, "", "ends in the middle"},
		{"a.json", `[{"q": 1}] [{"q": 2}]`, "", "more after the last row"},
		{"a.json", `["x"]`, "", "a row must be an object"},
		{"a.json", `{"examples": [{"q": 1}]}`, "", `path: "examples"`},
		{"a.json", `{"examples": []}`, "exmples", `did you mean "examples"`},
	} {
		_, err := read(t, c[0], c[1], c[2])
		require.ErrorContains(t, err, c[3])
	}
}

func TestAnObjectThatMayHoldColumnsIsOneRowWithANote(t *testing.T) {
	for content, notes := range map[string]int{
		`{"q": ["a", "b"], "answer": ["x", "y"]}`:                   1,
		`{"q": {"en": "a", "fr": "b"}, "answer": {"en": "x"}}`:      1,
		`{"q": {"0": "a", "1": "b"}, "answer": {"0": "x", "b": 1}}`: 1,
		`{"q": {"0": "a", "1": "b"}, "answer": "x"}`:                0,
	} {
		heard := 0
		rows, err := parseJSONFile("f", content, Options{Columns: []string{"q"}, Note: func(string, ...any) { heard++ }})
		require.NoError(t, err)
		require.Len(t, rows, 1, content)
		require.Equal(t, notes, heard, content)
	}
}
