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
	"go.temporal.io/sdk/converter"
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
			e.withdraw(ctx, id)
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
	r, err := e.await(ctx, id)
	if _, ended := errors.AsType[*sdk.WorkflowExecutionError](err); ended {
		return c, unfinished(id, err)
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

// unfinished is the loss of a cell whose workflow has ended without a result.
func unfinished(id string, err error) *chat.Loss {
	loss := &chat.Loss{
		Cause: err.Error(),
		Way:   "see the workflow " + id + ", and the workers' logs",
		Kind:  "no worker finished the cell",
	}
	timeout, timedOut := errors.AsType[*sdk.TimeoutError](err)
	if timedOut && timeout.TimeoutType() == enums.TIMEOUT_TYPE_HEARTBEAT {
		loss.Cause = fmt.Sprintf("%d workers in turn died while playing it", mostWorkers)
	}
	// The error has been through the history, which keeps only its words.
	if strings.Contains(loss.Cause, converter.ErrEncodingIsNotSupported.Error()) {
		loss.Cause = "a payload could not be decoded, so " + sameCodec
	}
	return loss
}

const sameCodec = "give the driver and every worker the same codec, in the profile or in TEMPORAL_CODEC_ENDPOINT"

// await waits for a workflow's result. One that must wait its turn to do so is played all the same.
func (e *Engine) await(ctx context.Context, id string) (r receipt, err error) {
	err = e.polls.take(ctx, func() error {
		for {
			err := e.client.GetWorkflow(ctx, id, "").Get(ctx, &r)
			if !e.onlyBusy(ctx, id, err) {
				return err
			}
			select {
			case <-time.After(time.Second):
			case <-ctx.Done():
				return ctx.Err()
			}
		}
	})
	return r, err
}

// withdraw ends a cell's workflow, although ctx has ended. A service that has just failed to
// answer is not asked again, or thousands of cells would each wait for it in turn.
func (e *Engine) withdraw(ctx context.Context, id string) {
	ctx = context.WithoutCancel(ctx)
	_ = e.calls.take(ctx, func() error { // the workflow may have ended, or never begun
		if e.unanswered.Load() {
			return nil
		}
		brief, cancel := context.WithTimeout(ctx, 3*time.Second)
		defer cancel()
		err := e.client.TerminateWorkflow(brief, id, "", "its driver stopped")
		e.unanswered.Store(brief.Err() != nil)
		return err
	})
}

// onlyBusy reports whether a long poll was turned away by a service that still answers, as when others hold all
// its polls. The SDK tries such a poll again until its time is up, and may then report only that.
func (e *Engine) onlyBusy(ctx context.Context, id string, err error) bool {
	_, exhausted := errors.AsType[*serviceerror.ResourceExhausted](err)
	_, late := errors.AsType[*serviceerror.DeadlineExceeded](err)
	if !exhausted && !late {
		return false
	}
	_, err = e.client.DescribeWorkflow(ctx, id, "")
	return err == nil
}

func (e *Engine) start(ctx context.Context, id, kind string, input any) (earlier bool, err error) {
	opt := client.StartWorkflowOptions{
		ID: id, TaskQueue: e.queue, WorkflowExecutionErrorWhenAlreadyStarted: true,
		WorkflowIDReusePolicy: enums.WORKFLOW_ID_REUSE_POLICY_REJECT_DUPLICATE,
	}
	err = e.calls.take(ctx, func() error {
		_, err := e.client.ExecuteWorkflow(ctx, opt, kind, input)
		return err
	})
	if _, started := errors.AsType[*serviceerror.WorkflowExecutionAlreadyStarted](err); started {
		return true, nil
	}
	return false, err
}

func (e *Engine) lost(err error) *chat.Loss {
	loss := &chat.Loss{
		Cause: fmt.Sprintf("Temporal at %s failed: %v", e.address, err),
		Way:   "check the service, and its codec if it has one",
		Fatal: true,
	}
	if errors.Is(err, converter.ErrEncodingIsNotSupported) {
		loss.Way = sameCodec
	}
	return loss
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
