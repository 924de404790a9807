package temporal

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/api/serviceerror"
	"go.temporal.io/api/taskqueue/v1"
	"go.temporal.io/sdk/client"
	sdk "go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/worker"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/chat"
)

// A rawOrder is readable in Temporal's own pages.
type rawOrder = json.RawMessage

// Carry is [cell.Carrier]'s. If ctx ends, the cell is withdrawn.
func (e *Engine) Carry(ctx context.Context, id string, order []byte) (c cell.Carried, err error) {
	defer func() {
		if ctx.Err() != nil {
			brief, cancel := context.WithTimeout(context.WithoutCancel(ctx), 3*time.Second)
			defer cancel()
			_ = e.client.TerminateWorkflow(brief, id, "", "its driver stopped") // it may have ended, or never begun
			err = ctx.Err()
		}
	}()
	e.driving.Do(func() { e.stopDriving = e.drive() })
	c.Earlier, err = e.start(ctx, id, cellWorkflow, rawOrder(order))
	if err != nil {
		return c, e.lost(err)
	}
	e.waiting.Add(1)
	defer e.waiting.Add(-1)
	var r receipt
	err = e.client.GetWorkflow(ctx, id, "").Get(ctx, &r)
	if _, ended := errors.AsType[*sdk.WorkflowExecutionError](err); ended {
		cause := err.Error()
		timeout, timedOut := errors.AsType[*sdk.TimeoutError](err)
		if timedOut && timeout.TimeoutType() == enums.TIMEOUT_TYPE_HEARTBEAT {
			cause = fmt.Sprintf("%d workers in turn died while playing it", mostWorkers)
		}
		return c, &chat.Loss{
			Cause: cause,
			Way:   "see the workflow " + id + ", and the workers' logs",
			Kind:  "no worker finished the cell",
		}
	}
	if err == nil {
		c.Deaths = r.Deaths
		c.Delivery, err = e.unpack(ctx, r)
	}
	if err != nil {
		// What was ordered may yet be delivered, so this is no reason to order it again.
		return cell.Carried{}, e.lost(err)
	}
	return c, nil
}

func (e *Engine) start(ctx context.Context, id, kind string, input any) (earlier bool, err error) {
	_, err = e.client.ExecuteWorkflow(ctx, client.StartWorkflowOptions{
		ID: id, TaskQueue: e.queue, WorkflowExecutionErrorWhenAlreadyStarted: true,
		WorkflowIDReusePolicy: enums.WORKFLOW_ID_REUSE_POLICY_REJECT_DUPLICATE,
	}, kind, input)
	if _, started := errors.AsType[*serviceerror.WorkflowExecutionAlreadyStarted](err); started {
		return true, nil
	}
	return false, err
}

func (e *Engine) lost(err error) *chat.Loss {
	return &chat.Loss{
		Cause: fmt.Sprintf("Temporal at %s failed: %v", e.address, err),
		Way:   "see to the service",
		Fatal: true,
	}
}

// driverMark begins a driver's identity, to tell its polls from a worker's.
const driverMark = "driver-"

// workers reports whether any has asked for work of late. A long poll lasts a minute.
func (e *Engine) workers(ctx context.Context) (bool, error) {
	queue, err := e.client.DescribeTaskQueue(ctx, e.queue, enums.TASK_QUEUE_TYPE_WORKFLOW)
	return slices.ContainsFunc(queue.GetPollers(), func(p *taskqueue.PollerInfo) bool {
		isDriver := strings.HasPrefix(p.GetIdentity(), driverMark)
		return !isDriver && time.Since(p.GetLastAccessTime().AsTime()) < 80*time.Second
	}), err
}

// drive takes the workflows' own steps, so that the last worker to stop leaves no result
// half delivered. It says when there is no worker, and waits: they may be scaling up from none.
func (e *Engine) drive() (stop func()) {
	w := e.newWorker(worker.Options{LocalActivityWorkerOnly: true, Identity: fmt.Sprint(driverMark, os.Getpid())})
	if err := w.Start(); err != nil {
		return func() {} // the workers take those steps too
	}
	ctx, cancel := context.WithCancel(context.Background())
	alone := false
	go every(ctx, 5*time.Second, func() {
		found, err := e.workers(ctx)
		wasAlone := alone
		alone = err == nil && !found && e.waiting.Load() > 0
		if alone && !wasAlone {
			e.say("waiting, as no worker listens on " + e.Place() +
				"; start one in a checkout of the workshop: masterwork-temporal worker")
		}
	})
	return func() {
		cancel()
		w.Stop()
	}
}
