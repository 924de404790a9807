package runner_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/masterwork/masterwork/runner"
)

func ExampleRun() {
	out, err := os.MkdirTemp("", "runs")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(out)

	result, err := runner.Run(context.Background(), "../specs/quickstart.cue", runner.Options{Out: out})
	if err != nil { // bad input or a fault: a hold is a verdict
		fmt.Println(err)
		return
	}
	fmt.Println(result.Record.Verdict, result.Record.Stamps)
	// Output: ACCEPTED [simulated attempt=1/1]
}
