package limit

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"
)

func TestPausedTimeIsNotUsed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		began := time.Now()
		clock, cancel := WithTimeout(t.Context(), time.Minute)
		defer cancel()
		child, stop := context.WithCancel(clock)
		defer stop()

		time.Sleep(20 * time.Second)
		first, second := Pause(child), Pause(clock)
		first()
		time.Sleep(time.Hour)
		second()
		left, whole := Left(child)
		require.Equal(t, []time.Duration{40 * time.Second, time.Minute}, []time.Duration{left, whole})

		<-child.Done()
		require.Equal(t, time.Hour+time.Minute, time.Since(began))
		require.Equal(t, time.Minute, clock.Used())
		for _, err := range []error{clock.Err(), child.Err(), context.Cause(clock), context.Cause(child)} {
			require.Equal(t, context.DeadlineExceeded, err)
		}
	})
}

func TestAPausedClockCanBeCancelled(t *testing.T) {
	parent, interrupt := context.WithCancelCause(t.Context())
	clock, cancel := WithTimeout(parent, time.Hour)
	defer cancel()
	defer Pause(clock)()
	why := Runaway("a while")
	interrupt(why)
	<-clock.Done()
	require.Equal(t, context.Canceled, clock.Err())
	require.Equal(t, why, context.Cause(clock))
}
