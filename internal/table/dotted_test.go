package table

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestADottedNameLeadsIntoObjectsListsAndJSONText(t *testing.T) {
	rows, err := ParseJSON("f", `[{"meta": {"topic": "sums", "a.b": 1.50, "tags": ["x", {"y": true}], "level": 1},
		"meta.level": 2, "cell": " {\"n\": 1.10, \"list\": [\"p\"]}", "python": "{'n': 1}", "plain": "text"}]`, Options{})
	require.NoError(t, err)
	for _, row := range []Row{rows[0], rows[0].Pack(Row{})} {
		for name, want := range map[string]string{
			"meta.topic": "sums", "meta.a.b": "1.50", "meta.tags.0": "x", "meta.tags.1.y": "true",
			"meta.tags.1": `{"y":true}`, "meta.level": "2", "cell.n": "1.10", "cell.list.0": "p",
		} {
			got, _ := row.Text(name)
			require.Equal(t, want, got, name)
		}
		for name, hint := range map[string]string{
			"meta.topc": `did you mean "meta.topic"?`, "mta.topic": `did you mean "meta"?`,
			"meta.tags.2": "a list of 2 items", "meta.tags.-1": "numbered from 0", "cell.other": "cell has list, n",
			"python.n": "which is not JSON", "plain.x": "holds no object or list", "meta.": "meta has", ".": "the choices",
		} {
			_, found := row.Lookup(name)
			require.False(t, found, name)
			require.Contains(t, row.Suggest(name), hint)
		}
	}
}

func TestADottedNameFindsItsHeaderUnderATitle(t *testing.T) {
	const content = "My cases\nMeta,n\n" + `"{""topic"": ""sums""}",1` + "\n"
	rows, err := ParseDelimited("f", content, Options{Columns: []string{"meta.topic"}})
	require.NoError(t, err)
	require.Len(t, rows, 1)
	require.Equal(t, "sums", rows[0].Get("meta.topic"))
}
