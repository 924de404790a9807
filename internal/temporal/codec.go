package temporal

import (
	"errors"
	"net/http"
	"strings"
	"time"

	"go.temporal.io/api/common/v1"
	"go.temporal.io/sdk/contrib/envconfig"
	"go.temporal.io/sdk/converter"
	"go.temporal.io/sdk/workflow"

	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/text"
)

// converterFor passes every payload through the profile's codec server, if it names one.
// It tries that server first, so that one which is broken loses no cell.
func converterFor(profile envconfig.ClientConfigProfile) (converter.DataConverter, error) {
	plain := converter.GetDefaultDataConverter()
	if profile.Codec == nil || profile.Codec.Endpoint == "" {
		return plain, nil
	}
	encoding := converter.NewCodecDataConverter(plain, newCodec(*profile.Codec, profile.Namespace))
	if err := tryBothWays(encoding); err != nil {
		return nil, fault.New("Temporal's codec cannot be used: %v", err).
			Hint("check that it serves both /encode and /decode, and check TEMPORAL_CODEC_AUTH; or, " +
				"to leave the history readable, set TEMPORAL_CODEC_ENDPOINT to nothing")
	}
	// A workflow would otherwise count as stuck after waiting a second for the codec.
	return workflow.DataConverterWithoutDeadlockDetection(encoding), nil
}

func tryBothWays(c converter.DataConverter) error {
	const sent = "masterwork"
	payload, err := c.ToPayload(sent)
	if err != nil {
		return err
	}
	var returned string
	if err := c.FromPayload(payload, &returned); err != nil {
		return err
	}
	if returned != sent {
		return errors.New("it does not decode what it has encoded")
	}
	return nil
}

// A codec is the SDK's remote one, with a time limit, and with errors that are safe to print.
type codec struct {
	remote converter.PayloadCodec
	auth   string
}

func newCodec(config envconfig.ClientConfigCodec, namespace string) codec {
	remote := converter.NewRemotePayloadCodec(converter.RemotePayloadCodecOptions{
		Endpoint: config.Endpoint,
		Client:   http.Client{Timeout: 10 * time.Second},
		ModifyRequest: func(req *http.Request) error {
			req.Header.Set("X-Namespace", namespace)
			if config.Auth != "" {
				req.Header.Set("Authorization", config.Auth)
			}
			return nil
		},
	})
	return codec{remote, config.Auth}
}

func (c codec) Encode(payloads []*common.Payload) ([]*common.Payload, error) {
	encoded, err := c.remote.Encode(payloads)
	return encoded, c.withoutAuth(err)
}

func (c codec) Decode(payloads []*common.Payload) ([]*common.Payload, error) {
	decoded, err := c.remote.Decode(payloads)
	return decoded, c.withoutAuth(err)
}

// withoutAuth strikes the credential from a refusal that quotes it, since errors reach logs and histories.
func (c codec) withoutAuth(err error) error {
	if err == nil {
		return nil
	}
	message := strings.TrimSpace(err.Error())
	if words := strings.Fields(c.auth); len(words) > 0 {
		token := words[len(words)-1] // after a scheme such as Bearer
		message = strings.ReplaceAll(message, token, "[key]")
	}
	return errors.New(text.Head(message, 400))
}
