package recorded

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/limit"
	"github.com/masterwork/masterwork/internal/stamp"
)

// mustRead reads a folder of these files, which are pairs of name and content.
func mustRead(t *testing.T, files ...string) *Source {
	t.Helper()
	s, err := Read(folder(t, files...), Select{})
	require.NoError(t, err)
	return s
}

func told(c Cell) (lines []string) {
	for _, e := range c.Events {
		lines = append(lines, strings.Join(strings.Fields(e.Type+" "+e.Tool+" "+e.Content), " "))
	}
	return lines
}

const harborTotals = `{"n_total_trials":2,"stats":{"evals":{"a__m__adhoc":{"metrics":[{"mean":0.25}]}}}}`

// harborResult is a trial that began at that minute. Fields in rest replace its own.
func harborResult(task string, minute int, rest string) string {
	return fmt.Sprintf(`{"task_name":%q,"trial_name":"%[1]s__%[2]d","task_checksum":"v1",
		"started_at":"2026-01-02T03:%02[2]d:00Z","agent_info":{"name":"a","model_info":{"name":"m"}},%s}`, task, minute, rest)
}

func rewarded(x float64) string { return fmt.Sprintf(`"verifier_result":{"rewards":{"reward":%g}}`, x) }

func raised(name string) string { return `"exception_info":{"exception_type":"` + name + `"}` }

func TestHarborKeepsTheAgentsOwnFailures(t *testing.T) {
	for rest, want := range map[string]string{
		rewarded(1) + "," + raised("AgentTimeoutError"):                                                   "b:1 reward=1",
		rewarded(0) + "," + raised("AgentTimeoutError") + `,"reward_valid":false`:                         "b:1 reward=0",
		raised("NonZeroAgentExitCodeError") + `,"agent_execution":{"started_at":"2026-01-02T03:00:00Z"}`:  "b:1 reward=0",
		raised("NonZeroAgentExitCodeError"):                                                               "b:1 lost",
		rewarded(0) + "," + raised("KeyError") + `,"reward_valid":true`:                                   "b:1 lost",
		rewarded(0) + "," + raised("KeyError"):                                                            "b:1 lost",
		rewarded(0) + "," + raised("ApiRateLimitError") + `,"reward_valid":false`:                         "b:1 lost",
		rewarded(0) + `,"step_results":[{` + raised("ApiOverloadedError") + `}]`:                          "b:1 lost",
		raised("AgentSetupTimeoutError"):                                                                  "b:1 lost",
		raised("VerifierTimeoutError") + `,"agent_result":{"cost_usd":2}`:                                 "b:1 lost",
		rewarded(1) + `,"agent_result":{"n_input_tokens":0,"cost_usd":0}`:                                 "b:1 reward=1",
		rewarded(1) + `,"step_results":[{"agent_result":{"cost_usd":1}},{"agent_result":{"cost_usd":2}}]`: "b:1 cost=3 reward=1",
	} {
		s := mustRead(t, "job/result.json", harborTotals, "job/config.json", `{"n_attempts":1}`,
			"job/a__1/result.json", harborResult("a", 1, rewarded(1)), "job/b__2/result.json", harborResult("b", 2, rest))
		require.Equal(t, []string{"a:1 reward=1", want}, listed(s), rest)
		require.Equal(t, 0.25, s.Means["reward"])
		require.Empty(t, s.Stamps)
	}
}

func TestHarborJob(t *testing.T) {
	job := func(totals, config, rest string) *Source {
		return mustRead(t, "result.json", totals, "config.json", config,
			"x/result.json", harborResult("a", 9, rewarded(0)), "y/result.json", harborResult("a", 5, rewarded(1)+rest))
	}
	plain := job(harborTotals, "{}", "")
	require.Equal(t, []string{"a:1 reward=1", "a:2 reward=0"}, listed(plain))
	require.Equal(t, time.Date(2026, 1, 2, 3, 5, 0, 0, time.UTC), plain.Started)
	require.Equal(t, "m", plain.Model)
	require.NotEqual(t, plain.Cells[0].Question, job(harborTotals, "{}", `,"task_checksum":"v2"`).Cells[0].Question)
	require.Equal(t, plain.Test, job(harborTotals, "{}", `,"config":{"timeout_multiplier":1.0}`).Test)
	require.NotEqual(t, plain.Test, job(harborTotals, "{}", `,"config":{"timeout_multiplier":3}`).Test)
	require.True(t, job(harborTotals, "{}", `,"config":{"source_trial":{"action":"regrade"}}`).Replayed)
	require.Equal(t, []string{"stopped_early=2/5"}, job(`{"n_total_trials":5,"stats":{}}`, "{}", "").Stamps)

	const retried = `{"n_total_trials":2,"stats":{"n_retries":1}}`
	require.Empty(t, job(retried, `{"retry":{"max_retries":1}}`, "").Stamps)
	require.Equal(t, []string{stamp.Nonstandard}, job(retried, `{"retry":{"exclude_exceptions":[]}}`, "").Stamps)

	_, err := readAs(t, harborTotals, Select{})
	require.ErrorContains(t, err, "totals, which cannot be paired")
	once := harborResult("a", 1, rewarded(1))
	_, err = Read(folder(t, "result.json", harborTotals, "a/result.json", once, "a copy/result.json", once), Select{})
	require.ErrorContains(t, err, "appears twice")
}

func TestHarborAgentsAreNotRepeats(t *testing.T) {
	for other, name := range map[string]string{
		`"agent_info":{"name":"b"}`:                       "b",
		`"config":{"agent":{"kwargs":{"effort":"high"}}}`: "a m " + fingerprint(map[string]any{"kwargs": map[string]any{"effort": "high"}}),
	} {
		dir := folder(t, "result.json", harborTotals,
			"x/result.json", harborResult("a", 1, rewarded(0)), "y/result.json", harborResult("a", 2, rewarded(1)+","+other))
		_, err := Read(dir, Select{})
		require.ErrorContains(t, err, "holds 2 arms")
		s, err := Read(dir, Select{Arm: name})
		require.NoError(t, err)
		require.Equal(t, []string{"a:1 reward=1"}, listed(s))
	}
}

const (
	atifCall = `"source":"agent","message":"Looking.","reasoning_content":"Hm.",
		"tool_calls":[{"tool_call_id":"1","function_name":"ls","arguments":{"dir":"."}}],
		"metrics":{"prompt_tokens":100,"cached_tokens":60,"completion_tokens":10,"cost_usd":0.5}`
	atifFirst = `{"schema_version":"ATIF-v1.8","continued_trajectory_ref":"more.json","steps":[
		{"source":"system","message":"Be brief."},{"source":"user","message":"Go."},
		{` + atifCall + `,"observation":{"results":[{"source_call_id":"1","content":"a.txt"}]}}],
		"subagent_trajectories":[{"steps":[{"source":"agent","message":"Helped.","metrics":{"prompt_tokens":5}}]}]}`
	atifRest = `{"schema_version":"ATIF-v1.8","continued_trajectory_ref":"trajectory.json","steps":[
		{` + atifCall + `,"is_copied_context":true},
		{"source":"agent","message":[{"type":"image"},{"type":"text","text":"Done."}],"metrics":{"completion_tokens":1}}]}`
)

func TestTrajectoryCountsNothingTwice(t *testing.T) {
	trial := func(rest, continued string) *Source {
		return mustRead(t, "result.json", harborResult("a", 1, rest),
			"agent/trajectory.json", atifFirst, "agent/more.json", continued)
	}
	s := trial(rewarded(1), atifRest)
	require.Equal(t, []string{"a:1 cost=0.5 reward=1 tokens=116"}, listed(s))
	require.Equal(t, "Done.", s.Cells[0].Text)
	require.Equal(t, []string{
		"message Go.", "reasoning Hm.", "message Looking.", `tool_call ls {"dir":"."}`, "tool_result ls a.txt",
		"episode", "message Done.", "episode", "message Helped.",
	}, told(s.Cells[0]))

	s = trial(rewarded(1)+`,"agent_result":{"n_input_tokens":200,"n_cache_tokens":60,"n_output_tokens":20}`, atifRest)
	require.Equal(t, []string{"a:1 cost=0.5 reward=1 tokens=220"}, listed(s))

	s = trial(rewarded(0), `{"steps":[`)
	require.Equal(t, []string{"a:1 reward=0"}, listed(s))
	require.Empty(t, s.Cells[0].Events)
	require.Contains(t, s.Notes[0], "ends too soon")
}

func TestFileBesideTheResultsIsHeldToTheLimit(t *testing.T) {
	for totals, beside := range map[string]string{harborTotals: "a/result.json", "{" + tau2Head + "}": "simulations/a.json"} {
		dir := folder(t, "result.json", totals, beside, "")
		require.NoError(t, os.Truncate(filepath.Join(dir, beside), limit.CasesFile+1))
		_, err := Read(dir, Select{})
		require.ErrorContains(t, err, "larger than the limit")
	}
}

const (
	tau2Head = `"info":{"num_trials":2,"user_info":{"llm":"u"},"agent_info":{"llm":"m"}},"tasks":[{"id":"0","ticket":"t"},{"id":"1"},{"id":"2"}]`
	tau2Talk = `,"agent_cost":0.5,"messages":[
		{"role":"user","content":"Hi.","usage":{"prompt_tokens":900},"tool_calls":[{"id":"u","name":"reboot"}]},
		{"role":"tool","id":"u","requestor":"user","content":"rebooted"},
		{"role":"assistant","tool_calls":[{"id":"a","name":"find","arguments":{}}],"usage":{"prompt_tokens":7,"completion_tokens":2}},
		{"role":"tool","id":"a","requestor":"assistant","content":"found"}]`
)

func simulation(task, trial int, ending, rest string) string {
	return fmt.Sprintf(`{"task_id":"%d","trial":%d,"termination_reason":%q%s}`, task, trial, ending, rest)
}

func TestTau2InBothLayouts(t *testing.T) {
	const solved, failed = `,"reward_info":{"reward":1}`, `,"reward_info":{"reward":0}`
	simulations := []string{
		simulation(0, 0, "user_stop", solved+tau2Talk), simulation(0, 1, "max_steps", failed),
		simulation(1, 0, "infrastructure_error", `,"reward_info":null`), simulation(1, 1, "user_error", failed),
	}
	apart := []string{"results.json", "{" + tau2Head + "}", "hallucination_discarded/results.json", "{" + tau2Head + "}"}
	for i, s := range simulations {
		apart = append(apart, fmt.Sprintf("simulations/%d.json", i), s)
	}
	together := []string{"simulations/run.json", "{" + tau2Head + `,"simulations":[` + strings.Join(simulations, ",") + "]}"}
	for _, files := range [][]string{together, apart} {
		s := mustRead(t, files...)
		require.Equal(t, []string{"0:1 cost=0.5 reward=1 tokens=9", "0:2 reward=0", "1:1 lost", "1:2 lost", "2:1 lost"}, listed(s))
		require.Equal(t, []string{"message Hi.", "tool_call find {}", "tool_result find found"}, told(s.Cells[0]))
		require.Equal(t, []string{"stopped_early=4/6"}, s.Stamps)
		require.Equal(t, 1.0/3, s.Means["reward"])
	}
}

func TestTau2TellsAnotherTest(t *testing.T) {
	run := "{" + tau2Head + `,"simulations":[` +
		simulation(0, 0, "user_stop", `,"reward_info":{"reward":1,"reward_basis":["NL_ASSERTION"],"nl_assertions":[{}]}`) + "]}"
	with := func(old, changed string) *Source {
		return mustRead(t, "r", strings.Replace(run, old, changed, 1))
	}
	plain := with("", "")
	require.Equal(t, cell.Judged, plain.Axes[0].Kind)
	require.NotEqual(t, plain.Test, with(`"llm":"u"`, `"llm":"kinder"`).Test)
	require.NotEqual(t, plain.Test, with(`"llm":"m"`, `"llm":"m","implementation":"llm_agent_gt"`).Test)
	require.Equal(t, plain.Test, with(`"llm":"u"`, `"llm":"u","persona_config":null`).Test)
	require.Equal(t, plain.Test, with(`"llm":"m"`, `"llm":"n"`).Test)
	require.NotEqual(t, plain.Cells[0].Question, with(`"ticket":"t"`, `"ticket":"easier"`).Cells[0].Question)
	require.NotContains(t, plain.Stamps, stamp.SelfJudged)
	require.Contains(t, with(`"llm":"m"`, `"llm":"openai/`+tau2Judge+`"`).Stamps, stamp.SelfJudged)
}

const terminalBenchResults = `{"n_resolved":2,"n_unresolved":4,"results":[
	{"trial_name":"a.2-of-2.r","task_id":"a","is_resolved":true,"failure_mode":"agent_timeout","total_input_tokens":0},
	{"trial_name":"a.1-of-2.r","task_id":"a","is_resolved":true,"failure_mode":"unset","total_input_tokens":5,"total_output_tokens":1},
	{"trial_name":"b.1-of-2.r","task_id":"b","is_resolved":null,"failure_mode":"parse_error"},
	{"trial_name":"b.2-of-2.r","task_id":"b","is_resolved":null,"failure_mode":"test_timeout"},
	{"trial_name":"c.1-of-2.r","task_id":"c","is_resolved":null,"failure_mode":"unknown_agent_error"},
	{"trial_name":"c.2-of-2.r","task_id":"c","is_resolved":false,"failure_mode":"agent_installation_failed"}]}`

func TestTerminalBench(t *testing.T) {
	run := func(version, lock string) *Source {
		return mustRead(t, "results.json", terminalBenchResults, "a/a.1-of-2.r/results.json", `{"task_id":"a"}`, "tb.lock", lock,
			"run_metadata.json", `{"dataset_version":"`+version+`","task_ids":["a","b","c","d"],"n_attempts":2,"start_time":"2026-01-02T03:00:00+00:00"}`)
	}
	s := run("1", `{"run_config":{"global_timeout_multiplier":1.0}}`)
	require.Equal(t, []string{
		"a:1 is_resolved=1 tokens=6", "a:2 is_resolved=1", "b:1 is_resolved=0", "b:2 is_resolved=0", "c:1 lost", "c:2 lost", "d:1 lost",
	}, listed(s))
	require.Equal(t, 1.0/3, s.Means["is_resolved"])
	require.Equal(t, []string{"stopped_early=6/8"}, s.Stamps)
	require.False(t, s.Started.IsZero())
	require.Equal(t, s.Test, run("1", "{}").Test)
	require.NotEqual(t, s.Test, run("2", "{}").Test)
	require.NotEqual(t, s.Test, run("1", `{"run_config":{"global_agent_timeout_sec":9000}}`).Test)

	s, err := readAs(t, terminalBenchResults, Select{Scorer: "is_resolved", Columns: map[string]string{"case_id": "trial_name"}})
	require.NoError(t, err)
	require.Equal(t, "table", s.Format, "a spec that chose its columns reads what it read before")
}

const sweBenchRun = `{"total_instances":8,"resolved_ids":["a","b"],"unresolved_ids":["c","d"],"infra_failure_ids":["d"],
	"empty_patch_ids":["e"],"error_ids":["f","g"],"incomplete_ids":["h"]}`

func TestSWEBench(t *testing.T) {
	const logs, instance = "logs/run_evaluation/v1.0/gpt-4.1/", `{"a":{"patch_successfully_applied":true,"resolved":true}}`
	want := []string{"a:1 resolved=1", "b:1 resolved=1", "c:1 resolved=0", "d:1 lost", "e:1 resolved=0", "f:1 lost", "g:1 lost", "h:1 lost"}
	s := mustRead(t, "gpt-4.1.v1.0.json", sweBenchRun)
	require.Equal(t, want, listed(s))
	require.Equal(t, 0.25, s.Means["resolved"])
	require.Equal(t, []string{"stopped_early=7/8"}, s.Stamps)

	want[5] = "f:1 resolved=0"
	s = mustRead(t, "gpt-4.1.v1.0.json", sweBenchRun, logs+"a/report.json", instance,
		logs+"f/run_instance.log", ">>>>> Patch Apply Failed:\n", logs+"g/run_instance.log", "Error building image\n")
	require.Equal(t, want, listed(s))

	_, err := Read(folder(t, logs+"a/report.json", instance, logs+"b/report.json", instance), Select{})
	require.ErrorContains(t, err, "name the run's report")
	_, err = readAs(t, `{"resolved_ids":["a"],"unresolved_ids":["a"]}`, Select{})
	require.ErrorContains(t, err, "appears twice")
}

func deepEvalFile(model string, cases ...string) string {
	return `{"metricsScores":[],"hyperparameters":{"Model":"` + model + `"},"testCases":[` + strings.Join(cases, ",") + "]}"
}

func graded(name string, success bool, grades ...string) string {
	return fmt.Sprintf(`{"name":%q,"input":"q","actualOutput":"a","runDuration":9,"success":%t,"metricsData":[%s]}`,
		name, success, strings.Join(grades, ","))
}

func grade(metric string, score, threshold float64, success bool) string {
	return fmt.Sprintf(`{"name":%q,"score":%g,"threshold":%g,"success":%t,"evaluationModel":"j (Anthropic)"}`, metric, score, threshold, success)
}

func TestDeepEvalsDirectionComesFromItsGrades(t *testing.T) {
	for g, want := range map[string]string{
		grade("Toxicity", 0.1, 0.5, true):                                          "lower",
		grade("Toxicity", 0.9, 0.5, false):                                         "lower",
		grade("Toxicity", 0.9, 0.5, true):                                          "higher",
		grade("My Leaks", 0.9, 0.5, false):                                         "lower",
		grade("Recall", 0.5, 0.5, true):                                            "higher",
		grade("Toxicity", 0.5, 0.5, true):                                          "",
		`{"name":"Toxicity","score":0.2}`:                                          "",
		`{"name":"Bias","score":0,"threshold":0,"success":true,"strictMode":true}`: "lower",
	} {
		s := mustRead(t, "r", deepEvalFile("m", graded("a", true, g)))
		better := ""
		for _, axis := range s.Axes {
			if axis.Name != "success" {
				better = axis.Better
			}
		}
		require.Equal(t, want, better, g)
	}
	_, err := readAs(t, deepEvalFile("m", graded("a", true, grade("Bias", 0.5, 0.5, true))), Select{Scorer: "Bias"})
	require.ErrorContains(t, err, "do not show whether more or less is better")
}

func TestDeepEvalsJudge(t *testing.T) {
	run := func(model, g string) *Source {
		return mustRead(t, "r", deepEvalFile(model, graded("a", true, g)))
	}
	plain := run("m", grade("Bias", 1, 0.5, true))
	require.Empty(t, plain.Stamps)
	require.Equal(t, []string{cell.Judged, cell.Judged}, []string{plain.Axes[0].Kind, plain.Axes[1].Kind})
	require.Equal(t, []string{stamp.SelfJudged}, run("anthropic/J", grade("Bias", 1, 0.5, true)).Stamps)
	require.Equal(t, plain.Test, run("n", grade("Bias", 0, 0.5, false)).Test)
	require.NotEqual(t, plain.Test, run("m", grade("Bias", 1, 0.1, true)).Test)
	require.NotEqual(t, plain.Test, run("m", grade("Bias", 0, 0.5, true)).Test)
}

func TestDeepEvalsCases(t *testing.T) {
	const broken = `{"name":"Tone [GEval]","success":false,"error":"429"}`
	good, bad := grade("Recall", 1, 0.5, true), grade("Recall", 0, 0.5, false)
	silent := func(c string) string { return strings.Replace(c, `"actualOutput":"a"`, `"actualOutput":""`, 1) }
	s := mustRead(t, "r", deepEvalFile("m",
		graded("a", true, good, grade("Tone [GEval]", 0.75, 0.5, true)), graded("b", false, good, broken), graded("c", false, bad, broken),
		graded("d", false, broken), silent(graded("e", false, broken)), graded("g", true)))
	require.Equal(t, []string{
		"a:1 recall=1 success=1 tone_geval=0.75", "b:1 recall=1", "c:1 recall=0 success=0", "d:1 lost", "e:1 success=0", "g:1 lost",
	}, listed(s))

	skipped := mustRead(t, "r", deepEvalFile("m", graded("a", true, good), graded("z", true, grade("Tone [GEval]", 1, 0.5, true))))
	require.Equal(t, s.Test, skipped.Test)
	require.True(t, skipped.TookOtherTest(s), "a passed with one metric fewer")
	require.Equal(t, []bool{false, true}, []bool{s.Sparse, skipped.Sparse})

	other := func(c string) string { return strings.Replace(c, `"input":"q"`, `"input":"r"`, 1) }
	for _, names := range [][2]string{{"test_case_0", "test_case_1"}, {"test_rag", "test_rag"}} {
		forwards := mustRead(t, "r", deepEvalFile("m", graded(names[0], true, good), other(graded(names[1], false, bad))))
		backwards := mustRead(t, "r", deepEvalFile("m", other(graded(names[0], false, bad)), graded(names[1], true, good)))
		require.Equal(t, listed(forwards), listed(backwards))
	}
}

func FuzzHarborJob(f *testing.F) {
	fuzzFormat(f, harborFormat.name, []string{harborResult("a", 1, raised("AgentTimeoutError"))},
		"r", `{"n_total_trials":2,"stats":{"n_retries":1},"trial_results":[`+harborResult("a", 1, rewarded(1))+`]}`)
}

func FuzzTrajectory(f *testing.F) {
	fuzzFormat(f, harborFormat.name, []string{atifRest}, "result.json", harborResult("a", 1, rewarded(1)), "agent/trajectory.json", atifFirst)
}

func FuzzTau2(f *testing.F) {
	fuzzFormat(f, tau2Format.name, nil, "r", "{"+tau2Head+`,"simulations":[`+simulation(0, 0, "user_stop", `,"reward_info":{"reward":1}`+tau2Talk)+"]}")
}

func FuzzTerminalBench(f *testing.F) {
	fuzzFormat(f, terminalBenchFormat.name, nil, "r", terminalBenchResults)
}

func FuzzSWEBench(f *testing.F) { fuzzFormat(f, sweBenchFormat.name, nil, "r", sweBenchRun) }

func FuzzDeepEval(f *testing.F) {
	fuzzFormat(f, deepEvalFormat.name, []string{`{"testRunData":{"testCases":[],"conversationalTestCases":[{"turns":[{"role":"user"}]}]}}`},
		"r", deepEvalFile("m", graded("a", true, grade("Bias", 0, 0.5, true))))
}
