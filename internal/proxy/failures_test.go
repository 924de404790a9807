package proxy

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/limit"
	"github.com/masterwork/masterwork/internal/strict"
)

func failing(status int, message string) strict.Answer {
	return strict.Answer{Error: &strict.Error{Status: status, Message: message, Wait: time.Millisecond}}
}

// half is a stream that breaks off.
var half = strict.Answer{Text: "Half a rep", Unfinished: true}

// openOn has the agent get the start of [half] before the rest is sent. Otherwise the proxy could try again itself.
func openOn(t *testing.T, answers ...strict.Answer) (testCell, *strict.Server) {
	upstream := &strict.Server{Vendor: strict.Chat, Answer: strict.InOrder(answers...)}
	var c testCell
	upstream.Pause = func(_ context.Context, event string) {
		if strings.Contains(event, "Half") {
			<-c.begun
		}
	}
	c = open(t, upstream, anyAPI)
	return c, upstream
}

func TestWhatAFailureComesTo(t *testing.T) {
	fine := saying("Hi.")
	wrong := failing(http.StatusBadRequest, "That is wrong.")
	mended := strings.Replace(hello, "{", `{"temperature": 1, `, 1)
	other := strings.Replace(hello, "Look.", "Name this chat.", 1)
	for name, c := range map[string]struct {
		answers []strict.Answer
		sent    []string
		// redraws say whether each is doubtful. The cell is lost if lost is set.
		redraws     []bool
		lost, fatal bool
	}{
		"the proxy tries again":            {[]strict.Answer{failing(500, "Oh."), fine}, []string{hello}, []bool{true}, false, false},
		"the model had not started":        {[]strict.Answer{failing(429, "Wait."), fine}, []string{hello}, []bool{false}, false, false},
		"the agent asks again after half":  {[]strict.Answer{half, fine}, []string{helloStreamed, helloStreamed}, []bool{true}, false, false},
		"the agent makes do with half":     {[]strict.Answer{half}, []string{helloStreamed}, nil, true, false},
		"the agent mends its request":      {[]strict.Answer{wrong, fine}, []string{hello, mended}, nil, false, false},
		"the agent goes on without":        {[]strict.Answer{wrong, fine}, []string{hello, other}, []bool{true}, false, false},
		"a last call is to no model":       {[]strict.Answer{fine, failing(404, "None.")}, []string{hello, other}, nil, true, false},
		"every stream breaks":              {[]strict.Answer{half}, slices.Repeat([]string{helloStreamed}, 9), []bool{true, true, true}, true, false},
		"the agent sends it again":         {[]strict.Answer{wrong, fine}, []string{hello, hello}, []bool{true}, false, false},
		"the agent swallows a rejection":   {[]strict.Answer{fine, wrong}, []string{hello, mended}, nil, true, false},
		"the key is refused after a reply": {[]strict.Answer{fine, failing(401, "No.")}, []string{hello, mended}, nil, true, true},
		"there is no such model":           {[]strict.Answer{failing(404, "None.")}, []string{hello}, nil, true, true},
	} {
		t.Run(name, func(t *testing.T) {
			session, upstream := openOn(t, c.answers...)
			for _, body := range c.sent {
				_, _, _ = session.post(chatRoute, body)
			}
			play, err := session.exit(cell.Done)
			var doubtful []bool
			for _, r := range play.Redraws {
				doubtful = append(doubtful, r.Doubtful)
			}
			require.Equal(t, c.redraws, doubtful)
			loss, lost := errors.AsType[*chat.Loss](err)
			require.Equal(t, c.lost, lost, err)
			if lost {
				require.Equal(t, c.fatal, loss.Fatal)
				require.True(t, loss.Redraw().Doubtful)
				return
			}
			require.Equal(t, 12.0, *play.Tokens)
			// A fault must not change the draw.
			for _, r := range upstream.Requests() {
				require.Contains(t, r.Body, `"seed":77`)
			}
		})
	}
}

func TestHalfAStreamNeverEndsAsAWholeOne(t *testing.T) {
	c, _ := openOn(t, half)
	_, got, err := c.post(chatRoute, helloStreamed)
	require.Error(t, err)
	require.Contains(t, got, "Half")
	require.NotContains(t, got, "[DONE]")
}

func TestAnOverflowIsTheAgentsToDealWith(t *testing.T) {
	for _, recovers := range []bool{false, true} {
		upstream := &strict.Server{Vendor: strict.Chat, Answer: strict.InOrder(strict.Chat.Overflow(), saying("Hi."))}
		c := open(t, upstream, anyAPI)
		status, got, _ := c.post(chatRoute, hello)
		require.Equal(t, http.StatusBadRequest, status)
		require.Contains(t, got, "context_length_exceeded")
		ended := cell.Failed
		if recovers {
			c.ask(chatRoute, `{"model": "own", "messages": [{"role": "user", "content": "Less."}]}`)
			ended = cell.Done
		}
		play, err := c.exit(ended)
		require.NoError(t, err)
		require.Equal(t, cell.Done, play.Status)
		require.Equal(t, !recovers, play.Overflowed)
		require.Empty(t, play.Redraws)
	}
}

func TestTheBudgetEndsTheProgramBeforeACall(t *testing.T) {
	spent := errors.New("spent")
	s := anyAPI
	s.allow = func(s cell.Spending) error {
		if s.Took.Tokens != nil && s.Next.Tokens != nil && *s.Took.Tokens+*s.Next.Tokens > 40 {
			return spent
		}
		return nil
	}
	upstream := &recorder{answers: []string{chatReply}}
	c := open(t, upstream, s)
	for range 5 {
		_, _, _ = c.post(chatRoute, hello)
	}
	require.Error(t, c.Context().Err())
	play, err := c.exit(cell.Done)
	require.Equal(t, spent, err)
	require.Len(t, upstream.bodies, 3)
	require.Equal(t, 36.0, *play.Tokens)
}

func TestACallThatIsCutByTheTimeoutLeavesTheRestCounted(t *testing.T) {
	ctx, timeOut := context.WithCancelCause(t.Context())
	clock, cancel := limit.WithTimeout(ctx, time.Hour)
	defer cancel()
	upstream := &strict.Server{Vendor: strict.Chat, Answer: strict.InOrder(saying("Hi."))}
	upstream.Pause = func(ctx context.Context, _ string) {
		timeOut(context.DeadlineExceeded)
		<-ctx.Done()
	}
	c := openIn(clock, t, upstream, anyAPI)
	c.ask(chatRoute, hello)
	_, _, _ = c.post(chatRoute, helloStreamed)
	play, err := c.exit(cell.Done)
	require.ErrorIs(t, err, context.DeadlineExceeded)
	require.Equal(t, 12.0, *play.Tokens)
	require.Equal(t, 2, cell.Calls(&play))
}

func TestTheCellsTimeStopsOnlyWhileEveryCallIsQueued(t *testing.T) {
	ctx, cancel := limit.WithTimeout(t.Context(), time.Hour)
	defer cancel()
	c := &clock{cell: ctx}
	c.count(2, 1)
	require.Nil(t, c.resume)
	c.count(-1, 0)
	require.Equal(t, ctx.Used(), ctx.Used())
	c.count(0, -1)
	require.Nil(t, c.resume)

	at := func(seconds time.Duration) time.Time { return time.Unix(0, 0).Add(seconds * time.Second) }
	c.changes = []change{
		{at(0), 1, 0}, {at(5), -1, 1}, {at(6), 0, -1}, // waits for 5 seconds
		{at(2), 1, 0}, {at(2), -1, 1}, {at(4), 0, -1}, // is answered during 2 of them
		{at(9), 1, 0}, {at(20), -1, 1}, {at(21), 0, -1}, // waits until after the program has ended
	}
	require.Equal(t, 4*time.Second, c.waited(at(10)))
}

func TestAnAgentThatGivesUpWhileTheProxyWaitsIsNotScored(t *testing.T) {
	ctx, giveUp := context.WithCancel(t.Context())
	busy := strict.Answer{Error: &strict.Error{Status: http.StatusTooManyRequests, Wait: time.Minute}}
	upstream := &strict.Server{Vendor: strict.Chat, Answer: func(strict.Request) strict.Answer {
		time.AfterFunc(2*noticeable, giveUp)
		return busy
	}}
	c := open(t, upstream, anyAPI)
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, c.BaseURL()+chatRoute, strings.NewReader(hello))
	require.NoError(t, err)
	_, err = http.DefaultClient.Do(req) //nolint:bodyclose // there is none
	require.ErrorIs(t, err, context.Canceled)
	_, err = c.exit(cell.Done)
	require.ErrorContains(t, err, "the agent gave up on a call")
}

func TestAWaitIsTakenOffTheSecondsAndNoted(t *testing.T) {
	busy := strict.Answer{Error: &strict.Error{Status: http.StatusTooManyRequests, Wait: 2 * noticeable}}
	c, _ := openOn(t, busy, saying("Hi."))
	c.ask(chatRoute, hello)
	play, err := c.End(cell.Play{Status: cell.Done, Seconds: 100, Events: []cell.Event{{Content: task}}}, nil, "")
	require.NoError(t, err)
	require.GreaterOrEqual(t, play.Through.Waited, 2*noticeable.Seconds())
	require.InDelta(t, 100, play.Seconds+play.Through.Waited, 1e-9)
}

func TestPacingDoesNotKeepACellGoingForEver(t *testing.T) {
	ctx, cancel := limit.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	c := &clock{cell: ctx, paused: 9 * time.Minute}
	require.NoError(t, c.overdue())
	c.paused += time.Minute
	require.ErrorContains(t, c.overdue(), "ten times the timeout")
}

func TestAServerThatCannotCountTokensCostsNothing(t *testing.T) {
	c, _ := openOn(t, saying("Hi."))
	c.ask(chatRoute, hello)
	status, _, _ := c.post("/messages/count_tokens", hello)
	require.Equal(t, http.StatusNotFound, status)
	play := c.done()
	require.Empty(t, play.Redraws)
	require.Equal(t, []string{"its server does not have /messages/count_tokens"}, play.Through.Warnings)
}
