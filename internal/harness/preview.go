package harness

import (
	"context"
	"errors"

	"github.com/masterwork/masterwork/internal/chat"
)

// Preview gives the first request that the model would get for req, and does not ask it.
// The model is a [Lasting], or wraps one.
//
// The request passes the very parts that a reply would, and comes back as an error from the model's place.
// A part keeps nothing of a request that brought no reply, so later requests get what they would have got.
func Preview(ctx context.Context, model chat.Model, req chat.Request) (chat.Request, error) {
	_, err := model.Reply(context.WithValue(ctx, previewKey{}, true), req)
	if stopped, ok := errors.AsType[*previewed](err); ok {
		return stopped.req, nil
	}
	return chat.Request{}, err
}

type previewKey struct{}

func isPreview(ctx context.Context) bool { return ctx.Value(previewKey{}) != nil }

// A previewed request has passed every part.
type previewed struct{ req chat.Request }

func (*previewed) Error() string { return "the request was only previewed" }

// unlessPreview stands between the parts and the model, and lets no preview through.
type unlessPreview struct{ inner chat.Model }

func (u unlessPreview) Reply(ctx context.Context, req chat.Request) (chat.Reply, error) {
	if isPreview(ctx) {
		return chat.Reply{}, &previewed{req}
	}
	return u.inner.Reply(ctx, req)
}
