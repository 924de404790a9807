// Package temporal carries cells to workers through a Temporal service. Each cell is
// a workflow of one activity, so no history grows with the grid.
package temporal

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/spf13/pflag"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/contrib/envconfig"
	"go.temporal.io/sdk/converter"

	"github.com/masterwork/masterwork/internal/fault"
)

// An Engine is the way to one service and task queue. Its zero value is ready for its flags.
type Engine struct {
	address, namespace, queue, profile string
	tls                                bool

	client    client.Client
	converter converter.DataConverter
	say       func(string)

	driving     sync.Once
	stopDriving func()
	waiting     atomic.Int64 // cells
	unanswered  atomic.Bool  // the last withdrawal timed out

	polls, calls turns // long requests, and short ones
}

// Flags adds those of Temporal's own command line. Keys come only from its variables and its file.
func (e *Engine) Flags(flags *pflag.FlagSet) {
	flags.StringVar(&e.address, "address", "", "the service's `HOST:PORT`; else TEMPORAL_ADDRESS, or localhost:7233")
	flags.StringVarP(&e.namespace, "namespace", "n", "", "the `NAMESPACE`; else TEMPORAL_NAMESPACE, or default")
	flags.StringVarP(&e.queue, "task-queue", "t", "", "the task `QUEUE`; else TEMPORAL_TASK_QUEUE, or masterwork")
	flags.StringVar(&e.profile, "profile", "", "the `PROFILE` in temporal.toml; else TEMPORAL_PROFILE, or default")
	flags.BoolVar(&e.tls, "tls", false, "use TLS, as TEMPORAL_TLS, TEMPORAL_API_KEY or any TEMPORAL_TLS_ variable does")
}

const guide = "docs/temporal.md lists the settings"

// Connect must come before Carry or Work.
func (e *Engine) Connect(ctx context.Context, say func(string)) (disconnect func(), err error) {
	chosen := envconfig.LoadClientConfigProfileOptions{ConfigFileProfile: e.profile}
	profile, err := envconfig.LoadClientConfigProfile(chosen)
	if err != nil {
		return nil, fault.New("Temporal's settings cannot be read: %v", err).Hint(guide)
	}
	profile.Address = cmp.Or(e.address, profile.Address, client.DefaultHostPort)
	profile.Namespace = cmp.Or(e.namespace, profile.Namespace, client.DefaultNamespace)
	if e.tls {
		profile.TLS = cmp.Or(profile.TLS, &envconfig.ClientConfigTLS{})
		profile.TLS.Disabled = false
	}
	e.address = profile.Address
	e.namespace = profile.Namespace
	e.say = say
	e.polls = make(turns, mostPolls)
	e.calls = make(turns, mostCalls)
	e.queue = cmp.Or(e.queue, os.Getenv("TEMPORAL_TASK_QUEUE"), "masterwork")
	forgetSecrets()

	opt, err := profile.ToClientOptions(envconfig.ToClientOptionsRequest{})
	if err != nil {
		return nil, fault.New("Temporal's settings cannot be used: %v", err).Hint(guide)
	}
	e.converter, err = converterFor(profile)
	if err != nil {
		return nil, err
	}
	opt.DataConverter = e.converter
	opt.Logger = logger{say}
	brief, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	e.client, err = client.DialContext(brief, opt)
	if err != nil {
		return nil, fault.At(e.address, "Temporal cannot be reached: %v", err).
			Hint("check --address, TLS and TEMPORAL_API_KEY; or start a service: temporal server start-dev")
	}
	if _, err := e.workers(brief); err != nil {
		e.client.Close()
		return nil, fault.At(e.address, "the task queue %s of the namespace %s cannot be used: %v",
			e.queue, e.namespace, err).Hint("check --namespace; " + guide)
	}
	e.stopDriving = func() {}
	return func() {
		e.stopDriving()
		e.client.Close()
	}, nil
}

// Place is [cell.Carrier]'s.
func (e *Engine) Place() string {
	return fmt.Sprintf("the task queue %s, in the namespace %s at %s", e.queue, e.namespace, e.address)
}

// forgetSecrets keeps them from the arms' commands, which could print them into a history.
func forgetSecrets() {
	for _, entry := range os.Environ() {
		name, _, _ := strings.Cut(entry, "=")
		secret := name == "TEMPORAL_API_KEY" || name == "TEMPORAL_TLS_CLIENT_KEY_DATA" || name == "TEMPORAL_CODEC_AUTH"
		if secret || strings.HasPrefix(name, "TEMPORAL_GRPC_META_") {
			_ = os.Unsetenv(name) // a name that is set can be unset
		}
	}
}

// A logger passes on only what has gone wrong.
type logger struct{ say func(string) }

func (logger) Debug(string, ...any) {}
func (logger) Info(string, ...any)  {}

func (l logger) Warn(message string, fields ...any) {
	if strings.Contains(message, "poll") {
		l.Error(message, fields...)
	}
}

func (l logger) Error(message string, fields ...any) {
	for i := 0; i+1 < len(fields); i += 2 {
		if fields[i] == "Error" {
			message += fmt.Sprint(": ", fields[i+1])
		}
	}
	l.say("Temporal: " + message)
}
