package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
)

// confined makes the mock, which forwards nothing, the proxy for every other
// host: promptfoo reports even that its telemetry is off.
func confined(m *mock, env ...string) []string {
	proxy := strings.TrimSuffix(m.url, "/v1")
	for name, value := range map[string]string{"http_proxy": proxy, "https_proxy": proxy, "no_proxy": "127.0.0.1"} {
		env = append(env, name+"="+value, strings.ToUpper(name)+"="+value)
	}
	return env
}

const inspectTask = `
from inspect_ai import Task, task
from inspect_ai.dataset import json_dataset
from inspect_ai.scorer import includes
from inspect_ai.solver import generate

@task
def sums():
    return Task(dataset=json_dataset("cases.jsonl"), solver=generate(), scorer=includes(ignore_case=False))
`

// playInspect turns nothing off: Inspect has no telemetry, and caches only when asked.
func playInspect(program string) player {
	return func(ctx context.Context, f folder, l load) (usage, error) {
		if err := errors.Join(f.writeCases(l.cells, caseRow), f.write("task.py", inspectTask)); err != nil {
			return usage{}, err
		}
		env := confined(l.mock, "MOCK_BASE_URL="+l.mock.url, "MOCK_API_KEY=none", "XDG_DATA_HOME="+f.path("data"),
			"PYTHONDONTWRITEBYTECODE=") // or each start may compile it all again
		_, u, err := f.run(ctx, env, program, "eval", "task.py", "--model", "openai-api/mock/mock",
			"--max-connections", strconv.Itoa(l.concurrency), "--display", "none", "--log-dir", "logs")
		if err != nil {
			return u, err
		}
		logs, err := os.ReadDir(f.path("logs"))
		if err != nil || len(logs) == 0 {
			return u, errors.Join(errors.New("inspect left no log"), err)
		}
		last := filepath.Join("logs", logs[len(logs)-1].Name())
		out, _, err := f.run(ctx, env, program, "log", "dump", "--header-only", last)
		if err != nil {
			return u, err
		}
		var log struct {
			Results struct {
				Completed int `json:"completed_samples"`
				Scores    [1]struct {
					Metrics struct{ Accuracy struct{ Value float64 } }
				}
			}
		}
		if err := json.Unmarshal(out, &log); err != nil {
			return u, err
		}
		if r := log.Results; r.Completed != l.cells || r.Scores[0].Metrics.Accuracy.Value != 1 {
			return u, fmt.Errorf("inspect did not score every cell correct: %+v", r)
		}
		return u, nil
	}
}

const (
	promptfooRow    = `{"description":"c%d","vars":{"input":%q,"target":%q}}`
	promptfooConfig = `
prompts: ["{{input}}"]
providers: [{id: "openai:chat:mock", config: {apiBaseUrl: %q, apiKey: none}}]
defaultTest: {assert: [{type: contains, value: "{{target}}"}]}
tests: file://cases.jsonl
`
)

var promptfooPassed = regexp.MustCompile(`([\d,]+) passed`)

func playPromptfoo(program string) player {
	return func(ctx context.Context, f folder, l load) (usage, error) {
		config := fmt.Sprintf(promptfooConfig, l.mock.url)
		err := errors.Join(f.writeCases(l.cells, promptfooRow), f.write("promptfooconfig.yaml", config))
		if err != nil {
			return usage{}, err
		}
		env := confined(l.mock,
			"PROMPTFOO_DISABLE_TELEMETRY=1", "PROMPTFOO_DISABLE_UPDATE=1", "PROMPTFOO_DISABLE_SHARING=1",
			"PROMPTFOO_DISABLE_REMOTE_GENERATION=1", "PROMPTFOO_CONFIG_DIR="+f.path("home"), "NO_COLOR=1",
			// The Node that it was installed with lies beside it.
			"PATH="+filepath.Dir(program)+string(os.PathListSeparator)+os.Getenv("PATH"),
		)
		out, u, err := f.run(ctx, env, program, "eval", "--no-cache", "--no-share", "--no-table", "--no-progress-bar",
			"--max-concurrency", strconv.Itoa(l.concurrency))
		if err != nil {
			return u, err
		}
		passed := promptfooPassed.FindSubmatch(out)
		if passed == nil || strings.ReplaceAll(string(passed[1]), ",", "") != strconv.Itoa(l.cells) {
			return u, fmt.Errorf("promptfoo did not score every cell correct:\n%s", out)
		}
		return u, nil
	}
}
