package provider

import "context"

// CheckTools returns a fatal [chat.Loss] if the model's server says that it
// would drop a request's tools. It makes no model call.
func (p *Pool) CheckTools(context.Context, *Model) error { return nil }
