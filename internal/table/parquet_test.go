package table

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"
	"github.com/stretchr/testify/require"
)

// shown is a value's text, or what it holds if it could not be read.
func shown(row Row, name string) string {
	if unread, found := FindUnread(row.Get(name)); found {
		return "unread: " + unread.What
	}
	written, _ := row.Text(name)
	return written
}

// testdata/write_parquet.py, at the top of the repository, wrote this file with pyarrow.
func TestEachTypeOfParquetReadsAsItWasWritten(t *testing.T) {
	rows, err := Read("testdata/types.parquet", Options{})
	require.NoError(t, err)
	require.Len(t, rows, 2)
	for name, want := range map[string][2]string{
		"text": {"02134", ""}, "category": {"x", "x"}, "flag": {"true", "false"}, "small": {"-3", "7"},
		"unsigned": {"18446744073709551615", "0"}, "single": {"0.1", "2"}, "price": {"1.50", "-0.05"},
		"double": {"0.3333333333333333", "unread: NaN or an infinity"},
		"day":    {"2024-01-05", "1965-03-01"}, "moment": {"2024-01-05 12:30:00.25", "1965-03-01"},
		"zoned": {"2024-01-05T12:30:00.25Z", "1965-03-01T00:00:00Z"}, "clock": {"12:30:00.25", "00:00:00"},
		"uuid": {"00000000-0000-0000-0000-000000000001", ""}, "nothing": {"", ""},
		"lists": {"[[1,null],[],null,[2]]", ""}, "map": {`{"1":"a","2":null}`, "{}"},
		"turns": {`[{"role":"user","tags":["a","b"]},{"tags":[]},null]`, "[]"},
		"meta":  {`{"inner":{"n":1},"topic":"sums"}`, ""}, "image.path": {"a.png", ""},
		"image": {"unread: binary data, such as an image", `{"bytes":"plain"}`},
	} {
		require.Equal(t, want, [2]string{shown(rows[0], name), shown(rows[1], name)}, name)
	}
	require.Nil(t, rows[1].Get("text"))
}

func written[T any](t *testing.T, rows []T, options ...parquet.WriterOption) string {
	var out bytes.Buffer
	require.NoError(t, parquet.Write(&out, rows, options...))
	return out.String()
}

type textRow struct {
	Q string `parquet:"q,dict"`
}

func TestADamagedLZ4PageIsRefused(t *testing.T) {
	const question = "a question that is long enough to be compressed, compressed, compressed"
	content := written(t, []textRow{{question}}, parquet.Compression(&parquet.Lz4Raw))
	got, err := read(t, "a.parquet", content, "")
	require.NoError(t, err)
	require.Equal(t, [][2]string{{question, ""}}, got)

	start := strings.Index(content, "a question")
	_, err = read(t, "a.parquet", content[:start-6]+strings.Repeat("\xff", 20)+content[start+14:], "")
	require.ErrorContains(t, err, "a page is damaged")
}

func TestAFileThatExpandsPastTheLimitsIsRefused(t *testing.T) {
	type flagRow struct{ Q bool }
	type listRow struct {
		Q []string `parquet:"q,dict"`
	}
	long := strings.Repeat("x", 1<<20)
	for name, c := range map[string][2]string{
		"rows.parquet": {written(t, make([]flagRow, 2_000_001)), "expands to more than the limit of 2000000 rows"},
		"list.parquet": {written(t, []listRow{{slices.Repeat([]string{long}, 17)}}), "row 1: the case is larger"},
		"a.csv.gz":     {strings.Repeat(zipped(t, long), 513), "expands to more than the limit of 512 MiB"},
		"lines.csv.gz": {strings.Repeat(zipped(t, strings.Repeat("x\n", 1e6)), 21), "limit of 20000000 lines"},
		"a.xlsx":       {archiveOf(t, 129<<20), "expands to more than the limit of 128 MiB"},
	} {
		_, err := read(t, name, c[0], "")
		require.ErrorContains(t, err, c[1], name)
	}
}
