package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
)

func (b *bench) playBare(ctx context.Context, f folder, l load) (usage, error) {
	if err := f.writeCases(l.cells, caseRow); err != nil {
		return usage{}, err
	}
	_, u, err := f.run(ctx, nil, b.self, "bare-loop", l.mock.url, strconv.Itoa(l.concurrency))
	return u, err
}

type bareCell struct {
	ID, Input, Target, Text string
	Correct                 bool
}

// bareLoop is the least that a runner can do: ask, check, and append to a journal.
func bareLoop(args []string) error {
	if len(args) != 2 {
		return errors.New("usage: bare-loop URL CONCURRENCY")
	}
	concurrency, err := strconv.Atoi(args[1])
	if err != nil {
		return err
	}
	data, err := os.ReadFile("cases.jsonl")
	if err != nil {
		return err
	}
	journal, err := os.OpenFile("journal.jsonl", os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
	if err != nil {
		return err
	}
	defer journal.Close()
	cases := bytes.Split(bytes.TrimSpace(data), []byte("\n"))
	client := &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: concurrency}}
	errs := make([]error, concurrency)
	var taken atomic.Int64
	var workers sync.WaitGroup
	for w := range concurrency {
		workers.Go(func() {
			for i := taken.Add(1); i <= int64(len(cases)) && errs[w] == nil; i = taken.Add(1) {
				errs[w] = playBareCell(client, args[0], cases[i-1], journal)
			}
		})
	}
	workers.Wait()
	return errors.Join(append(errs, journal.Sync())...)
}

func playBareCell(client *http.Client, url string, row []byte, journal io.Writer) error {
	var c bareCell
	if err := json.Unmarshal(row, &c); err != nil {
		return err
	}
	request := fmt.Sprintf(`{"model":"mock","messages":[{"role":"user","content":%q}]}`, c.Input)
	response, err := client.Post(url+"/chat/completions", "application/json", strings.NewReader(request))
	if err != nil {
		return err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err != nil {
		return err
	}
	var reply struct {
		Choices [1]struct{ Message struct{ Content string } }
	}
	if err := json.Unmarshal(body, &reply); err != nil {
		return err
	}
	c.Text = reply.Choices[0].Message.Content
	c.Correct = strings.Contains(c.Text, c.Target)
	if !c.Correct {
		return fmt.Errorf("case %s: wrong reply %q", c.ID, c.Text)
	}
	return json.NewEncoder(journal).Encode(c)
}
