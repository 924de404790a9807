package comment

import (
	"encoding/json"
	"fmt"
	"os"
	"strconv"
	"strings"

	"github.com/masterwork/masterwork/internal/fault"
)

// A job is what GitHub Actions tells a step about its pull request.
type job struct {
	token               string
	repository, graphQL string // addresses in the API
	page                string // the address of the job's log and summary
	run                 uint64 // the id of its workflow run
	number              int
	commit              string // the pull request's head when the job was set off
}

func readJob() (*job, error) {
	// Other events name a pull request too, but pull_request_target, for one, checks out the base and not the change.
	if os.Getenv("GITHUB_EVENT_NAME") != "pull_request" {
		return nil, Skipped("this is not a GitHub Actions job with on: pull_request")
	}
	var missing []string
	env := func(name string) string {
		value := strings.TrimSpace(os.Getenv(name))
		if value == "" {
			missing = append(missing, name)
		}
		return value
	}
	repository, event, run := env("GITHUB_REPOSITORY"), env("GITHUB_EVENT_PATH"), env("GITHUB_RUN_ID")
	j := &job{
		token:      env(tokenVariable),
		repository: env("GITHUB_API_URL") + "/repos/" + repository,
		graphQL:    env("GITHUB_GRAPHQL_URL"),
		page:       fmt.Sprintf("%s/%s/actions/runs/%s", env("GITHUB_SERVER_URL"), repository, run),
	}
	if missing != nil {
		return nil, fault.New("the comment needs %s", strings.Join(missing, ", ")).
			Hint("GitHub Actions sets all but GITHUB_TOKEN, which the action takes from its token input")
	}
	id, err := strconv.ParseUint(run, 10, 64)
	if err != nil {
		return nil, fault.At("GITHUB_RUN_ID", "is not a number").Hint("leave it as GitHub Actions sets it")
	}
	j.run = id
	return j, j.readEvent(event)
}

// A pullRequest has the same shape in an event and in the API.
type pullRequest struct {
	Number int
	Head   struct{ SHA string }
}

func (j *job) readEvent(path string) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return fault.Within("GITHUB_EVENT_PATH", err)
	}
	var event struct {
		Pull pullRequest `json:"pull_request"`
	}
	if json.Unmarshal(data, &event) != nil || event.Pull.Number == 0 || event.Pull.Head.SHA == "" {
		return fault.At(path, "names no pull request").Hint("leave GITHUB_EVENT_PATH as GitHub Actions sets it")
	}
	j.number, j.commit = event.Pull.Number, event.Pull.Head.SHA
	return nil
}
