// Package comment keeps a spec's one comment on a GitHub pull request up to date.
//
// Start with [Keep]. A comment names the commit that it is about, and has a verdict only for the pull request's
// newest one. The token goes to the addresses that GitHub Actions names, and there is no default for them.
package comment

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"github.com/masterwork/masterwork/internal/text"
)

// A Skipped says why no comment was written, where that is no fault.
type Skipped string

func (s Skipped) Error() string { return "the comment was skipped: " + string(s) }

// Keep makes the spec's comment say body, and returns the comment's address.
func Keep(ctx context.Context, spec string, body Body) (address string, err error) {
	j, err := readJob()
	if err != nil {
		return "", err
	}
	k := keeper{job: j, api: api{j}, spec: filepath.ToSlash(text.Path(filepath.Clean(spec)))}
	// Each try reads the comments anew, since a request that failed may still have made one.
	const tries = 3
	for try := 1; ; try++ {
		address, err = k.keep(ctx, body)
		setback, passes := errors.AsType[*setback](err)
		if !passes || try == tries {
			return address, err
		}
		select {
		case <-ctx.Done():
			return "", ctx.Err()
		case <-time.After(setback.wait):
		}
	}
}

// A keeper writes one spec's comment for one job.
type keeper struct {
	job  *job
	api  api
	spec string // from the working folder
}

func (k keeper) keep(ctx context.Context, body Body) (address string, err error) {
	own, err := k.ownComments(ctx)
	if err != nil {
		return "", err
	}
	// This is asked last, to leave the least time for a push before the write.
	head, err := k.api.head(ctx)
	if err != nil {
		return "", err
	}
	if err := k.givesWay(own, head); err != nil {
		return "", err
	}
	about := marker{spec: k.spec, commit: head, run: k.job.run}
	if head != k.job.commit {
		body = overtaken(k.job.commit)
		about.run = 0 // so that any job of that commit may replace it
	}
	whole := about.String() + withoutToken(body.markdown(k.spec, head, k.job.page))
	if len(own) == 0 {
		return k.api.create(ctx, whole)
	}
	// Two jobs that start at once may each have made one, and neither may be left with an old verdict.
	for _, c := range own {
		if err := k.api.update(ctx, c.ID, whole); err != nil {
			return "", err
		}
	}
	return own[0].Address, nil
}

// givesWay skips the comment if it holds the word of a later job than this one. head is the newest commit.
func (k keeper) givesWay(own []posted, head string) error {
	for _, c := range own {
		switch m, _ := readMarker(k.spec, c.Body); {
		case m.commit != head:
		case head != k.job.commit:
			return Skipped("the pull request has moved on to " + text.Commit(head) + ", which the comment is about")
		case m.run > k.job.run:
			return Skipped(fmt.Sprintf("it is from a later job on this commit, in the workflow run %d", m.run))
		}
	}
	return nil
}

// ownComments goes by the author too, since anyone can copy the marker, and the token may edit anyone's comment.
func (k keeper) ownComments(ctx context.Context) (own []posted, err error) {
	login, err := k.api.login(ctx)
	if err != nil {
		return nil, err
	}
	for page, more := 1, true; more; page++ {
		var comments []posted
		comments, more, err = k.api.comments(ctx, page)
		if err != nil {
			return nil, err
		}
		for _, c := range comments {
			if _, marked := readMarker(k.spec, c.Body); marked && c.User.Login == login {
				own = append(own, c)
			}
		}
	}
	return own, nil
}
