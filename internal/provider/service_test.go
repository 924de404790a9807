package provider

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

func TestAServicesLateRefusalIsNotFree(t *testing.T) {
	c := &ServiceClient{remote: remote{Model: &Model{}}}
	for took, free := range map[time.Duration]bool{100 * time.Millisecond: true, 1500 * time.Millisecond: false} {
		_, failed := c.readError(readError(response{status: http.StatusTooManyRequests, took: took}, false))
		require.Equal(t, free, failed.Free, took)
	}
}
