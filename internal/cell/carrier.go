package cell

import "context"

// A Carrier takes orders to workers on other machines, and brings back what they deliver.
type Carrier interface {
	// Carry gives an id's first delivery however often it is asked. An error is a
	// [chat.Loss] or the context's own.
	Carry(ctx context.Context, id string, order []byte) (Carried, error)
	// Place says where the orders go.
	Place() string
}

// Carried is one delivery.
type Carried struct {
	Delivery []byte
	Deaths   int  // of workers, on the way
	Earlier  bool // the id had been ordered before
}
