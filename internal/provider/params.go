package provider

import (
	"encoding/json"
	"maps"
	"slices"

	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/dialect"
	"github.com/masterwork/masterwork/seal"
)

// ParamsJSON is the params in their one spelling.
func (m *Model) ParamsJSON() string {
	data, _ := json.Marshal(m.Params) // each is JSON already
	return seal.Canonical(data)
}

// paramsOver gives the model's params, and those of a caller's that they leave room for.
func (m *Model) paramsOver(callers dialect.Fields) dialect.Fields {
	if len(callers) == 0 {
		return m.Params
	}
	params := maps.Clone(callers)
	for name, value := range m.Params {
		if params[name] != nil && slices.Contains(dialect.FormatHolders, name) {
			value = dialect.Overlay(params[name], value)
		}
		params[name] = value
	}
	return params
}

// Accept picks those of a client's fields that say what form the reply should take, and spells them in the
// model's dialect. It leaves out any that the model's params set.
func (m *Model) Accept(fields dialect.Fields, from dialect.Dialect) dialect.Fields {
	accepted := dialect.Translate(fields, from, m.Dialect(), m.Params)
	maps.DeleteFunc(accepted, func(name string, _ json.RawMessage) bool { return m.sets(name) })
	return accepted
}

// sets reports whether the params decide what a field of this name would ask for.
func (m *Model) sets(name string) bool {
	limits := m.Dialect().Facts().LimitParams
	switch {
	case slices.Contains(limits, name):
		return slices.ContainsFunc(limits, func(limit string) bool { return m.Params[limit] != nil })
	case slices.Contains(dialect.FormatHolders, name):
		var holder struct{ Format json.RawMessage }
		_ = json.Unmarshal(m.Params[name], &holder) // the server judges its shape
		return holder.Format != nil
	}
	return m.Params[name] != nil
}

// WithFormat gives the model with its replies bound to a response_format of chat completions.
// It is not ok if the params set a format. Nor is it for Messages, whose schemas cannot limit a text's length.
func (m *Model) WithFormat(format json.RawMessage) (bound *Model, ok bool) {
	accepted := m.Accept(dialect.Fields{"response_format": format}, dialect.Completions)
	if len(accepted) == 0 || m.Dialect() == dialect.Messages {
		return nil, false
	}
	copied := *m
	copied.Params = m.paramsOver(accepted)
	return &copied, true
}

// LimitParam is the param that limits a reply's tokens: the one that the params have, or else the usual one.
func (m *Model) LimitParam() string {
	limits := m.Dialect().Facts().LimitParams
	for _, name := range limits {
		if dialect.Present(m.Params[name]) {
			return name
		}
	}
	return limits[0]
}

// MostTokens is the limit that the params put on a reply, if they put one.
func (m *Model) MostTokens() (most float64, bounded bool) {
	return positive(m.Params[m.LimitParam()])
}

func positive(raw json.RawMessage) (number float64, ok bool) {
	if json.Unmarshal(raw, &number) != nil || number <= 0 {
		return 0, false
	}
	return number, true
}

// usedAllTokens finds a cut-off that a server of Responses has called completed, as llama.cpp does.
func (m *Model) usedAllTokens(r chat.Reply, params dialect.Fields) bool {
	if m.Dialect() != dialect.Responses || r.Finish != chat.Stopped || r.Usage.Tokens == nil {
		return false
	}
	most, bounded := positive(params[m.LimitParam()])
	return bounded && *r.Usage.Tokens-r.Input == most
}
