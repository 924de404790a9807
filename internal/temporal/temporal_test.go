package temporal

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.temporal.io/api/workflowservice/v1"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/converter"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/sandbox"
	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/verdict"
)

const agents = `purpose: {question: "?", if_accepted: "yes", if_rejected: "no"}
arms: [name=_]: {command: ["agent"], system: "\(name).md"}
arms: {incumbent: {}, new: {}}
`

func (f fleet) cells(rec results.Record) (plays []cell.Play, scores map[string]float64) {
	journal, err := results.OpenJournal(filepath.Join(f.dir, rec.Dir))
	require.NoError(f, err)
	defer journal.Close()
	scores = map[string]float64{}
	require.NoError(f, journal.Each(func(play cell.Play, all []cell.Score) error {
		plays = append(plays, play)
		for _, s := range all {
			if s.Value != nil && s.Axis != cell.Seconds {
				scores[play.String()+" "+s.Axis] = *s.Value
			}
		}
		return nil
	}))
	return plays, scores
}

func TestKillingAWorkerAndThenTheDriverChangesNoScore(t *testing.T) {
	t.Parallel()
	f := newFleet(t)
	f.put("gate.cue", `rules: better: {axis: "right", beats: "noise"}`)
	f.put("s.cue", "import \"list\"\n"+agents+`gate: "gate.cue", on_failure: "worst", concurrency: 12
scenes: s: {
	cases: [for i in list.Range(0, 30, 1) {q: "q\(i)"}, {q: "hold"}, {q: "hold and fail"}]
	ask: "{{q}}", axes: right: equals: "right"
}`)
	require.NoError(t, f.command("masterwork", "freeze", "s.cue").Run())
	alone := f.checkout()
	alone.starts += "-alone"
	want := alone.run("masterwork")
	require.Equal(t, verdict.Accepted, want.Verdict)

	// Each worker has two slots, and four cells wait. So a worker that holds one is killed in the middle of it.
	require.NoError(t, os.WriteFile(f.starts+".hold", nil, 0o666))
	kills := map[string]func(){}
	for _, name := range []string{"a", "b", "c"} {
		kills[name] = f.checkout().worker(2, "WORKER="+name)
	}
	killDriver := f.start(f.command("masterwork-temporal", "run", "s.cue"))
	f.await(func() bool {
		journal, _ := os.ReadFile(filepath.Join(f.dir, want.Dir, "journal.jsonl"))
		return f.started("hold") == 4 && strings.Count(string(journal), `{"scored"`) == 60
	})
	lost := 0
	for name, kill := range kills {
		if lost = f.started(name+" 30 hold") + f.started(name+" 90 hold"); lost > 0 {
			kill()
			break
		}
	}
	f.await(func() bool { return f.started("hold") == 4+lost })
	killDriver()
	require.NoError(t, os.Remove(f.starts+".hold"))

	for _, elsewhere := range [][]string{{"masterwork", "run", "s.cue"}, {"masterwork-temporal", "run", "s.cue", "-t", "other"}} {
		out, _ := f.command(elsewhere[0], elsewhere[1:]...).CombinedOutput()
		assert.Contains(t, string(out), "left cells with the workers of the task queue masterwork")
	}
	got := f.run("masterwork-temporal")
	assert.Equal(t, 64+lost, f.started("\n"), "only the dead worker's cells are played again")
	assert.Equal(t, []any{want.Run, want.Verdict, want.Cells}, []any{got.Run, got.Verdict, got.Cells})
	assert.Subset(t, got.Stamps, []string{"failed=2", fmt.Sprint("retried=", lost), "attempt=1/1"})
	assert.Equal(t, lost, got.Redraws["new"].Doubtful+got.Redraws["incumbent"].Doubtful)
	assert.Contains(t, got.Redraws["new"].Cause+got.Redraws["incumbent"].Cause, "a worker died")
	_, wantScores := alone.cells(want)
	_, gotScores := f.cells(got)
	assert.Equal(t, wantScores, gotScores)
	assert.Len(t, gotScores, 62)
	out, err := f.command("masterwork", "verify", got.Dir).CombinedOutput()
	assert.NoError(t, err, "%s", out)
}

func TestWorkers(t *testing.T) {
	t.Parallel()
	shared := newFleet(t)
	// Each part has its own workshop, and its worker dies with it.
	in := func(t *testing.T) fleet {
		f := shared
		f.TB = t
		f = f.checkout()
		f.queue = strings.ReplaceAll(t.Name(), "/", "-")
		return f
	}

	t.Run("carry a large transcript and a workdir's changes", func(t *testing.T) {
		f := in(t)
		f.put("repo/README", "")
		f.put("s.cue", agents+`scenes: s: {ask: "large", workdir: "repo", axes: worked: command: ["git", "hash-object", "work"]}`)
		f.checkout().worker(2, "TEMPORAL_GRPC_META_TOKEN=for-the-service")
		rec := f.run("masterwork-temporal")
		require.Equal(t, verdict.Complete, rec.Verdict, rec.Reason)
		plays, scores := f.cells(rec)
		assert.Equal(t, 5<<20, len(plays[0].Text))
		assert.Equal(t, 1.0, scores["new/s seed 1 worked"])
		out, err := f.command("masterwork", "verify", rec.Dir).CombinedOutput()
		assert.NoError(t, err, "%s", out)
	})

	t.Run("play a sandboxed arm with its overlay, and sandbox the check", func(t *testing.T) {
		if err := sandbox.Usable(); err != nil {
			require.Empty(t, os.Getenv("MASTERWORK_NO_SKIP"), err)
			t.Skip(err)
		}
		f := in(t)
		f.put("repo/README", "")
		f.put("guide.md", "right")
		f.put("s.cue", `purpose: question: "?"
arms: incumbent: {command: ["sh", "-c", "cat GUIDE; echo $WORKER; touch made"], overlay: GUIDE: "guide.md", sandbox: true}
scenes: s: {ask: "one", workdir: "repo", axes: right: equals: "right"}
scenes: s: axes: confined: command: ["sh", "-c", "test -e made && test ! -e GUIDE && test -z \"$WORKER\""]`)
		f.checkout().worker(2, "WORKER=seen")
		rec := f.run("masterwork-temporal")
		require.Equal(t, verdict.Complete, rec.Verdict, rec.Reason)
		_, scores := f.cells(rec)
		assert.Equal(t, map[string]float64{"incumbent/s seed 1 right": 1, "incumbent/s seed 1 confined": 1}, scores)
	})

	t.Run("play their own copy of an image, which the driver stores", func(t *testing.T) {
		f := in(t)
		f.put("cat.gif", "GIF89a cat")
		f.put("s.cue", agents+`scenes: s: {ask: "one", cases: [{id: "a", p: "cat.gif"}], images: "p", `+
			`axes: given: command: ["git", "version"]}`)
		stale := f.checkout()
		stale.put("cat.gif", "GIF89a dog")
		stale.worker(2)
		require.Contains(t, f.run("masterwork-temporal").Reason, "the task of")
		stale.put("cat.gif", "GIF89a cat")
		rec := f.run("masterwork-temporal")
		require.Equal(t, verdict.Complete, rec.Verdict, rec.Reason)
		plays, scores := f.cells(rec)
		assert.FileExists(t, filepath.Join(f.dir, rec.Dir, plays[0].Images[0]))
		// The check gets no score unless the worker can give it the image.
		assert.Equal(t, 1.0, scores["new/s/a seed 1 given"])
	})

	t.Run("post to a service with their own key, and price what it reports", func(t *testing.T) {
		f := in(t)
		service := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			said := map[bool]string{true: "right", false: "wrong"}[r.Header.Get("X-Token") == "only-on-the-worker"]
			fmt.Fprintf(w, `{"text": %q, "usage": {"input_tokens": 1000, "output_tokens": 100}}`, said)
		}))
		defer service.Close()
		spec := `purpose: question: "?"
arms: incumbent: http: {url: "` + service.URL + `", headers_env: "X-Token": "TOKEN", body: q: "{{input}}", reply: "text", usage: "usage"}
arms: incumbent: price: {input: 10, output: 40}
scenes: s: {ask: "one", axes: right: equals: "right"}`
		f.put("s.cue", spec)
		stale := f.checkout()
		stale.put("s.cue", strings.Replace(spec, "input: 10", "input: 1", 1))
		stale.worker(2, "TOKEN=only-on-the-worker")
		require.Contains(t, f.run("masterwork-temporal").Reason, "another hash or price")
		stale.put("s.cue", spec)
		rec := f.run("masterwork-temporal")
		require.Equal(t, verdict.Complete, rec.Verdict, rec.Reason)
		_, scores := f.cells(rec)
		assert.Equal(t, 1.0, scores["incumbent/s seed 1 right"])
		assert.InDelta(t, 0.014, scores["incumbent/s seed 1 cost"], 1e-9)
	})

	t.Run("refuse what their files do not match", func(t *testing.T) {
		f := in(t)
		f.put("s.cue", agents+`scenes: s: {ask: "one", axes: right: equals: "right"}`)
		stale := f.checkout()
		stale.worker(2)
		for says, file := range map[string][2]string{"the arm new another hash": {"new.md", "91"}, "the task of": {"s.cue", agents + `scenes: s: {ask: "one", axes: right: contains: "r"}`}} {
			right, _ := os.ReadFile(filepath.Join(stale.dir, file[0]))
			stale.put(file[0], file[1])
			require.NoError(t, os.RemoveAll(filepath.Join(f.dir, "runs")))
			rec := f.run("masterwork-temporal")
			assert.Equal(t, verdict.HeldAtCompleteness, rec.Verdict)
			assert.Contains(t, rec.Reason, says)
			assert.Contains(t, rec.Next, "same checkout")
			stale.put(file[0], string(right))
			assert.Equal(t, verdict.Complete, f.run("masterwork-temporal").Verdict)
		}
	})

	t.Run("refuse the order of another binary", func(t *testing.T) {
		f := in(t)
		f.put("s.cue", agents+`scenes: s: {ask: "one", axes: right: equals: "right"}`)
		ours, err := exec.LookPath("masterwork-temporal")
		require.NoError(t, err)
		binary, err := os.ReadFile(ours)
		require.NoError(t, err)
		other := filepath.Join(t.TempDir(), filepath.Base(ours))
		require.NoError(t, os.WriteFile(other, append(binary, 0), 0o777))
		kill := f.start(f.command(other, "worker"))
		rec := f.run("masterwork-temporal")
		assert.Equal(t, verdict.HeldAtCompleteness, rec.Verdict)
		assert.Regexp(t, `it is masterwork binary-\w{16}, and cannot take the order of binary-\w{16}`, rec.Reason)
		assert.Contains(t, rec.Next, "give every worker this machine's binary")
		kill()
		f.queue += "-same"
		f.worker(2)
		assert.Equal(t, verdict.Complete, f.run("masterwork-temporal").Verdict)
	})

	t.Run("pass every payload through the codec", func(t *testing.T) {
		f := in(t)
		f.put("s.cue", agents+`scenes: s: {ask: "large", axes: right: equals: "right"}`)
		f.env = []string{"TEMPORAL_CODEC_ENDPOINT=" + codecServer(t), "TEMPORAL_CODEC_AUTH=" + codecAuth}
		kill := f.checkout().worker(2, "TEMPORAL_CODEC_ENDPOINT=")
		rec := f.run("masterwork-temporal")
		assert.Equal(t, verdict.HeldAtCompleteness, rec.Verdict)
		assert.Contains(t, rec.Reason, "the same codec")
		kill()

		f.queue += "-same"
		f.checkout().worker(2)
		rec = f.run("masterwork-temporal")
		require.Equal(t, verdict.Complete, rec.Verdict, rec.Reason)
		plays, _ := f.cells(rec)
		assert.Equal(t, 5<<20, len(plays[0].Text))
		var encodings []string
		f.await(func() bool {
			encodings = f.encodings()
			return len(encodings) > 20 // the parcels are among them
		})
		assert.Equal(t, []string{"binary/zlib"}, slices.Compact(encodings))
	})

	t.Run("play a failed cell anew when it is redrawn", func(t *testing.T) {
		f := in(t)
		f.starts += "-redrawn"
		f.put("s.cue", agents+`on_failure: "redraw"
scenes: s: {cases: [{q: "one"}, {q: "fail"}], ask: "{{q}}", axes: right: equals: "right"}`)
		f.checkout().worker(2)
		rec := f.run("masterwork-temporal")
		assert.Equal(t, results.Cells{Planned: 4, Done: 2, Failed: 2}, rec.Cells)
		assert.Equal(t, 3, f.started("90 fail"))
		assert.Equal(t, results.Redraws{Doubtful: 2, Cause: "the cell failed"}, rec.Redraws["new"])
	})

	t.Run("refuse another price", func(t *testing.T) {
		f := in(t)
		const spec = `purpose: question: "?", scenes: s: ask: "?", arms: incumbent: model: {simulated: care: 1, price: {input: %d, output: 1}}`
		f.put("s.cue", fmt.Sprintf(spec, 1))
		f.checkout().worker(1)
		f.put("s.cue", fmt.Sprintf(spec, 20))
		assert.Contains(t, f.run("masterwork-temporal").Reason, "another hash or price")
	})

	t.Run("use their own keys and keep them out of the history", func(t *testing.T) {
		f, key := in(t), "key-of-the-worker-alone"
		model := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			fmt.Fprintf(w, `{"choices": [{"finish_reason": "stop", "message": {"content": "I am given %s"}}]}`, r.Header.Get("Authorization"))
		}))
		defer model.Close()
		require.NoError(t, os.CopyFS(filepath.Join(f.dir, "tales"), os.DirFS("../../testdata/workshop/tales")))
		f.put("s.cue", fmt.Sprintf(`purpose: question: "?"
arms: incumbent: {model: {endpoint: %q, name: "m", key_env: "MODEL_KEY"}, piece: {file: "piece.md", corpus: "tales", model: simulated: care: 1}}
scenes: s: ask: "?"`, model.URL))
		elsewhere := f.checkout()
		kill := elsewhere.worker(1)
		assert.Contains(t, f.run("masterwork-temporal").Reason, "MODEL_KEY is not set")
		kill()
		f.queue += "-keyed"
		elsewhere.queue = f.queue
		elsewhere.worker(1, "MODEL_KEY="+key)
		plays, _ := f.cells(f.run("masterwork-temporal"))
		assert.Equal(t, "I am given Bearer [key]", plays[0].Text)
		f.await(func() bool { return strings.Contains(f.histories(), "I am given") })
		assert.NotContains(t, f.histories(), key)
	})
}

// histories are all the events of the fleet's queue, with each delivery unpacked.
func (f fleet) histories() string {
	c, err := client.Dial(client.Options{HostPort: f.address, Logger: logger{func(string) {}}})
	require.NoError(f, err)
	defer c.Close()
	list, err := c.ListWorkflow(f.Context(), &workflowservice.ListWorkflowExecutionsRequest{Query: fmt.Sprintf("TaskQueue = %q", f.queue)})
	require.NoError(f, err)
	var all strings.Builder
	for _, w := range list.GetExecutions() {
		for events := c.GetWorkflowHistory(f.Context(), w.GetExecution().GetWorkflowId(), "", false, 0); events.HasNext(); {
			event, err := events.Next()
			require.NoError(f, err)
			all.WriteString(event.String())
			for _, result := range event.GetWorkflowExecutionCompletedEventAttributes().GetResult().GetPayloads() {
				var r receipt
				require.NoError(f, json.Unmarshal(result.GetData(), &r))
				delivery, err := (&Engine{client: c, converter: converter.GetDefaultDataConverter()}).unpack(f.Context(), r)
				require.NoError(f, err)
				all.Write(delivery)
			}
		}
	}
	return all.String()
}

func TestNoServiceIsAnErrorThatSaysWhatToDo(t *testing.T) {
	out, err := fleet{TB: t, address: "127.0.0.1:1", dir: t.TempDir()}.command("masterwork-temporal", "worker").CombinedOutput()
	require.Error(t, err)
	assert.Contains(t, string(out), "temporal server start-dev")
}

func TestMasterworkItselfHoldsNothingOfTemporal(t *testing.T) {
	out, err := exec.Command("go", "list", "-deps", "../../cmd/masterwork").Output()
	require.NoError(t, err)
	assert.Contains(t, string(out), "internal/cli")
	assert.NotContains(t, string(out), "temporal")
}

func (f fleet) rate(cells int) float64 {
	require.NoError(f, os.RemoveAll(filepath.Join(f.dir, "runs")))
	began := time.Now()
	require.Equal(f, cells, f.run("masterwork-temporal").Cells.Done)
	return float64(cells) / time.Since(began).Seconds()
}

func BenchmarkTenThousandCells(b *testing.B) {
	f := newFleet(b)
	f.put("s.cue", `purpose: question: "?", concurrency: 64, seeds: 5000
arms: {incumbent: model: simulated: care: 0.5, new: model: simulated: care: 0.6}
scenes: s: {ask: "?", axes: right: equals: "yes"}`)
	for range 3 {
		f.checkout().worker(16)
	}
	for b.Loop() {
		b.ReportMetric(f.rate(10000), "cells/s")
	}
}

func BenchmarkFourWorkersAgainstOne(b *testing.B) {
	f := newFleet(b)
	f.put("s.cue", `purpose: question: "?", arms: incumbent: command: ["sleep", "2"], scenes: s: ask: "?", seeds: 48`)
	for b.Loop() {
		var rates []float64
		for _, workers := range []int{1, 4} {
			f.queue = fmt.Sprint(time.Now().UnixNano())
			for range workers {
				f.checkout().worker(1)
			}
			rates = append(rates, f.rate(48))
		}
		b.ReportMetric(rates[0], "cells/s-of-one")
		b.ReportMetric(rates[1]/rates[0], "times")
	}
}
