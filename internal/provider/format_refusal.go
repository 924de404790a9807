package provider

import (
	"errors"
	"regexp"

	"github.com/masterwork/masterwork/internal/chat"
)

var aboutFormat = regexp.MustCompile(`(?i)response_format|schema|grammar|structured output`)

// RefusesFormat reports whether a call was lost because its server does not take what [Model.WithFormat] added.
func RefusesFormat(err error) bool {
	loss, lost := errors.AsType[*chat.Loss](err)
	return lost && aboutFormat.MatchString(loss.Cause)
}
