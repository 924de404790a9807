// This program is built in a module of its own. It runs a spec against a mock
// model, and reads the run's cells while the model keeps the run waiting.
package main

import (
	"context"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"sync/atomic"
	"time"

	"github.com/masterwork/masterwork/results"
	"github.com/masterwork/masterwork/runner"
)

const spec = `
purpose: question: "Can it add?"
arms: incumbent: model: {endpoint: %q, name: "mock"}
scenes: sum: {ask: "What is 2 + 2?", axes: correct: number: 4}
seeds: 6
`

const reply = `{
	"choices": [{"message": {"role": "assistant", "content": "4"}, "finish_reason": "stop"}],
	"usage": {"prompt_tokens": 9, "completion_tokens": 1, "total_tokens": 10}
}`

// early is how many replies the model gives before the journal has been read.
const early = 2

func main() {
	read := make(chan struct{})
	var requests atomic.Int32
	model := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		if requests.Add(1) > early {
			<-read
		}
		w.Header().Set("Content-Type", "application/json")
		_, _ = io.WriteString(w, reply)
	}))
	defer model.Close()
	must(os.WriteFile("sum.cue", fmt.Appendf(nil, spec, model.URL+"/v1"), 0o666))

	ended := make(chan *runner.Result)
	go func() {
		result, err := runner.Run(context.Background(), "sum.cue", runner.Options{Out: "runs"})
		must(err)
		ended <- result
	}()

	for len(doneCells()) < early {
		select {
		case result := <-ended:
			log.Fatal("the run ended before it was read: ", result.Record.Reason)
		case <-time.After(10 * time.Millisecond):
		}
	}
	fmt.Println("while playing:", doneCells())
	close(read)
	result := <-ended
	fmt.Println("at the end:", len(doneCells()), result.Record.Verdict)
}

// doneCells describes each cell that is done by now.
func doneCells() (cells []string) {
	dirs, err := filepath.Glob("runs/sum-*")
	must(err)
	if len(dirs) == 0 {
		return nil
	}
	journal, err := results.ReadJournal(dirs[0])
	must(err)
	defer journal.Close()
	must(journal.Each(func(play results.Play, scores []results.Score) error {
		if play.Status == results.Done {
			cells = append(cells, describe(play.Key, play.Usage, scores))
		}
		return nil
	}))
	return cells
}

func describe(key results.Key, took results.Expense, scores []results.Score) string {
	for _, score := range scores {
		if score.Axis == "correct" {
			return fmt.Sprintf("%s/%s correct=%v tokens=%v", key.Arm, key.Scene, *score.Value, *took.Tokens)
		}
	}
	return "unscored"
}

func must(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

// A program can also write a Carrier of its own.
var _ = runner.Options{Carrier: noWorkers{}}

type noWorkers struct{}

func (noWorkers) Place() string { return "nowhere" }

func (noWorkers) Carry(context.Context, string, []byte) (runner.Carried, error) {
	return runner.Carried{}, &runner.Loss{Cause: "there are no workers", Fatal: true}
}
