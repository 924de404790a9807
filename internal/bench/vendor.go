package main

import (
	"context"
	"flag"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/strict"
)

const (
	// firstText fills the first event of a stream that has text.
	firstText = "First"
	wholeText = firstText + ", a few words; and then the rest of them, in a dozen fragments."
)

// serveVendor is the upstream of masterwork serve.
func serveVendor(args []string) error {
	flags := flag.NewFlagSet("serve-vendor", flag.ExitOnError)
	vendor := flags.String("vendor", "", "speak as this `vendor`")
	wait := flags.Duration("wait", 0, "wait this long after a stream's first text")
	hold := flags.Bool("hold", false, "hold each stream after its first text, until the calls are counted")
	thought := flags.Int("thought", 0, "think this many `bytes`, and make a call")
	if err := flags.Parse(args); err != nil {
		return err
	}

	var calls atomic.Int64
	filler := newFiller(*thought)
	answer := func(r strict.Request) strict.Answer {
		calls.Add(1)
		// A reply that is not streamed would escape the pause, and seem fast.
		if !r.Stream && (*wait > 0 || *hold) {
			return strict.Answer{Error: &strict.Error{Status: http.StatusBadRequest, Message: "ask for a stream"}}
		}
		a := strict.Answer{Text: wholeText, Usage: strict.Usage{Input: 12, Output: 6}}
		if *thought > 0 {
			a.Thought = string(filler())
			a.Calls = []chat.Call{{ID: fmt.Sprint("call_", r.Number), Name: "look", Arguments: "{}"}}
		}
		return a
	}
	counted := make(chan struct{})
	release := sync.OnceFunc(func() { close(counted) })
	pause := func(_ context.Context, event string) {
		if !strings.Contains(event, `"`+firstText+`"`) {
			return
		}
		time.Sleep(*wait)
		if *hold {
			<-counted
		}
	}
	server := &strict.Server{
		Vendor: strict.Vendor(*vendor), Answer: answer, Pause: pause, Fragment: len(firstText), Forget: true,
	}
	return listen(server, func() int64 {
		defer release()
		return calls.Swap(0)
	})
}
