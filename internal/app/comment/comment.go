// Package comment keeps a spec's one comment on a GitHub pull request up to date.
//
// Start with [Keep]. A comment names the commit that it is about, and has a verdict only for the pull request's
// newest one. The token goes to the addresses that GitHub Actions names, and there is no default for them.
package comment

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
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
	if head != k.job.commit {
		if len(own) > 0 && strings.HasPrefix(own[0].Body, k.marker()+head) {
			return "", Skipped("the pull request has moved on to " + short(head) + ", which the comment is about")
		}
		body = overtaken(k.job.commit)
	}
	whole := k.marker() + head + " -->\n" + body.markdown(k.spec, head, k.job.page)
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

// marker is how the spec's comment begins, up to the commit. The path is hashed, since it could end the HTML comment.
func (k keeper) marker() string {
	hash := sha256.Sum256([]byte(k.spec))
	return fmt.Sprintf("<!-- masterwork spec=%x commit=", hash[:8])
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
			if c.User.Login == login && strings.HasPrefix(c.Body, k.marker()) {
				own = append(own, c)
			}
		}
	}
	return own, nil
}
