package temporal

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"go.temporal.io/api/serviceerror"
	"go.temporal.io/sdk/client"
)

// A service answers each long poll with poll, each start and withdrawal with call, and a question with described.
type service struct {
	client.Client
	client.WorkflowRun
	poll      func() error
	call      func(context.Context) error
	described error
}

func (s service) GetWorkflow(context.Context, string, string) client.WorkflowRun { return s }
func (s service) Get(context.Context, any) error                                 { return s.poll() }

func (s service) ExecuteWorkflow(ctx context.Context, _ client.StartWorkflowOptions, _ any, _ ...any) (client.WorkflowRun, error) {
	return s, s.call(ctx)
}

func (s service) TerminateWorkflow(ctx context.Context, _, _, _ string, _ ...any) error {
	return s.call(ctx)
}

func (s service) DescribeWorkflow(context.Context, string, string) (*client.WorkflowExecutionDescription, error) {
	return nil, s.described
}

func (s service) engine() *Engine {
	return &Engine{client: s, polls: make(turns, mostPolls), calls: make(turns, mostCalls)}
}

func TestTheHighestConcurrencyKeepsUnderTheServicesLongPolls(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var open atomic.Int64
		e := service{poll: func() error {
			defer open.Add(-1)
			if n := open.Add(1); n > 1200/2 {
				return fmt.Errorf("%d polls leave no room for another driver", n)
			}
			time.Sleep(time.Minute)
			return nil
		}}.engine()
		var cells sync.WaitGroup
		for range 4096 {
			cells.Go(func() {
				_, err := e.await(t.Context(), "cell")
				assert.NoError(t, err)
			})
		}
		cells.Wait()
	})
}

func TestOrdersAreStartedAndWithdrawnAFewAtATime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var open, answered atomic.Int64
		e := service{call: func(context.Context) error {
			defer open.Add(-1)
			assert.LessOrEqual(t, open.Add(1), int64(16))
			time.Sleep(time.Second)
			answered.Add(1)
			return nil
		}}.engine()
		var cells sync.WaitGroup
		for range 4096 {
			cells.Go(func() {
				_, err := e.start(t.Context(), "cell", cellWorkflow, nil)
				assert.NoError(t, err)
				e.withdraw(t.Context(), "cell")
			})
		}
		cells.Wait()
		assert.Equal(t, int64(2*4096), answered.Load())
	})
}

func TestWithdrawalsGiveUpOnASilentService(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		e := service{call: func(ctx context.Context) error {
			<-ctx.Done()
			return ctx.Err()
		}}.engine()
		began := time.Now()
		var cells sync.WaitGroup
		for range 4096 {
			cells.Go(func() { e.withdraw(t.Context(), "cell") })
		}
		cells.Wait()
		assert.Equal(t, 3*time.Second, time.Since(began))
	})
}

func TestAPollThatIsTurnedAwayIsRepeatedWhileTheServiceAnswers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		answers := []error{serviceerror.NewResourceExhausted(0, "busy"), serviceerror.NewDeadlineExceeded("late"), nil}
		asked := 0
		s := service{poll: func() error {
			asked++
			return answers[asked-1]
		}}
		_, err := s.engine().await(t.Context(), "cell")
		assert.NoError(t, err)
		assert.Equal(t, 3, asked)

		asked, s.described = 0, serviceerror.NewUnavailable("down")
		_, err = s.engine().await(t.Context(), "cell")
		assert.EqualError(t, err, "busy")
	})
}
