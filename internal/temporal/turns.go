package temporal

import "context"

const (
	// mostPolls leaves room for a second driver under the 1,200 long polls that a namespace has by default.
	mostPolls = 500
	// mostCalls keeps a burst of orders from queueing in the service until they time out.
	mostCalls = 16
)

// turns limit how many requests are open at once, to the channel's capacity.
type turns chan struct{}

// take calls request when its turn comes, unless ctx ends first.
func (t turns) take(ctx context.Context, request func() error) error {
	select {
	case t <- struct{}{}:
		defer func() { <-t }()
		return request()
	case <-ctx.Done():
		return ctx.Err()
	}
}
