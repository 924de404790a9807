package comment

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/masterwork/masterwork/internal/fault"
)

// client follows no redirect, so the token goes nowhere else.
var client = &http.Client{
	Timeout:       30 * time.Second,
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

// An api is GitHub's, for one job's pull request.
type api struct{ *job }

// A posted is a comment that the pull request has.
type posted struct {
	ID      int64
	Body    string
	Address string `json:"html_url"`
	User    struct{ Login string }
}

// login is the name under which the token writes. The REST API tells that to a person's token, but not to a job's.
func (a api) login(ctx context.Context) (string, error) {
	var answer struct {
		Data   struct{ Viewer struct{ Login string } }
		Errors []struct{ Type, Message string }
	}
	query := map[string]string{"query": "query { viewer { login } }"}
	header, err := a.call(ctx, http.MethodPost, a.graphQL, query, &answer)
	if err != nil {
		return "", err
	}
	// GraphQL tells of a rate limit with the status 200.
	for _, problem := range answer.Errors {
		if problem.Type == "RATE_LIMITED" {
			wait, _ := namedWait(header)
			return "", rateLimited(a.failure(a.graphQL, "answered "+problem.Message), wait)
		}
	}
	if answer.Data.Viewer.Login == "" {
		return "", a.failure(a.graphQL, fmt.Sprint("did not name the token's owner: ", answer.Errors))
	}
	return answer.Data.Viewer.Login, nil
}

// head is the pull request's newest commit.
func (a api) head(ctx context.Context) (string, error) {
	var pull pullRequest
	_, err := a.call(ctx, http.MethodGet, fmt.Sprintf("%s/pulls/%d", a.repository, a.number), nil, &pull)
	return pull.Head.SHA, err
}

// comments gives one page of them, oldest first. The Link header says whether there are more, but is not followed.
func (a api) comments(ctx context.Context, page int) (list []posted, more bool, err error) {
	address := fmt.Sprintf("%s/issues/%d/comments?per_page=100&page=%d", a.repository, a.number, page)
	header, err := a.call(ctx, http.MethodGet, address, nil, &list)
	return list, len(list) > 0 && strings.Contains(header.Get("Link"), `rel="next"`), err
}

func (a api) create(ctx context.Context, body string) (string, error) {
	var made posted
	address := fmt.Sprintf("%s/issues/%d/comments", a.repository, a.number)
	_, err := a.call(ctx, http.MethodPost, address, map[string]string{"body": body}, &made)
	return made.Address, err
}

func (a api) update(ctx context.Context, id int64, body string) error {
	address := fmt.Sprintf("%s/issues/comments/%d", a.repository, id)
	_, err := a.call(ctx, http.MethodPatch, address, map[string]string{"body": body}, &posted{})
	return err
}

func (a api) call(ctx context.Context, method, address string, send map[string]string, into any) (http.Header, error) {
	var data []byte
	if send != nil {
		data, _ = json.Marshal(send) // strings encode
	}
	request, err := http.NewRequestWithContext(ctx, method, address, bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Authorization", "Bearer "+a.token)
	request.Header.Set("Accept", "application/vnd.github+json")
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("User-Agent", "masterwork")
	request.Header.Set("X-GitHub-Api-Version", "2022-11-28")
	response, err := client.Do(request)
	if err != nil {
		return nil, &setback{a.failure(address, "gave no answer: "+err.Error()), shortWait}
	}
	defer response.Body.Close()
	const longestAnswer = 64 << 20 // a page of the longest comments fits
	answer := json.NewDecoder(io.LimitReader(response.Body, longestAnswer))
	if response.StatusCode >= http.StatusMultipleChoices {
		var problem struct{ Message string }
		_ = answer.Decode(&problem) // a gateway's page has no message
		return nil, a.refusal(address, response, problem.Message)
	}
	if err := answer.Decode(into); err != nil {
		return nil, &setback{a.failure(address, "gave an answer that cannot be read: "+err.Error()), shortWait}
	}
	return response.Header, nil
}

func (a api) failure(address, what string) error {
	return fault.At(address, "%s", withoutToken(what)).Hint("run the job again, or read the verdict in its summary")
}
