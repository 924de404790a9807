package play

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/masterwork/masterwork/internal/chat"
)

func TestARunDoesNotStartUntilASlowServiceIsHeard(t *testing.T) {
	misnamed := &chat.Loss{Cause: "no reply at that path", Misnamed: true}
	for name, c := range map[string]struct {
		second *chat.Loss
		want   error
	}{
		"it loses all its first cells": {misnamed, misnamed},
		"it answers one of them":       {nil, nil},
	} {
		synctest.Test(t, func(t *testing.T) {
			o := &opening{
				services: map[int]bool{1: true}, unheard: map[int]int{0: 1, 1: 2},
				allHeard: make(chan struct{}), suspected: map[int]*chat.Loss{},
			}
			go func() {
				for _, loss := range []*chat.Loss{misnamed, c.second} {
					time.Sleep(time.Minute) // on the test's own clock
					o.hear(1, loss)
				}
			}()
			require.Equal(t, c.want, o.await(t.Context(), 0, nil, func() bool { return false }), name)
		})
	}
}
