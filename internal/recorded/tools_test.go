package recorded

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/klauspost/compress/zstd"
	"github.com/stretchr/testify/require"

	"github.com/masterwork/masterwork/internal/stamp"
)

func archive(t *testing.T, method uint16, members ...string) string {
	t.Helper()
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	w.RegisterCompressor(zstd.ZipMethodWinZip, zstd.ZipCompressor())
	for pair := range slices.Chunk(members, 2) {
		member, err := w.CreateHeader(&zip.FileHeader{Name: pair[0], Method: method})
		require.NoError(t, err)
		_, err = io.WriteString(member, pair[1])
		require.NoError(t, err)
	}
	require.NoError(t, w.Close())
	return out.String()
}

const inspectEval = `"eval":{"created":"2025-01-02T03:00:00+01:00","model":"m","dataset":{"sample_ids":[1,"a/b"]},"config":{"epochs":2}}`

func sample(id string, epoch int, rest string) string {
	return fmt.Sprintf(`{"id":%s,"epoch":%d,"input":[{"id":"random%[2]d","content":"Why?"}],%s}`, id, epoch, rest)
}

func TestInspectInEachContainer(t *testing.T) {
	right, part := sample("1", 1, `"scores":{"match":{"value":"C"}}`), sample("1", 2, `"scores":{"match":{"value":"P"}}`)
	broken := sample(`"a/b"`, 1, `"error":{"message":"boom"},"scores":{"match":{"value":"I"}}`)
	header := `{"status":"error",` + inspectEval + `}`
	flat := []string{"samples/a/b_epoch_1.json", broken, "samples/1_epoch_2.json", right, "samples/1_epoch_1.json", right, "samples/1_epoch_2.json", part}
	for name, content := range map[string]string{
		"JSON":       fmt.Sprintf(`{"status":"error",%s,"samples":[%s,%s,%s]}`, inspectEval, broken, part, right),
		"deflate":    archive(t, zip.Deflate, append(flat, "header.json", header)...),
		"unfinished": archive(t, zstd.ZipMethodWinZip, append(flat, "_journal/start.json", "{"+inspectEval+"}")...),
		"chunked": archive(t, zstd.ZipMethodWinZip, "header.json", header, "samples/1_epoch_1/sample.json", right, "samples/1_epoch_1/metadata.json", "{}",
			"samples/1_epoch_1/events/0.json", "[]", "samples/1_epoch_1/events/stats.json", "{}", "samples/1_epoch_2/sample.json", part, "samples/a/b_epoch_1/sample.json", broken),
	} {
		s, err := readAs(t, content, Select{})
		require.NoError(t, err, name)
		require.Equal(t, []string{"1:1 match=1", "1:2 match=0.5", "a/b:1 lost", "a/b:2 lost"}, listed(s), name)
		require.Equal(t, []string{"stopped_early=3/4"}, s.Stamps, name)
		require.Equal(t, time.Date(2025, 1, 2, 2, 0, 0, 0, time.UTC), s.Started, name)
		require.Equal(t, s.Cells[0].Question, s.Cells[1].Question, name)
	}
}

func TestInspectScorers(t *testing.T) {
	log := func(samples ...string) string {
		return `{"status":"success","eval":{"model":"m"},"samples":[` + strings.Join(samples, ",") + `]}`
	}
	graded := log(
		sample("1", 1, `"scores":{"match":{"value":"I"},"qa":{"value":"C"}},"events":[{"event":"model","model":"m"},
			{"event":"span_begin","id":"s","type":"scorer","name":"qa"},{"event":"model","model":"JUDGE","span_id":"s"}]`),
		sample("2", 1, `"scores":{"match":{"value":NaN},"qa":{"value":"I","explanation":"Grade not found in model output: hm"}}`))
	_, err := readAs(t, graded, Select{})
	require.ErrorContains(t, err, "match or qa")

	for _, c := range []struct {
		scorer, judge, kind, first string
		stamps                     []string
	}{
		{"qa", "m", "judged", "1:1 qa=1", []string{stamp.SelfJudged}},
		{"qa", "other", "judged", "1:1 qa=1", nil},
		{"match", "m", "counted", "1:1 match=0", nil},
	} {
		s, err := readAs(t, strings.Replace(graded, "JUDGE", c.judge, 1), Select{Scorer: c.scorer})
		require.NoError(t, err)
		require.Equal(t, []string{c.first, "2:1 lost"}, listed(s))
		require.Equal(t, c.stamps, s.Stamps)
		require.Equal(t, c.kind, s.Axes[0].Kind)
	}

	s, err := readAs(t, log(sample("1", 1, `"scores":{"both":{"value":{"tone":"C","facts":0.25}}}`)), Select{})
	require.NoError(t, err)
	require.Equal(t, []string{"1:1 facts=0.25 tone=1"}, listed(s))

	_, err = readAs(t, log(sample("1", 1, `"scores":{"match":{"value":"B"}}`)), Select{})
	require.ErrorContains(t, err, `sample 1, epoch 1: match is "B"`)
}

func TestPromptfoo(t *testing.T) {
	row := func(prompt int, id, rest string) string {
		return fmt.Sprintf(`{"promptIdx":%d,"provider":{"id":"p"},"prompt":{"label":"prompt%[1]d"},"vars":{"case_id":%q},%s}`, prompt, id, rest)
	}
	content := `{"config":{"defaultTest":{"options":{"provider":{"id":"p"}}}},"results":{"version":3,"results":[` + strings.Join([]string{
		row(1, "a", `"success":true,"score":1,"gradingResult":{"componentResults":[{"assertion":{"type":"llm-rubric"}}]}`),
		row(0, "a", `"success":false,"score":0.5,"failureReason":1,"error":"Expected more"`),
		row(0, "b", `"success":false,"score":0,"failureReason":2,"error":"429"`),
		row(0, "c", `"success":false,"score":0,"error":"no reply"`),
		row(0, "d", `"success":false,"score":0,"failureReason":1,"gradingResult":{"componentResults":[{"metadata":{"graderError":true}}]}`),
		row(0, "a", `"success":true,"score":1`),
	}, ",") + `]}}`
	_, err := readAs(t, content, Select{})
	require.ErrorContains(t, err, "#1  p prompt0\n  #2  p prompt1")

	s, err := readAs(t, content, Select{Arm: "prompt0"})
	require.NoError(t, err)
	require.Equal(t, []string{"a:1 score=0.5 success=0", "a:2 score=1 success=1", "b:1 lost", "c:1 lost", "d:1 lost"}, listed(s))
	require.Empty(t, s.Stamps)

	s, err = readAs(t, content, Select{Arm: "#2", Scorer: "success"})
	require.NoError(t, err)
	require.Equal(t, []string{"a:1 success=1"}, listed(s))
	require.Equal(t, []string{stamp.SelfJudged}, s.Stamps)
}

func TestLMEval(t *testing.T) {
	const at = "2025-01-02T03-04-05.678"
	row := func(filter string, score int) string {
		return fmt.Sprintf(`{"doc_id":0,"filter":%q,"metrics":["em"],"em":%d}`+"\n", filter, score)
	}
	dir := folder(t, "m/results_"+at+".json", `{"results":{},"configs":{},"model_name":"m","date":1700000000.5,"n-samples":{"two_words":{"effective":4}}}`,
		"m/samples_two_words_"+at+".jsonl", row("strict", 0)+row("loose", 1))
	_, err := Read(dir, Select{})
	require.ErrorContains(t, err, "em,loose or em,strict")

	for _, path := range []string{dir, filepath.Join(dir, "m", "samples_two_words_"+at+".jsonl")} {
		s, err := Read(path, Select{Scorer: "loose"})
		require.NoError(t, err)
		require.Equal(t, []string{"two_words/0:1 em=1"}, listed(s))
		require.Equal(t, []string{"stopped_early=1/4"}, s.Stamps)
		require.EqualValues(t, 1700000000500, s.Started.UnixMilli())
	}
	_, err = readAs(t, `{"results":{},"configs":{}}`, Select{})
	require.ErrorContains(t, err, "--log_samples")
}

func TestTauBenchCrashIsNoFailure(t *testing.T) {
	s, err := readAs(t, `[{"task_id":0,"trial":0,"reward":0.0,"info":{"reward_info":null}},{"task_id":0,"trial":1,"reward":0.0,"info":{"error":"boom"}}]`, Select{})
	require.NoError(t, err)
	require.Equal(t, []string{"0:1 reward=0", "0:2 lost"}, listed(s))
}

func TestJourneymanCellsShowWhatItsReportHides(t *testing.T) {
	const report = `{"seal":{"model":"m","seeds":[7,9],"scene_md5":{"cart":"1","maze":"2","road":"3"}},"self_judged":true,"nonstandard":"seeds=7,9",
		"axes":{"hold":{"kind":"judged","per_seed":{"7":0.0,"9":0.0}},"walk":{"kind":"counted","per_seed":{"7":0.5,"9":1.0}}}}`
	s, err := Read(folder(t, "2025-01-02_030405/report.json", report,
		"2025-01-02_030405/events.jsonl", `{"t":1700000000.25,"ev":"run_start"}`+"\n",
		"2025-01-02_030405/cells/cart_s7.json", `{"scene":"cart","seed":7,"verdicts":{"hold":{"verdict":"__unparsed__"}}}`,
		"2025-01-02_030405/cells/cart_s9.json", `{"scene":"cart","seed":9,"verdicts":{"hold":{"verdict":"dropped"}}}`,
		"2025-01-02_030405/cells/maze_s7.json", `{"scene":"maze","seed":7,"event_axes":{"walk":0.5}}`,
		"2025-01-02_030405/cells/maze_s9.json", `{"scene":"maze","seed":9,"invalid":true,"invalid_reason":"timeout"}`,
	), Select{})
	require.NoError(t, err)
	require.Equal(t, []string{"hold:7 lost", "hold:9 score=0", "walk:7 score=0.5", "walk:9 lost"}, listed(s))
	require.Equal(t, []string{stamp.SelfJudged, stamp.Nonstandard, "stopped_early=4/6"}, s.Stamps)
	require.EqualValues(t, 1700000000250, s.Started.UnixMilli())
	require.Equal(t, "judged", s.Axes[0].Kind)

	s, err = readAs(t, report, Select{})
	require.NoError(t, err)
	require.True(t, s.Started.IsZero())
	require.Contains(t, strings.Join(s.Notes, "\n"), "cannot be told from a score of 0")
}

func TestARunStoredInFormat1(t *testing.T) {
	records, _ := filepath.Glob(filepath.Join("..", "..", "testdata", "format1", "kept", "*", "record.json"))
	require.NotEmpty(t, records)
	s, err := Read(filepath.Dir(records[0]), Select{Arm: "incumbent"})
	require.NoError(t, err)
	require.False(t, s.Started.IsZero())
	require.NotEmpty(t, s.Cells[0].Scene)
}

func TestInspectScoresAnErrorOnlyIfItIsTheAgents(t *testing.T) {
	const failedCall = `{"event":"model","error":"down"}`
	for _, c := range []struct {
		scoreOnError    bool
		message, events string
		want            string
	}{
		{true, "RuntimeError('gave up')", "", "2:1 match=0"},
		{true, "RuntimeError('gave up')", failedCall + `,{"event":"model"}`, "2:1 match=0"},
		{true, "ValueError('down')", failedCall + `,{"event":"error"},{"event":"model"}`, "2:1 lost"},
		{true, "RateLimitError('slow down')", "", "2:1 lost"},
		{true, "OSError(28, 'No space left on device')", "", "2:1 lost"},
		{true, "URLError('timed out')", "", "2:1 lost"},
		{true, "RuntimeError('No services started.')", "", "2:1 lost"},
		{true, "CancelledError('stop')", "", "2:1 lost"},
		{false, "RuntimeError('gave up')", "", "2:1 lost"},
		{false, "AgentTimeoutError('late')", "", "2:1 match=0"},
	} {
		failed := fmt.Sprintf(`"scores":{"match":{"value":"I"}},"error":{"message":%q},"events":[%s]`, c.message, c.events)
		s, err := readAs(t, fmt.Sprintf(`{"status":"success","eval":{"config":{"score_on_error":%v}},"samples":[%s,%s]}`,
			c.scoreOnError, sample("1", 1, `"scores":{"match":{"value":"C"}}`), sample("2", 1, failed)), Select{})
		require.NoError(t, err)
		require.Equal(t, c.want, listed(s)[1], c)
		require.Equal(t, 0.5, s.Means["match"])
	}
}

func TestInspectShowsAnotherTest(t *testing.T) {
	read := func(eval, rest string) *Source {
		s, err := readAs(t, `{"status":"success","eval":{`+eval+`},"samples":[`+
			sample("1", 1, rest+`,"scores":{"match":{"value":"C"}}`)+`]}`, Select{})
		require.NoError(t, err)
		return s
	}
	const choices = `"choices":["x","y"]`
	first := read(`"task_version":0`, choices)
	require.False(t, read("", choices).TookOtherTest(first))
	require.True(t, read(`"task_version":"1-A"`, choices).TookOtherTest(first))
	require.NotEqual(t, first.Cells[0].Question, read("", `"choices":["x","z"]`).Cells[0].Question)

	fell := read("", `"model_fallbacks":[{"model":"big","fallback_model":"small"}]`)
	require.Equal(t, []string{stamp.Nonstandard}, fell.Stamps)
	require.Contains(t, fell.Departure, "as small did for big")
}

const promptfooLine = `{"promptIdx":0,"provider":{"id":"openai:chat:m"},"vars":{"case_id":"a"},"success":true,"score":1,` +
	`"testCase":{"options":{"provider":%s}},"gradingResult":{"componentResults":[{"assertion":{"type":%q}}]}}` + "\n"

func TestPromptfooLinesAndTheirJudges(t *testing.T) {
	for _, c := range []struct {
		assertion, judge, kind string
		self                   bool
	}{
		{"agent-rubric", `"openai:m"`, "judged", true},
		{"not-trajectory:goal-success", `{"text":"openai:m"}`, "judged", true},
		{"promptfoo:redteam:pii", `{"modelName":"m"}`, "judged", true},
		{"llm-rubric", `{"modelName":"am"}`, "judged", false},
		{"trajectory:tool-used", `"openai:m"`, "counted", false},
	} {
		s, err := readAs(t, strings.Repeat(fmt.Sprintf(promptfooLine, c.judge, c.assertion), 2), Select{})
		require.NoError(t, err)
		require.Equal(t, []string{"a:1 score=1 success=1", "a:2 score=1 success=1"}, listed(s))
		require.Equal(t, c.kind, s.Axes[0].Kind, c)
		require.Equal(t, c.self, slices.Contains(s.Stamps, stamp.SelfJudged), c)
	}
	s, err := readAs(t, fmt.Sprintf(promptfooLine, "{}", "llm-rubric"), Select{})
	require.NoError(t, err)
	require.Contains(t, s.Notes[0], "does not name the model that judged")
}

func FuzzPromptfooLines(f *testing.F) {
	fuzzFormat(f, promptfooFormat.name, nil, "r", strings.Repeat(fmt.Sprintf(promptfooLine, `"p"`, "llm-rubric"), 2))
}

func FuzzLMEvalLists(f *testing.F) {
	fuzzFormat(f, lmEvalFormat.name, nil, "r",
		`{"doc_id":0,"metrics":["bits_per_byte","perplexity","each"],"bits_per_byte":[-1,2],"perplexity":-1,"each":[true]}`)
}
