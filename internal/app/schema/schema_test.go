package schema

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"cuelang.org/go/cue"
	"cuelang.org/go/cue/cuecontext"
	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/masterwork/masterwork/specs"
)

var cueContext = cuecontext.New()

// A pair is the two schemas of one definition.
type pair struct {
	cue  cue.Value
	json *jsonschema.Schema
}

// pairsOf has a pair for a kind of file, under its definition's name, and one for each definition that it uses.
func pairsOf(t *testing.T, kind string) map[string]pair {
	t.Helper()
	document, err := Of(kind)
	require.NoError(t, err)
	printed, err := json.Marshal(document)
	require.NoError(t, err)
	compiler := jsonschema.NewCompiler()
	require.NoError(t, compiler.AddResource("schema.json", parse(t, string(printed))))
	source, err := os.ReadFile("../../../specs/schema/schema.cue")
	require.NoError(t, err)
	whole := cueContext.CompileBytes(source)

	places := map[string]string{definitions[kind]: "schema.json"}
	for name := range document["$defs"].(object) {
		places["#"+name] = "schema.json#/$defs/" + name
	}
	pairs := map[string]pair{}
	for name, place := range places {
		compiled, err := compiler.Compile(place)
		require.NoError(t, err)
		definition := whole.LookupPath(cue.ParsePath(name))
		require.True(t, definition.Exists(), name)
		pairs[name] = pair{definition, compiled}
	}
	return pairs
}

func parse(t *testing.T, source string) any {
	t.Helper()
	value, err := jsonschema.UnmarshalJSON(strings.NewReader(source))
	require.NoError(t, err)
	return value
}

// agree requires both schemas to give one answer on a value, and returns it.
func (p pair) agree(t *testing.T, name, source string) (valid bool) {
	t.Helper()
	byCUE := p.cue.Unify(cueContext.CompileString(source)).Validate(cue.Concrete(true))
	byJSON := p.json.Validate(parse(t, source))
	assert.Equal(t, byCUE == nil, byJSON == nil, "%s: %s\nCUE: %v\nJSON Schema: %v", name, source, byCUE, byJSON)
	return byJSON == nil
}

var samples = []string{
	`null`, `true`, `false`, `-1`, `0`, `1`, `2`, `0.5`, `101`, `5000`, `3000000000`,
	`""`, `" "`, `"text"`, `"two words"`, `"-flag"`, `"20%"`, `"line\nbreak"`,
	`"noise"`, `"human"`, `"standard"`, `"running"`, `"predict"`, `"case"`, `"coder"`, `"json"`, `"lower"`,
	`[]`, `["text"]`, `[1, 2]`, `[{"a": 1}]`, `[null]`,
	`{}`, `{"a": "text"}`, `{"a": 1}`, `{"a": {}}`, `{"a": ["text"]}`, `{"column": "text"}`, `{"care": 0.5}`,
	`{"endpoint": "text", "name": "text"}`, `{"input": 1, "output": 2}`, `{"from": 1, "count": 2}`,
	`{"tool": "text", "field": "text", "check": ["text"]}`, `{"check": ["text"]}`, `{"file": "text"}`,
	`{"proposer": {}}`, `{"url": "text", "body": {"a": 1}, "reply": "text"}`,
	`{"question": "text", "fields": ["text"]}`, `{"question": "text", "fields": ["text"], "labels": {"a": 1}}`,
	`"openai"`, `"hold"`, `"work"`, `"last"`, `"letter"`, `"score"`,
}

func TestTheSchemasAgreeOnEachFieldOfEachDefinition(t *testing.T) {
	pairs := pairsOf(t, "spec")
	maps.Copy(pairs, pairsOf(t, "gate"))
	for name, p := range pairs {
		for _, sample := range samples {
			p.agree(t, name, sample)
		}
		// With the required fields, only the one under test can be wrong.
		least := requiredFields(t, p.json)
		for field := range p.json.Properties {
			if field == "$schema" {
				continue // the reader of files passes over it
			}
			outcomes := map[bool]bool{}
			for _, sample := range samples {
				value := maps.Clone(least)
				value[field] = json.RawMessage(sample)
				source, err := json.Marshal(value)
				require.NoError(t, err)
				outcomes[p.agree(t, name, string(source))] = true
			}
			assert.Len(t, outcomes, 2, "%s.%s needs a good sample and a bad one", name, field)
		}
	}
}

func requiredFields(t *testing.T, schema *jsonschema.Schema) map[string]json.RawMessage {
	t.Helper()
	fields := map[string]json.RawMessage{}
	for _, name := range schema.Required {
		fits := func(sample string) bool { return schema.Properties[name].Validate(parse(t, sample)) == nil }
		at := slices.IndexFunc(samples, fits)
		require.NotEqual(t, -1, at, "no sample fits %s of %s", name, schema.Location)
		fields[name] = json.RawMessage(samples[at])
	}
	return fields
}

func TestTheSchemasHaveTheSameFieldsAndEachIsDescribed(t *testing.T) {
	for _, kind := range Kinds {
		for name, p := range pairsOf(t, kind) {
			for fields, err := p.cue.Fields(cue.Optional(true)); err == nil && fields.Next(); {
				field := p.json.Properties[fields.Selector().Unquoted()]
				if assert.NotNil(t, field, "%s.%s", name, fields.Selector()) {
					assert.NotEmpty(t, field.Description, "%s.%s needs a comment", name, fields.Selector())
				}
			}
		}
	}
}

func TestEveryShippedFilePasses(t *testing.T) {
	for kind, pattern := range map[string]string{"spec": "../../../specs/*.cue", "gate": "../../../gates/*.cue"} {
		p := pairsOf(t, kind)[definitions[kind]]
		paths, _ := filepath.Glob(pattern)
		require.NotEmpty(t, paths)
		for _, path := range paths {
			source, err := os.ReadFile(path)
			require.NoError(t, err)
			asJSON, err := cueContext.CompileBytes(source).MarshalJSON()
			require.NoError(t, err, path)
			assert.True(t, p.agree(t, path, string(asJSON)), path)
		}
	}
}

func TestWhatTheSchemaRefusesMasterworkRefusesToo(t *testing.T) {
	const spec = `{"arms": {"incumbent": {"model": {"endpoint": "http://127.0.0.1:1/v1", "name": "m", "params": {"top_k": 1}}}},
		"scenes": {"s": {"ask": "{{q}}", "cases": [{"q": "?"}], "axes": {"a": {"equals": "x"}}}}, "seeds": 2}`
	const gate = `{"rules": {"r": {"axis": "a", "beats_by": "20%"}}, "attempts": 3}`
	load := map[string]func(string) error{
		"spec": func(path string) error { _, err := specs.Load(path); return err },
		"gate": func(path string) error { _, err := specs.LoadGate(path); return err },
	}
	slips := map[string][][2]string{
		"spec": {
			{`"arms"`, `"arm"`}, {`"endpoint"`, `"base_url"`}, {`"name": "m"`, `"name": 5`}, {`"equals"`, `"equal"`},
			{`"seeds": 2`, `"seeds": 0`}, {`"seeds": 2`, `"seeds": "2"`}, {`[{"q": "?"}]`, `["?"]`},
			{`"params": {"top_k": 1}`, `"price": {"input": 1}`}, {`"seeds": 2`, `"$schema": 2`},
		},
		"gate": {{`"rules"`, `"rule"`}, {`"20%"`, `"20"`}, {`"20%"`, `-1`}, {`3}`, `1.5}`}, {`"beats_by"`, `"beats"`}},
	}
	for kind, good := range map[string]string{"spec": spec, "gate": gate} {
		p := pairsOf(t, kind)[definitions[kind]]
		path := filepath.Join(t.TempDir(), "file.json")
		check := func(source string, valid bool) {
			require.NoError(t, os.WriteFile(path, []byte(source), 0o666))
			assert.Equal(t, valid, p.json.Validate(parse(t, source)) == nil, source)
			assert.Equal(t, valid, load[kind](path) == nil, source)
		}
		check(good, true)
		check(`{"$schema": "schema.json", `+good[1:], true)
		for _, slip := range slips[kind] {
			require.Contains(t, good, slip[0])
			check(strings.Replace(good, slip[0], slip[1], 1), false)
		}
	}
}
