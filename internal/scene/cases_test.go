package scene

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"
	"github.com/stretchr/testify/require"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/ledger"
	"github.com/masterwork/masterwork/specs"
)

// loadYAML loads a scene that is written as one line of YAML, beside pairs of a file's name and content.
func loadYAML(t *testing.T, fields string, files ...string) (*Scene, error) {
	dir := t.TempDir()
	files = append(files, "s.yaml", "arms: {incumbent: {command: [x]}}\nscenes: {s.1: {"+fields+"}}")
	for i := 0; i < len(files); i += 2 {
		require.NoError(t, os.WriteFile(filepath.Join(dir, files[i]), []byte(files[i+1]), 0o666))
	}
	spec, err := specs.Load(filepath.Join(dir, "s.yaml"))
	if err != nil {
		return nil, err
	}
	return Load(spec.Scenes[0], dir)
}

func inputsOf(s *Scene) string {
	var inputs []string
	for _, c := range s.Cases {
		inputs = append(inputs, c.Input)
	}
	return strings.Join(inputs, " ")
}

func TestAYAMLSpecAsksAndExpectsWhatIsWritten(t *testing.T) {
	for _, written := range strings.Fields("02134 0x1F 0o17 1_000 1.10 1e3 0.0000001 .5 +5 no 12:30 2024-01-05 7") {
		s, err := loadYAML(t, `ask: "{{v}}", cases: [{v: `+written+`}], axes: {a: {equals: `+written+`}}`)
		require.NoError(t, err, written)
		require.Equal(t, written, inputsOf(s))
		require.Equal(t, written, s.Axes[0].Value)
	}
	for written, want := range map[string]string{"010": "010", "1_000": "1000", "4": "4"} {
		s, err := loadYAML(t, `ask: q, axes: {a: {number: `+written+`}}`)
		require.NoError(t, err)
		require.Equal(t, want, s.Axes[0].Value)
	}
}

func TestWhatWasReadRightlyKeepsItsHashes(t *testing.T) {
	s, err := loadYAML(t, `ask: "{{v}}", history: h, axes: {a: {equals: 1.10}, b: {json_schema: {type: object, required: [x]}}},
  cases: [{v: 1.10, h: [{role: user, content: "<a>"}], more: {z: [True, ~, -3], day: 2024-01-05}}]`)
	require.NoError(t, err)
	former, err := Load(s.AsFirstRead(), s.Dir)
	require.NoError(t, err)
	require.Equal(t, former.Hashes, s.Hashes)
	require.Equal(t, former.Cases[0].ValuePrints, s.Cases[0].ValuePrints)
}

func TestWhereKeepsRowsBeforeSkipAndLimit(t *testing.T) {
	const rows = "q,Split,level,flag,zip,meta\n" +
		`a,test,1,TRUE,02134,"{""t"": ""x""}"` + "\n" +
		`b,train,1.0,false,2134,"{""t"": ""y""}"` + "\n" +
		"c, test,2,True,1116,\n" +
		"d,Test,2,false,1,\n"
	filtered := func(fields string) (*Scene, error) {
		return loadYAML(t, `ask: "{{q}}", cases: {file: c.csv, `+fields+`}`, "c.csv", rows)
	}
	for fields, want := range map[string]string{
		"where: {split: test}": "a c", "where: {split: test}, skip: 1": "c", "where: {level: 2}, limit: 1": "c",
		"where: {level: 1}": "a b", `where: {level: "1"}`: "a", "where: {flag: true}": "a c", "where: {zip: 02134}": "a",
		"where: {zip: [02134, 1]}": "a d", "where: {zip: 2134}": "b", "where: {meta.t: y}": "b", "where: {}": "a b c d",
		"where: {split: [test, train], level: 1}": "a b",
	} {
		s, err := filtered(fields)
		require.NoError(t, err, fields)
		require.Equal(t, want, inputsOf(s), fields)
		require.Equal(t, fields != "where: {}", s.Hashes.Parts()["where"] != "", fields)
	}
	for fields, want := range map[string]string{
		"where: {levl: 1}":                "names the column \"levl\", which no row has\nhint: did you mean \"level\"?",
		"where: {split: [test, trian]}":   "no row has \"trian\" in the column \"split\"\nhint: did you mean \"train\"?",
		"where: {split: train, level: 2}": "keeps none of the 4 rows",
		"where: {split: []}":              "keeps none of the 4 rows",
		"where: {level: 2}, skip: 2":      "skips 2 of its 2 rows",
		"sheet: Test":                     "has no sheets",
	} {
		_, err := filtered(fields)
		require.ErrorContains(t, err, want)
	}
	s, err := filtered("where: {split: test}")
	require.NoError(t, err)
	require.Equal(t, []string{
		`scene s.1: where leaves out the rows whose split is "Test", which is not quite "test"; list both to keep them`,
	}, s.Notes)
}

func TestAValueThatCannotBeReadIsRefusedOnlyWhereItIsUsed(t *testing.T) {
	file, err := filepath.Abs("../table/testdata/types.parquet")
	require.NoError(t, err)
	s, err := loadYAML(t, `ask: "{{image.path}}", cases: {file: '`+file+`', limit: 1}`)
	require.NoError(t, err)
	require.Equal(t, "a.png", inputsOf(s))
	require.Contains(t, strings.Join(s.Notes, "\n"), `the column "image" holds binary data, such as an image; no arm is shown that`)
	for fields, want := range map[string]string{
		`ask: "{{image}}", cases: '` + file + `'`:                          `row 1: the column "image" holds binary data`,
		`ask: "{{double}}", cases: '` + file + `'`:                         `row 2: the column "double" holds NaN`,
		`ask: "{{day}}", cases: {file: '` + file + `', where: {image: x}}`: `the column "image" holds binary data`,
		`ask: "{{meta.topic}}", cases: '` + file + `'`:                     `meta holds no object or list there`,
		`ask: "{{meta.topc}}", cases: '` + file + `'`:                      `did you mean "meta.topic"?`,
	} {
		_, err := loadYAML(t, fields)
		require.ErrorContains(t, err, want)
	}
}

func TestLikelySlipsAreNamedAndLaTeXIsNone(t *testing.T) {
	const cases = `, cases: [{a: 1, n: x, op: sum}, {a: 2, n: y, op: sum}]`
	for fields, want := range map[string]string{
		`ask: "{a} {{n}}"` + cases:                            "its ask contains {a}",
		`ask: "{{a}}", axes: {ok: {equals: "{ n }"}}` + cases: "its axis ok contains { n }",
		`ask: "{{a}}", axes: {ok: {rubric: {question: "Is it {{n}}?", fields: [text], labels: {y: 1, n: 0}}}}` +
			cases: "add case.n to the rubric's fields",
		`ask: "{{a}}", cases: [{id: p, a: 1}, {id: "Grand total:", a: 1}]`:        `says "Grand total:"`,
		`ask: '\frac{a}{n} x^{n} \boxed{a} {other} {"a": {{a}}} {{{a}}}'` + cases: "",
	} {
		s, err := loadYAML(t, fields)
		require.NoError(t, err)
		slips := strings.Join(Slips(s), "\n")
		require.Contains(t, slips, want)
		require.Equal(t, want == "", slips == "", slips)
	}
}

func TestToolCallsInAHistoryTellInputsApart(t *testing.T) {
	row := func(id, arguments, result string) string {
		return `{"h": [{"role": "assistant", "tool_calls": [{"id": "` + id + `", "name": "f", "arguments": ` + arguments +
			`}]}, {"role": "tool", "content": "` + result + `"}]}` + "\n"
	}
	s, err := loadYAML(t, `ask: q, history: h, cases: c.jsonl`, "c.jsonl", row("a", `{"x": 1, "y": 2}`, "r")+
		row("b", `"{\"y\": 2, \"x\": 1}"`, "r")+row("a", `{"x": 2, "y": 2}`, "r")+row("a", `{"x": 1, "y": 2}`, "s"))
	require.NoError(t, err)
	require.Equal(t, s.Cases[0].InputHash, s.Cases[1].InputHash, "an id or the order of keys is no difference")
	require.NotEqual(t, s.Cases[0].InputHash, s.Cases[2].InputHash)
	require.NotEqual(t, s.Cases[0].InputHash, s.Cases[3].InputHash)

	asked, _ := s.Setting.split(cell.Play{Key: s.Job("x", s.Cases[0], 1).Key})
	require.Equal(t, "[call f] {\"x\":1,\"y\":2}\n[result] r\n[user] q", Transcript(asked))
}

func TestEachResultInAHistoryIsPairedWithItsCall(t *testing.T) {
	const calls = `{"role": "assistant", "tool_calls": [{"id": "a", "name": "f"}, {"id": "b", "function": {"name": "g"}}]}`
	history, err := parseHistory(`[`+calls+`, {"role": "tool", "tool_call_id": "b"}, {"role": "tool"}, `+
		calls+`, {"role": "tool", "tool_call_id": "a"}]`, false)
	require.NoError(t, err)
	require.Equal(t, []chat.Call{{ID: "a", Name: "f", Arguments: "{}"}, {ID: "b", Name: "g", Arguments: "{}"}}, history[0].Calls)
	require.Equal(t, []string{"b", "a", history[3].Calls[0].ID}, []string{history[1].CallID, history[2].CallID, history[4].CallID})
	require.NotEqual(t, "a", history[4].CallID)

	for turns, want := range map[string]string{
		`{"role": "tool", "content": "x"}`:                                       "answers no call",
		calls + `, {"role": "tool", "tool_call_id": "c"}`:                        "answers no call",
		`{"role": "user", "tool_calls": [{"name": "f"}]}`:                        "only an assistant's turn",
		`{"role": "assistant", "tool_calls": [{}]}`:                              "has no name",
		`{"role": "assistant", "tool_calls": [{"name": "f", "arguments": "{"}]}`: "not a JSON object",
		`{"role": "assistant", "function_call": {"name": "f"}}`:                  "must be written as tool_calls",
		`{"role": "system"}`:                                                     "a role is user, assistant or tool",
	} {
		_, err := parseHistory("["+turns+"]", false)
		require.ErrorContains(t, err, want)
	}
}

func FuzzAHistoryGivesEachCallAnIDOfItsOwn(f *testing.F) {
	f.Add(`[{"role": "assistant", "tool_calls": [{"name": "f"}, {"id": "call00001", "name": "g"}]}, {"role": "tool"}]`)
	f.Fuzz(func(t *testing.T, turns string) {
		history, _ := parseHistory(turns, false)
		ids := map[string]bool{}
		for _, m := range history {
			require.Equal(t, m.Role == chat.Result, ids[m.CallID])
			for _, call := range m.Calls {
				require.False(t, call.ID == "" || ids[call.ID])
				ids[call.ID] = true
			}
		}
	})
}

func TestACaseIsKnownAgainInAnotherFormat(t *testing.T) {
	prints := func(name, content string) ledger.Inputs {
		s, err := loadYAML(t, `ask: "{{v}}", cases: `+name, name, content)
		require.NoError(t, err)
		return ledger.Inputs{}.Union(s.Cases[0].ValuePrints)
	}
	for csv, json := range map[string]string{
		"12.0": "12", "False": "false", `"[""a"", 1.50]"`: `["a",1.5]`, `"{""z"": 1, ""a"": 2}"`: `{"a":2,"n":null,"z":1}`,
	} {
		require.True(t, prints("c.csv", "v\n"+csv).HasAny(prints("c.jsonl", `{"v":`+json+`}`)), csv)
	}
	require.False(t, prints("c.csv", "v\n120").HasAny(prints("c.jsonl", `{"v":12}`)))
}

func TestACommaInAYAMLRowDoesNotCutAValueInSilence(t *testing.T) {
	s, err := loadYAML(t, `ask: "{{v}}", cases: [{v: 1,000}]`)
	require.NoError(t, err)
	require.Contains(t, strings.Join(Slips(s), ""), "a comma ends a value")
	for _, row := range []string{"{v: 1,000}", "{v: 1,000  }", "{ v: Paris, France }", "{v: 'a', 'b'}"} {
		_, err = loadYAML(t, `ask: "{{v}}", cases: c.yaml`, "c.yaml", "- "+row)
		require.ErrorContains(t, err, "a comma ends a value", row)
	}
	_, err = loadYAML(t, `ask: "{{v}}", cases: c.yaml`, "c.yaml", "- {first: , v: 1, note: }")
	require.NoError(t, err)
}

func TestAYAMLSpecMayGiveAKeyTwice(t *testing.T) {
	s, err := loadYAML(t, `ask: q, axes: {a: {equals: 007}}, axes: {b: {equals: 1.10}}`)
	require.NoError(t, err)
	require.Equal(t, []string{"007", "1.10"}, []string{s.Axes[0].Value, s.Axes[1].Value})
}

func TestAnEmptyTurnIsSentWithAWarning(t *testing.T) {
	for _, turn := range []string{"{role: user, value: hi}", "{role: assistant, content: null}"} {
		s, err := loadYAML(t, `ask: q, history: h, cases: [{h: [`+turn+`]}]`)
		require.NoError(t, err, turn)
		require.Contains(t, strings.Join(Slips(s), ""), "is sent empty", turn)
	}
}

func TestAParquetStructWithANullFieldIsNoExpectedValue(t *testing.T) {
	type person struct {
		Name  string  `parquet:"name"`
		Email *string `parquet:"email,optional"`
	}
	type row struct {
		Want person `parquet:"want"`
	}
	var file strings.Builder
	require.NoError(t, parquet.Write(&file, []row{{person{Name: "a"}}}))
	for _, check := range []string{"equals", "one_of"} {
		_, err := loadYAML(t, `ask: q, cases: c.parquet, axes: {a: {`+check+`: "{{want}}"}}`, "c.parquet", file.String())
		require.ErrorContains(t, err, "a struct with a null field", check)
	}
	s, err := loadYAML(t, `ask: "{{want}}", cases: c.parquet, axes: {a: {equals: "{{want.name}}"}}`, "c.parquet", file.String())
	require.NoError(t, err)
	require.JSONEq(t, `{"name":"a"}`, inputsOf(s))
	require.Contains(t, strings.Join(s.Notes, ""), "the null fields of the structs in want are left out")

	file.Reset()
	require.NoError(t, parquet.Write(&file, []row{{person{Name: "a"}}, {person{Name: "b", Email: new("e")}}}))
	const filtered = `ask: q, cases: {file: c.parquet, where: {want.email: e}}, axes: {a: {equals: "{{want.email}}"}}`
	s, err = loadYAML(t, filtered, "c.parquet", file.String())
	require.NoError(t, err)
	require.Len(t, s.Cases, 1)
}
