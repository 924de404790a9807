package temporal

import (
	"context"
	"time"

	"go.temporal.io/sdk/activity"
	sdk "go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/worker"
	"go.temporal.io/sdk/workflow"
)

// Histories name these, so they must not change.
const (
	cellWorkflow   = "masterwork.cell"
	parcelWorkflow = "masterwork.parcel"
	playActivity   = "masterwork.play"
)

const (
	heartbeat = 2 * time.Second
	// silence is how long a worker goes unheard before it counts as dead.
	silence = 15 * time.Second
	// mostWorkers may die on one cell before that is lost.
	mostWorkers = 5
	// drain is what a worker that is told to stop gives its cells. Kubernetes allows 30 s.
	drain = 25 * time.Second
)

// playCell retries only when a worker is lost: however a cell ends, its activity succeeds.
func playCell(ctx workflow.Context, order rawOrder) (r receipt, err error) {
	ctx = workflow.WithActivityOptions(ctx, workflow.ActivityOptions{
		ScheduleToStartTimeout: 7 * 24 * time.Hour,
		StartToCloseTimeout:    30 * 24 * time.Hour, // the spec's timeout is the worker's to keep
		HeartbeatTimeout:       silence,
		RetryPolicy:            &sdk.RetryPolicy{MaximumAttempts: mostWorkers, BackoffCoefficient: 1},
	})
	err = workflow.ExecuteActivity(ctx, playActivity, order).Get(ctx, &r)
	return r, err
}

func (e *Engine) newWorker(opt worker.Options) worker.Worker {
	w := worker.New(e.client, e.queue, opt)
	w.RegisterWorkflowWithOptions(playCell, workflow.RegisterOptions{Name: cellWorkflow})
	doNothing := func(workflow.Context, []byte) error { return nil }
	w.RegisterWorkflowWithOptions(doNothing, workflow.RegisterOptions{Name: parcelWorkflow})
	return w
}

// Work fills orders, so many at once, until ctx ends.
func (e *Engine) Work(ctx context.Context, slots int, fill func(context.Context, []byte) ([]byte, error)) error {
	fatal := make(chan error, 1)
	w := e.newWorker(worker.Options{
		MaxConcurrentActivityExecutionSize: slots,
		// Else a worker would keep for itself the cells of the workflows that it happened to start.
		DisableEagerActivities:       true,
		MaxHeartbeatThrottleInterval: heartbeat,
		WorkerStopTimeout:            drain,
		OnFatalError:                 func(err error) { fatal <- err },
	})
	w.RegisterActivityWithOptions(func(ctx context.Context, order rawOrder) (receipt, error) {
		beating, stop := context.WithCancel(ctx)
		defer stop()
		// This shows that the worker lives, and is how it hears that a cell is no longer wanted.
		go every(beating, heartbeat, func() { activity.RecordHeartbeat(ctx) })
		delivery, err := fill(ctx, order)
		if err != nil {
			return receipt{}, err
		}
		return e.pack(ctx, delivery)
	}, activity.RegisterOptions{Name: playActivity})
	if err := w.Start(); err != nil {
		return err
	}
	defer w.Stop()
	select {
	case err := <-fatal:
		return err
	case <-ctx.Done():
		return nil
	}
}

func every(ctx context.Context, period time.Duration, do func()) {
	for ticks := time.Tick(period); ; {
		select {
		case <-ticks:
			do()
		case <-ctx.Done():
			return
		}
	}
}
