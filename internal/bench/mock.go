package main

import (
	"bytes"
	"context"
	"flag"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"net/http"
	"os"
	"os/exec"
	"sync/atomic"
	"time"
)

const (
	questionOpens = "What is "
	question      = questionOpens + "%d + %d?"
	answer        = "The sum is %d."
	// caseRow takes a case's number, question and answer.
	caseRow = `{"id":"c%d","input":%q,"target":%q}`
)

// A mock is a model's server in another process, so that its CPU is nobody's.
type mock struct {
	url string
	cmd *exec.Cmd
	in  io.WriteCloser
	out io.Reader
}

func (b *bench) startMock(ctx context.Context, delay time.Duration, size int) (*mock, error) {
	return b.startServer(ctx, "serve-mock", "-delay", delay.String(), "-size", fmt.Sprint(size))
}

// startServer starts a copy of this program that ends in [listen].
func (b *bench) startServer(ctx context.Context, args ...string) (m *mock, err error) {
	m = &mock{cmd: exec.CommandContext(ctx, b.self, args...)}
	m.cmd.Stderr = os.Stderr
	m.in, err = m.cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	m.out, err = m.cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := m.cmd.Start(); err != nil {
		return nil, err
	}
	_, err = fmt.Fscanln(m.out, &m.url)
	return m, err
}

// calls counts the completions since it was last asked.
func (m *mock) calls() (n int, err error) {
	if _, err := fmt.Fprintln(m.in); err != nil {
		return 0, err
	}
	_, err = fmt.Fscanln(m.out, &n)
	return n, err
}

func (m *mock) stop() {
	m.in.Close()
	_ = m.cmd.Wait() // its complaints went to stderr
}

// serveMock answers sums through chat completions.
func serveMock(args []string) error {
	flags := flag.NewFlagSet("serve-mock", flag.ExitOnError)
	delay := flags.Duration("delay", 0, "wait this long before each reply")
	size := flags.Int("size", 0, "put this many `bytes` of text before each answer")
	if err := flags.Parse(args); err != nil {
		return err
	}
	filler := newFiller(*size)
	var calls atomic.Int64
	http.HandleFunc("POST /v1/chat/completions", func(w http.ResponseWriter, r *http.Request) {
		calls.Add(1)
		body, _ := io.ReadAll(r.Body) // a broken body has no question
		a, b, asked := sumIn(body)
		if !asked {
			http.Error(w, "no question", http.StatusBadRequest)
			return
		}
		time.Sleep(*delay)
		answerSum(w, a, b, filler())
	})
	return listen(http.DefaultServeMux, func() int64 { return calls.Swap(0) })
}

// sumIn finds the two numbers that a request asks about.
func sumIn(body []byte) (a, b int, asked bool) {
	start := max(0, bytes.Index(body, []byte(questionOpens)))
	_, err := fmt.Sscanf(string(body[start:]), question, &a, &b)
	return a, b, err == nil
}

// answerSum replies with their sum, after some other text.
func answerSum(w http.ResponseWriter, a, b int, before []byte) {
	w.Header().Set("Content-Type", "application/json")
	fmt.Fprintf(w, `{"id":"r%d","object":"chat.completion","created":1,"model":"mock","choices":[{"index":0,`+
		`"message":{"role":"assistant","content":"%s`+answer+`"},"finish_reason":"stop"}],`+
		`"usage":{"prompt_tokens":12,"completion_tokens":6,"total_tokens":18}}`,
		a, before, a+b)
}

// newFiller gives texts of one size. They are random letters from a large pool, so that compression cannot hide them.
func newFiller(size int) func() []byte {
	starts := 1 + min(1000*size, 128*mebibyte)
	pool := make([]byte, size+starts)
	for i := range pool {
		pool[i] = "abcdefghijklmnopqrstuvwxyz      "[rand.IntN(32)]
	}
	return func() []byte { return pool[rand.IntN(starts):][:size] }
}

// listen prints its address, then a count of calls for each byte of stdin.
// It ends with stdin, and so never outlives the benchmark.
func listen(handler http.Handler, count func() int64) error {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	go func() { fmt.Fprintln(os.Stderr, http.Serve(listener, handler)) }()
	fmt.Printf("http://%s/v1\n", listener.Addr())
	for {
		if n, _ := os.Stdin.Read(make([]byte, 1)); n == 0 {
			return nil
		}
		fmt.Println(count())
	}
}
