package e2e

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/strict"
)

// eachDialect has one vendor for each dialect.
var eachDialect = []strict.Vendor{strict.Chat, strict.Responses, strict.Messages}

// modelOn is a spec's model whose server is the mock. fields are any more of the model's.
func modelOn(t *testing.T, s *strict.Server, fields string) string {
	listener := httptest.NewServer(s)
	t.Cleanup(listener.Close)
	if s.Vendor == strict.Gemini || s.Vendor == strict.Mistral {
		fields = "params: seed: null\n" + fields
	}
	return fmt.Sprintf("{api: %q, endpoint: %q, name: \"m\"\n%s\n}", s.Vendor.API(), listener.URL+"/v1", fields)
}

// armOn writes s.cue, with one arm on the mock. Its key is the token that [serving] exports.
func armOn(t *testing.T, s *strict.Server, harness string) (dir string) {
	dir = t.TempDir()
	put(t, dir, "s.cue", fmt.Sprintf("arms: incumbent: {model: %s, harness: {%s}}\nscenes: s: ask: \"?\"\nconcurrency: 2",
		modelOn(t, s, `key_env: "TOKEN"`), harness))
	return dir
}

// greeting is the least streamed request of a client's dialect.
func greeting(client strict.Vendor) string {
	if client == strict.Responses {
		return `{"stream": true, "input": "Hi."}`
	}
	return `{"stream": true, "max_tokens": 99, "messages": [{"role": "user", "content": "Hi."}]}`
}

func open(t *testing.T, address string, client strict.Vendor, body string) *http.Response {
	patient := &http.Client{Timeout: 2 * time.Minute} // a test of waiting then fails, and does not hang
	resp, err := patient.Post(address+client.Route(), "application/json", strings.NewReader(body))
	require.NoError(t, err)
	return resp
}

func exchange(t *testing.T, address string, client strict.Vendor, body string) (int, http.Header, string) {
	resp := open(t, address, client, body)
	defer resp.Body.Close()
	answer, err := io.ReadAll(resp.Body)
	require.NoError(t, err)
	return resp.StatusCode, resp.Header, string(answer)
}

// The upstream does not go on until the client has its first word, so a server that waited would never end.
func TestServePassesOnATokenBeforeTheNextIsWritten(t *testing.T) {
	t.Parallel()
	for _, upstream := range eachDialect {
		heard := make(chan struct{})
		s := &strict.Server{Vendor: upstream, Answer: strict.InOrder(strict.Answer{Text: "EarlyOther"})}
		s.Pause = func(ctx context.Context, event string) {
			if strings.Contains(event, `"Early"`) {
				select {
				case <-heard:
				case <-ctx.Done():
				}
			}
		}
		address, _ := serving(t, armOn(t, s, "briefing: true, idle_nudge: true, compress: budget: 200"), "s.cue", "incumbent")
		for _, client := range eachDialect {
			resp := open(t, address, client, greeting(client))
			lines := bufio.NewScanner(resp.Body)
			for lines.Scan() && !strings.Contains(lines.Text(), `"Early"`) {
				require.NotContains(t, lines.Text(), "Other")
			}
			require.Contains(t, lines.Text(), `"Early"`)
			heard <- struct{}{}
			var rest strings.Builder
			for lines.Scan() {
				rest.WriteString(lines.Text())
			}
			resp.Body.Close()
			assert.Contains(t, rest.String(), `"Other"`, "%s on %s", client, upstream)
		}
	}
}

func TestServeStreamsNothingOfATurnThatAPartKeepsBack(t *testing.T) {
	t.Parallel()
	recall := []chat.Call{{ID: "aaaaaaaaa", Name: "recall", Arguments: `{"query": "x"}`}}
	usage := strict.Usage{Input: 100, Cached: 40, Output: 10, Reasoning: 4}
	s := &strict.Server{Vendor: strict.Chat, Answer: strict.InOrder(
		strict.Answer{Text: "Let me look.", Calls: recall, Usage: usage}, strict.Answer{Text: "Hello.", Usage: usage})}
	address, _ := serving(t, armOn(t, s, "memory: true"), "s.cue", "incumbent")
	_, _, answer := exchange(t, address, strict.Responses, greeting(strict.Responses))
	assert.NotContains(t, answer, "Let")
	for _, part := range []string{"Hello.", `"input_tokens":200`, `"cached_tokens":80`, `"reasoning_tokens":8`} {
		assert.Contains(t, answer, part)
	}
}

func TestServePassesOnA400OrA429AndDoesNotRetryThem(t *testing.T) {
	t.Parallel()
	for _, upstream := range []strict.Vendor{strict.Gemini, strict.Responses, strict.Messages} {
		var next atomic.Pointer[strict.Answer]
		s := &strict.Server{Vendor: upstream, Answer: func(strict.Request) strict.Answer { return *next.Load() }}
		address, _ := serving(t, armOn(t, s, ""), "s.cue", "incumbent")
		for _, c := range []struct {
			given      strict.Error
			status     int
			says, wait string
		}{
			{strict.Error{Status: 400, Message: "Bad image for the-token."}, 400, "Bad image for [key].", ""},
			{strict.Error{Status: 429, Message: "Slow down.", Wait: 6500 * time.Millisecond}, 429, "Slow down.", "7"},
			{*upstream.Overflow().Error, 400, "token", ""},
			{strict.Error{Status: 401, Message: "Bad key the-token."}, 502, "Bad key [key].", ""},
		} {
			next.Store(&strict.Answer{Error: &c.given})
			for _, client := range eachDialect {
				before := len(s.Requests())
				status, header, answer := exchange(t, address, client, greeting(client))
				var body struct {
					Error struct{ Message, Type string }
				}
				require.NoError(t, json.Unmarshal([]byte(answer), &body))
				assert.Equal(t, []any{c.status, c.wait, 1}, []any{status, header.Get("Retry-After"), len(s.Requests()) - before}, answer)
				assert.Equal(t, status == 502, header.Get("X-Should-Retry") == "false")
				assert.NotEmpty(t, body.Error.Type)
				if c.says == "token" && client != strict.Messages {
					assert.Contains(t, answer, "context_length_exceeded")
				} else if c.says != "token" {
					assert.Contains(t, body.Error.Message, c.says)
				}
			}
		}
	}
}

func TestServeEndsABrokenStreamWithAnErrorAndNoFinalEvent(t *testing.T) {
	t.Parallel()
	s := &strict.Server{Vendor: strict.Chat, Answer: strict.InOrder(strict.Answer{Text: "It is", Unfinished: true})}
	address, _ := serving(t, armOn(t, s, ""), "s.cue", "incumbent")
	for _, client := range eachDialect {
		_, _, answer := exchange(t, address, client, greeting(client))
		assert.Regexp(t, `(?s)It is.*"error".*without a finished reply`, answer)
		assert.NotRegexp(t, `data: \[DONE\]|response\.completed|message_stop`, answer)
	}
	assert.Len(t, s.Requests(), len(eachDialect))
}

func TestServePassesOnImagesAndAToolsStrict(t *testing.T) {
	t.Parallel()
	const data, schema = "iVBORw0KGgo=", `{"type": "object", "properties": {}, "additionalProperties": false}`
	const url = "data:image/png;base64," + data
	asked := map[strict.Vendor]string{
		strict.Chat: `{"tools": [{"type": "function", "function": {"name": "f", "strict": true, "parameters": ` + schema + `}}],
			"messages": [{"role": "user", "content": [{"type": "text", "text": "See"}, {"type": "image_url", "image_url": {"url": "` + url + `"}}, {"type": "text", "text": "this."}]}]}`,
		strict.Responses: `{"tools": [{"type": "function", "name": "f", "strict": true, "parameters": ` + schema + `}],
			"input": [{"role": "user", "content": [{"type": "input_text", "text": "See"}, {"type": "input_image", "image_url": "` + url + `"}, {"type": "input_text", "text": "this."}]}]}`,
		strict.Messages: `{"max_tokens": 99, "tools": [{"name": "f", "strict": true, "input_schema": ` + schema + `}],
			"messages": [{"role": "user", "content": [{"type": "text", "text": "See"}, {"type": "image", "source": {"type": "base64", "media_type": "image/png", "data": "` + data + `"}}, {"type": "text", "text": "this."}]}]}`,
	}
	for _, upstream := range eachDialect {
		s := &strict.Server{Vendor: upstream, Answer: strict.InOrder(strict.Answer{Text: "A dot."})}
		address, _ := serving(t, armOn(t, s, ""), "s.cue", "incumbent")
		for i, client := range eachDialect {
			status, _, answer := exchange(t, address, client, asked[client])
			require.Equal(t, http.StatusOK, status, answer)
			sent := s.Requests()[i]
			assert.Equal(t, []string{"user: See", "image " + url, "user: this."}, sent.Lines, "%s on %s", client, upstream)
			assert.Contains(t, sent.Body, `"strict":true`)
		}
	}
}

func TestServeNeedsNoMemoryOfATurnInItsModelsOwnDialect(t *testing.T) {
	t.Parallel()
	call := []chat.Call{{ID: "aaaaaaaaa", Name: "f", Arguments: "{}"}}
	s := &strict.Server{Vendor: strict.Messages, Bind: true, Answer: strict.InOrder(
		strict.Answer{Thought: "hm", Text: "Looking.", Calls: call}, strict.Answer{Text: "Done."})}
	dir := armOn(t, s, "")
	const asked = `{"max_tokens": 99, "tools": [{"name": "f", "input_schema": {"type": "object"}}], "messages": [{"role": "user", "content": "Hi."}%s]}`
	address, kill := serving(t, dir, "s.cue", "incumbent")
	_, _, answer := exchange(t, address, strict.Messages, fmt.Sprintf(asked, ""))
	var turn struct{ Content json.RawMessage }
	require.NoError(t, json.Unmarshal([]byte(answer), &turn))
	kill()

	address, _ = serving(t, dir, "s.cue", "incumbent")
	_, _, answer = exchange(t, address, strict.Messages, fmt.Sprintf(asked, `, {"role": "assistant", "content": `+string(turn.Content)+
		`}, {"role": "user", "content": [{"type": "tool_result", "tool_use_id": "aaaaaaaaa", "content": "ok"}]}`))
	assert.Contains(t, answer, "Done.")
	assert.Empty(t, s.Refusals())
	assert.Contains(t, s.Requests()[1].Lines, "thought hm")
}

func TestClientsWhoSayTheSameKeepTheirOwnThinkingAndSendNoFieldsOfTheirOwn(t *testing.T) {
	t.Parallel()
	s := &strict.Server{Vendor: strict.Chat, Forget: true}
	var last atomic.Pointer[strict.Request]
	s.Answer = func(r strict.Request) strict.Answer {
		last.Store(&r)
		return strict.Answer{Thought: fmt.Sprint("I pick ", r.Number), Text: "I have one."}
	}
	address, _ := serving(t, armOn(t, s, ""), "s.cue", "incumbent")
	for range 2 {
		post(t, address, asking("Think of a number."))
	}
	status, answer := post(t, address, `{"messages": [{"role": "system", "content": ""}, {"role": "user", "content": "Think of a number."},
		{"role": "assistant", "content": "I have one.", "reasoning_content": "I pick 0", "timestamp": 1}, {"role": "user", "content": "Which?"}]}`)
	require.Equal(t, http.StatusOK, status, answer)
	assert.Equal(t, []string{"user: Think of a number.", "thought I pick 0", "assistant: I have one.", "user: Which?"}, last.Load().Lines)
	assert.Empty(t, s.Refusals())
}

func TestServeTakesAnthropicsKeyHeaderAndTellsAnyoneItsHealth(t *testing.T) {
	t.Parallel()
	s := &strict.Server{Vendor: strict.Chat, Answer: strict.InOrder(strict.Answer{Text: "Hello."})}
	address, _ := serving(t, armOn(t, s, ""), "s.cue", "incumbent", "--token-env", "TOKEN")
	for key, want := range map[string]int{"the-token": http.StatusOK, "the-toke": http.StatusUnauthorized, "": http.StatusUnauthorized} {
		status, answer := post(t, address, asking("?"), "X-Api-Key", key)
		assert.Equal(t, want, status, answer)
	}
	for path, want := range map[string]int{"/health": http.StatusOK, "/v1/models": http.StatusUnauthorized} {
		resp, err := http.Get(strings.TrimSuffix(address, "/v1") + path)
		require.NoError(t, err)
		resp.Body.Close()
		assert.Equal(t, want, resp.StatusCode, path)
	}
}

// The upstream answers none until it has all, so a cap on the requests in flight would never end.
func TestServeHasAllItsClientsInFlightAndAnswersThemAfterSIGTERM(t *testing.T) {
	t.Parallel()
	const clients = 200
	var arrived sync.WaitGroup
	arrived.Add(clients)
	release := make(chan struct{})
	s := &strict.Server{Vendor: strict.Chat, Answer: func(strict.Request) strict.Answer {
		arrived.Done()
		<-release
		return strict.Answer{Text: "Hello."}
	}}
	cmd := command(armOn(t, s, ""), "serve", "--listen", "127.0.0.1:0", "s.cue", "incumbent")
	cmd.Env = append(os.Environ(), "TOKEN=the-token")
	output, err := cmd.StdoutPipe()
	require.NoError(t, err)
	cmd.Stderr = cmd.Stdout
	require.NoError(t, cmd.Start())
	defer func() { _ = cmd.Process.Kill() }()
	lines := bufio.NewScanner(output)
	require.True(t, lines.Scan())
	_, address, _ := strings.Cut(lines.Text(), ") at ")

	var answered atomic.Int64
	var waiting sync.WaitGroup
	for range clients {
		waiting.Go(func() {
			if status, _ := post(t, address, asking("?")); status == http.StatusOK {
				answered.Add(1)
			}
		})
	}
	arrived.Wait()
	if err := cmd.Process.Signal(syscall.SIGTERM); err != nil {
		close(release)
		t.Skip("this system has no SIGTERM")
	}
	lines.Scan()
	close(release)
	assert.Contains(t, lines.Text(), "waiting for 200 requests in flight")
	waiting.Wait()
	assert.EqualValues(t, clients, answered.Load())
	assert.NoError(t, cmd.Wait())
}
