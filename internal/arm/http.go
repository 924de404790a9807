package arm

import (
	"context"
	"errors"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/provider"
	"github.com/masterwork/masterwork/seal"
	"github.com/masterwork/masterwork/specs"
)

// An http arm is a service, to which each cell is posted.
var httpArm = definition{
	matches: func(spec specs.Arm) bool { return spec.HTTP != nil },
	load:    loadHTTP,
	// A service's headers hold keys, as a model's do.
	models: func(spec specs.Arm) []*specs.Model { return []*specs.Model{provider.ServerOf(spec.HTTP)} },
	stored: []Traits{
		httpTraits(false, false), httpTraits(true, false), httpTraits(false, true), httpTraits(true, true),
	},
}

func httpTraits(usage, events bool) Traits {
	traits := Traits{Name: "http", Opaque: true, GivesUsage: usage, GivesEvents: events}
	if usage {
		traits.Name += "+usage"
	}
	if events {
		traits.Name += "+events"
	}
	return traits
}

type httpKind struct {
	spec    *specs.HTTP
	service *provider.Service
	body    bodyTemplate
}

func loadHTTP(spec specs.Arm, _ Given) (Kind, error) {
	place := spec.HTTP.Place + ".body"
	body, err := parseBody(spec.HTTP.Body)
	if err != nil {
		return nil, fault.At(place, "is not JSON: %v", err).Hint(`write it as {message: "{{input}}"}`)
	}
	if hasText := spec.System.Path != "" || spec.Piece != nil; hasText && !body.holds(systemMark) {
		return nil, fault.At(place, "does not contain %s, so the arm's text would never be used", systemMark).
			Hint("put it in the field that the service reads as its instructions, or remove the arm's system or piece")
	}
	return &httpKind{spec: spec.HTTP, service: provider.NewService(spec.HTTP), body: body}, nil
}

func (k *httpKind) Identity() []string {
	identity := []string{"http", seal.Canonical([]byte(k.spec.Body)), k.spec.Reply, k.spec.Usage, k.spec.Events}
	return append(identity, k.service.Identity()...)
}

func (k *httpKind) Traits() Traits { return httpTraits(k.spec.Usage != "", k.spec.Events != "") }

func (k *httpKind) Needs() Needs { return Needs{Service: k.service} }

func (k *httpKind) Open(_ context.Context, env Env) (cell.Player, error) {
	reader := &responseReader{spec: k.spec, keys: env.Pool.Keys}
	// A run that has started has shown its paths to be right, or can no longer mend them for free.
	reader.foundUsage.Store(env.Started)
	reader.foundEvents.Store(env.Started)
	player := httpPlayer{body: k.body, client: k.service.Open(env.Pool), reader: reader, system: env.system}
	return newProgramPlayer(player, k, env), nil
}

// Carries refuses a case whose earlier turns or images would not reach the arm.
func (a *Arm) Carries(hasHistory, hasImages bool) error {
	k, isHTTP := a.Kind.(*httpKind)
	if !isHTTP {
		return nil
	}
	const lost = "does not contain %s, so the service would never see a case's %s"
	place := k.spec.Place + ".body"
	switch {
	case hasHistory && !k.body.holds(historyMark):
		return fault.At(place, lost, historyMark, "earlier turns").
			Hint(`put it where the service reads them, as in messages: ["{{history}}", ` +
				`{role: "user", content: "{{input}}"}]; or take history out of the scene`)
	case hasImages && !k.body.holds(imagesMark):
		return fault.At(place, lost, imagesMark, "images").
			Hint(`put it where the service reads a list of data URLs, as in images: "{{images}}"; ` +
				"or take images out of the scene")
	}
	return nil
}

// WayToReport says how to have an arm report its "usage" or its "events".
func (a *Arm) WayToReport(part string) string {
	if _, isHTTP := a.Kind.(*httpKind); isHTTP {
		return "give its http the path of " + part + " in the service's response"
	}
	return `set output: "json" on the arm, and have it print its ` + part
}

type httpPlayer struct {
	body   bodyTemplate
	client *provider.ServiceClient
	reader *responseReader
	system string
}

func (p httpPlayer) run(ctx context.Context, job cell.Job, t turn) (cell.Play, error) {
	play := cell.Play{Key: job.Key, Status: cell.Done, Events: opening(job, job.Input), Opaque: true}
	play.History = len(play.Events) - 1
	mcpURL, err := t.tools.onLoopback()
	if err != nil {
		return play, cannotListen("the server of its tools", err)
	}
	redraws := &chat.RedrawLog{Keep: job.KeepRedraw}
	var read *response
	question := provider.Question{
		Body: func() []byte { return p.body.fill(job, p.system, t.session, mcpURL) },
		Read: func(body []byte) (loss *chat.Loss) {
			read, loss = p.reader.read(body)
			return loss
		},
		Redrawn: redraws.Note,
	}
	if t.session != "" {
		question.Acted = t.tools.wasCalled
	}
	reply, err := p.client.Ask(ctx, question)
	play.Redraws, play.Retries, play.Seconds = redraws.Unkept, reply.Retries, reply.Seconds
	switch {
	case errors.Is(err, provider.ErrFlood):
		play.Status, play.Reason = cell.Failed, err.Error()
	case err != nil:
		return play, err
	case read != nil:
		read.enter(&play, p.reader.keys)
		doubtZero(&play)
	default:
		enterOwnError(&play, reply)
	}
	return play, nil
}

// enterOwnError ends a play on an error that the service passed on from its model, as a model arm's would end.
func enterOwnError(play *cell.Play, reply chat.Reply) {
	switch reply.Finish {
	case chat.Overflowed:
		play.Overflowed, play.Reason = true, "the request did not fit the context of the service's model"
		return
	case chat.CutOff:
		play.Status, play.Reason = cell.Failed, "the service's model was cut off by its token limit before any text"
		return
	case chat.Refused:
		play.Reason = "the service refused"
	default:
	}
	play.Text, play.Leaked = reply.Text, reply.Leaked
	play.Events = append(play.Events, cell.Turn(reply)...)
}
