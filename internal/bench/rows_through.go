package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/masterwork/masterwork/internal/strict"
)

// throughArm has a key, since looking for one in each reply is a part of what the proxy costs.
const throughArm = `
purpose: question: "What does the proxy cost?"
scenes: s: {ask: "?", axes: finished: equals: "finished"}
arms: incumbent: {command: %s, through: {endpoint: %q, key_env: "BENCH_KEY"}}
`

// playAgent plays one cell, whose command is a helper of this program's.
func (b *bench) playAgent(ctx context.Context, f folder, upstream *mock, args ...string) (usage, error) {
	command, _ := json.Marshal(append([]string{b.self}, args...)) // they are strings
	if err := f.write("spec.cue", fmt.Sprintf(throughArm, command, upstream.url)); err != nil {
		return usage{}, err
	}
	env := []string{"BENCH_KEY=sk-bench-0123456789abcdef"}
	_, u, err := f.run(ctx, env, b.masterwork, "run", "spec.cue")
	return u, err
}

func throughRow(ctx context.Context, b *bench) error {
	fmt.Println("\nthrough: what the proxy adds to a call")
	for _, vendor := range dialects {
		if err := b.compareCalls(ctx, vendor); err != nil {
			return err
		}
	}
	return nil
}

// callShapes are what [timeCalls] sends. Claude Code and Codex open with about 50 KB.
var callShapes = []struct {
	name    string
	stream  bool
	padding int
}{{"short", false, 0}, {"50 KB", false, 50_000}, {"streamed", true, 0}}

// callTimes are in milliseconds, by shape.
type callTimes struct{ Direct, Through [][]float64 }

func (b *bench) compareCalls(ctx context.Context, vendor strict.Vendor) error {
	upstream, err := b.startServer(ctx, "serve-vendor", "-vendor", string(vendor))
	if err != nil {
		return err
	}
	defer upstream.stop()
	f, err := b.newFolder()
	if err != nil {
		return err
	}
	defer f.remove()
	report := filepath.Join(string(f), "times.json")
	count := strconv.Itoa(b.size(500))
	if _, err := b.playAgent(ctx, f, upstream, "time-calls", string(vendor), upstream.url, count, report); err != nil {
		return err
	}
	var times callTimes
	data, err := os.ReadFile(report)
	if err := errors.Join(err, json.Unmarshal(data, &times)); err != nil {
		return err
	}
	for i, shape := range callShapes {
		added := showMedian(fmt.Sprint(vendor, ", ", shape.name), times.Through[i], "ms")
		added -= showMedian("  asked directly", times.Direct[i], "ms")
		show("  added", added, "ms", "under 1", added < 1)
	}
	return nil
}

// timeCalls is an agent that asks its proxy and the upstream in turns. It writes the times to a file.
func timeCalls(args []string) error {
	const warmUp = 20
	vendor, direct, report := strict.Vendor(args[0]), args[1], args[3]
	count, _ := strconv.Atoi(args[2]) // the benchmark wrote it
	var times callTimes
	for _, shape := range callShapes {
		form := strings.Replace(streamForms[vendor].request, `"stream":true`, fmt.Sprint(`"stream":`, shape.stream), 1)
		var alone, through []float64
		for n := range warmUp + count {
			body := fmt.Sprintf(form, fmt.Sprintf(question, n, n))
			body = padded(vendor, body, shape.padding)
			first, err := timeCall(direct+vendor.Route(), body)
			if err != nil {
				return err
			}
			second, err := timeCall(os.Getenv("OPENAI_BASE_URL")+vendor.Route(), body)
			if err != nil {
				return err
			}
			alone, through = append(alone, first), append(through, second)
		}
		times.Direct, times.Through = append(times.Direct, alone[warmUp:]), append(times.Through, through[warmUp:])
	}
	data, _ := json.Marshal(times) // they are numbers
	fmt.Print("finished")
	return os.WriteFile(report, data, 0o600)
}

// padded puts earlier turns of a kilobyte each before a request's question.
func padded(vendor strict.Vendor, body string, bytes int) string {
	words := strings.Repeat("Some words.\\n", 75)
	exchange := `{"role":"user","content":"` + words + `"},{"role":"assistant","content":"Yes."},`
	earlier := strings.Repeat(exchange, bytes/1000)
	if vendor != strict.Responses {
		return strings.Replace(body, `"messages":[`, `"messages":[`+earlier, 1)
	}
	start, asked, _ := strings.Cut(body, `"input":`)
	return start + `"input":[` + earlier + `{"role":"user","content":` + asked + `]}`
}

// timeCall is the milliseconds until a reply has been read whole.
func timeCall(url, body string) (float64, error) {
	start := time.Now()
	reply, err := post(context.Background(), url, body)
	if err != nil {
		return 0, err
	}
	defer reply.Close()
	_, err = io.Copy(io.Discard, reply)
	return 1000 * time.Since(start).Seconds(), err
}

func conversationRow(ctx context.Context, b *bench) error {
	fmt.Println("\nconversation: one cell through the proxy, in which each turn adds 4 KB")
	upstream, err := b.startMock(ctx, 0, 0)
	if err != nil {
		return err
	}
	defer upstream.stop()
	var peaks []float64
	for _, turns := range []int{b.size(500), b.size(1000)} {
		f, err := b.newFolder()
		if err != nil {
			return err
		}
		u, err := b.playAgent(ctx, f, upstream, "converse", strconv.Itoa(turns))
		f.remove()
		calls, uncounted := upstream.calls()
		if err := errors.Join(err, uncounted); err != nil || calls != turns {
			return errors.Join(err, fmt.Errorf("%d turns made %d calls", turns, calls))
		}
		peaks = append(peaks, float64(u.peak)/mebibyte)
		show(fmt.Sprint(turns, " turns"), float64(u.peak)/mebibyte, "MiB", "", true)
	}
	show("  the longer over the shorter", peaks[1]/peaks[0], "times", "under 2", peaks[1] < 2*peaks[0])
	return nil
}

// converse is an agent that sends its whole conversation with each request.
func converse(args []string) error {
	turns, _ := strconv.Atoi(args[0]) // the benchmark wrote it
	filler := strings.Repeat("Some words. ", 4000/12)
	var history strings.Builder
	for n := range turns {
		fmt.Fprintf(&history, `{"role":"user","content":"`+question+` %s"}`, 1, n, filler)
		body := `{"model":"m","messages":[` + history.String() + `]}`
		if _, err := timeCall(os.Getenv("OPENAI_BASE_URL")+strict.Chat.Route(), body); err != nil {
			return err
		}
		fmt.Fprintf(&history, `,{"role":"assistant","content":"`+answer+`"},`, 1)
	}
	fmt.Print("finished")
	return nil
}
