package temporal

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/klauspost/compress/zstd"
	"go.temporal.io/api/enums/v1"
	"go.temporal.io/sdk/activity"
)

// parcelSize stays under the 512 KiB at which the service warns of a payload, even as base64.
const parcelSize = 360 << 10

// A receipt is an activity's result. A delivery too large for it goes in parcels, each the
// input of a workflow of its own, so that neither a payload nor a history nears its limit.
type receipt struct {
	Parcels []string `json:"parcels,omitempty"`
	Rest    []byte   `json:"rest"`
	Deaths  int      `json:"deaths,omitempty"`
}

// Neither can fail without options that are wrong. A frame has a checksum.
var (
	packer = sync.OnceValue(func() *zstd.Encoder {
		e, _ := zstd.NewWriter(nil)
		return e
	})
	unpacker = sync.OnceValue(func() *zstd.Decoder {
		d, _ := zstd.NewReader(nil, zstd.WithDecoderMaxMemory(1<<30))
		return d
	})
)

func (e *Engine) pack(ctx context.Context, delivery []byte) (receipt, error) {
	info := activity.GetInfo(ctx)
	pieces := slices.Collect(slices.Chunk(packer().EncodeAll(delivery, nil), parcelSize))
	r := receipt{Rest: pieces[len(pieces)-1], Deaths: int(info.Attempt) - 1}
	for i, piece := range pieces[:len(pieces)-1] {
		r.Parcels = append(r.Parcels, fmt.Sprintf("%s-%d-%d", info.WorkflowExecution.ID, info.Attempt, i))
		if _, err := e.start(ctx, r.Parcels[i], parcelWorkflow, piece); err != nil {
			return r, err
		}
	}
	return r, nil
}

func (e *Engine) unpack(ctx context.Context, r receipt) ([]byte, error) {
	var packed []byte
	for _, id := range r.Parcels {
		events := e.client.GetWorkflowHistory(ctx, id, "", false, enums.HISTORY_EVENT_FILTER_TYPE_ALL_EVENT)
		if !events.HasNext() {
			return nil, fmt.Errorf("the parcel %s has no history", id)
		}
		first, err := events.Next()
		if err != nil {
			return nil, err
		}
		input := first.GetWorkflowExecutionStartedEventAttributes().GetInput()
		var piece []byte
		if err := e.converter.FromPayloads(input, &piece); err != nil {
			return nil, err
		}
		packed = append(packed, piece...)
	}
	return unpacker().DecodeAll(append(packed, r.Rest...), nil)
}
