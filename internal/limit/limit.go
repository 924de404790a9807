// Package limit states how large things may get. The limits lie far above real
// use, and turn an accident into a quick refusal. docs/limits.md lists them.
package limit

import (
	"context"
	"fmt"
	"runtime/metrics"
	"time"
)

// Sizes in bytes.
const (
	Spec      = 4 << 20   // a spec, scene or gate file, and what it evaluates to
	Text      = 16 << 20  // a prompt, piece, tale or other text file
	Case      = 16 << 20  // one case, and the question made from it
	CasesFile = 512 << 20 // a file of cases, and what it expands to
	Workbook  = 128 << 20 // an xlsx file, unzipped
	Reply     = 16 << 20  // a server's response or a command's output
	Request   = 8 << 20   // what a client sends to serve
	Call      = 32 << 20  // what an agent sends to its proxy
	Requests  = 128 << 20 // all that serve's clients have sent, and are waiting on
	Value     = 64 << 20  // what one evaluation of Jsonnet gives, such as a world's state
	Changes   = 64 << 20  // what is kept of an arm's work in a workdir
	Image     = 20 << 20  // one image
	Images    = 64 << 20  // the images of one case
	Skill     = 64 << 20  // the files of one skill
	SkillLoad = 1 << 20   // one of them that a model loads
)

// Calls is how many an agent's proxy has under way at once, for one cell. More wait.
const Calls = 64

// SkillFiles is the most files that one skill may have.
const SkillFiles = 2000

// Tools is the most that one MCP server may list.
const Tools = 10_000

// Slices is the most values that a column may have, if results are given or tested for each.
const Slices = 200

// Note is the most characters that a run's note may have.
const Note = 200

// Cells is the size of the largest grid.
const Cells = 10_000_000

// What a Parquet, xlsx or YAML file may expand to. A few bytes of one can stand for any number of these.
const (
	Rows   = 2_000_000
	Values = 20_000_000
)

const (
	unpackTime = 5 * time.Minute
	evalTime   = 20 * time.Second
	evalMemory = 2 << 30
)

// Size spells a limit for a message.
func Size(bytes int64) string {
	if bytes >= 1<<30 {
		return fmt.Sprintf("%d GiB", bytes>>30)
	}
	return fmt.Sprintf("%d MiB", bytes>>20)
}

// A Runaway is an evaluation that was abandoned. It still runs, so the process
// should end soon.
type Runaway string

func (r Runaway) Error() string { return "evaluation was stopped after " + string(r) }

// Eval runs f, which evaluates a user's CUE or Jsonnet and cannot be cancelled,
// and abandons it when it takes too much time or memory.
func Eval[T any](ctx context.Context, f func() (T, error)) (T, error) { return watch(ctx, evalTime, f) }

// Unpack runs f, in which a library expands a user's file, and abandons it as [Eval] does.
// It catches a file that understates its size.
func Unpack[T any](f func() (T, error)) (T, error) { return watch(context.Background(), unpackTime, f) }

func watch[T any](ctx context.Context, patience time.Duration, f func() (T, error)) (T, error) {
	type result struct {
		value T
		err   error
	}
	done := make(chan result, 1)
	go func() {
		var r result
		defer func() {
			if p := recover(); p != nil {
				r.err = fmt.Errorf("evaluation failed: %v", p)
			}
			done <- r
		}()
		r.value, r.err = f()
	}()

	var none T
	began, before := time.Now(), heap()
	tick := time.NewTicker(20 * time.Millisecond)
	defer tick.Stop()
	for {
		select {
		case r := <-done:
			return r.value, r.err
		case <-ctx.Done():
			return none, ctx.Err()
		case <-tick.C:
			if time.Since(began) > patience {
				return none, Runaway(patience.String())
			}
			if heap() > before+evalMemory {
				return none, Runaway("using " + Size(evalMemory) + " of memory")
			}
		}
	}
}

func heap() uint64 {
	sample := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}
