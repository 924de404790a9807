package proxy

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"

	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/dialect"
	"github.com/masterwork/masterwork/internal/provider"
	"github.com/masterwork/masterwork/seal"
)

// A sideRoute is one that an agent may need beside its turns. Its calls are not events.
type sideRoute struct {
	// ofDialect is set when it asks about a conversation. It then goes to the arm's model, and cannot be translated.
	ofDialect bool
	// free is set when a call costs nothing.
	free bool
}

var sideRoutes = map[string]sideRoute{
	"/embeddings":             {},
	"/rerank":                 {},
	"/moderations":            {free: true},
	"/messages/count_tokens":  {ofDialect: true, free: true},
	"/responses/input_tokens": {ofDialect: true, free: true},
	"/responses/compact":      {ofDialect: true},
}

func (c *call) passAside(passed *dialect.Passed, route sideRoute) {
	s := c.session
	if s.model.Simulated() || route.ofDialect && !s.forwarder.Speaks(passed.Dialect) {
		c.lacks(route)
		return
	}
	body := passed.Body()
	use := &model{name: passed.Model, embeds: !route.ofDialect}
	if route.ofDialect {
		use.name = s.nameFor(passed.Model)
		body.SetModel(use.name)
	}
	if route.free {
		use = nil
	}
	c.topic = seal.Sum(c.route, string(c.body))
	s.failures.asked(c.body)
	var given provider.Response
	_, err := c.ask(s.upstream, use, func(ctx context.Context) (reply chat.Reply, err error) {
		reply, given, err = s.forwarder.Forward(ctx, c.forwardOf(body))
		return reply, err
	})
	if route.free && given.Status == http.StatusNotFound {
		// Many servers lack these routes, and clients do without.
		c.decline("its server does not have " + c.route)
		return
	}
	if err != nil {
		c.fail(err, given)
		return
	}
	c.noteIfAbandoned()
	c.out.pass(given)
}

// lacks refuses a side route that the arm's model does not have. Clients estimate a count that they cannot get.
func (c *call) lacks(route sideRoute) {
	cause := "the agent asked for " + c.route + ", which the arm's model does not have in that dialect"
	if route.ofDialect && route.free {
		c.decline(cause)
		return
	}
	c.cannot(cause, "give through a real server that uses the same API as the agent")
}

// listModels gives the server's own list. For a server that has none, it lists the arm's model.
func (c *call) listModels() {
	s := c.session
	body, ok := s.forwarder.Listed(c.request.Context(), c.forwardOf(dialect.Body{}))
	if !ok {
		var listing any = map[string]any{"id": cmp.Or(s.model.Name, "default"), "object": "model", "type": "model"}
		if c.route == "/models" {
			listing = map[string]any{"object": "list", "data": []any{listing}, "has_more": false}
		}
		body, _ = json.Marshal(listing) // it is made of strings
	}
	c.out.begin(false)
	c.out.pass(provider.Response{Body: body})
}
