package scene

import (
	"context"
	"strconv"

	"github.com/masterwork/masterwork/specs"
)

// longerThanCheck passes a reply of more than a number of bytes. It is an example, which only a test builds in.
func longerThanCheck(_ loader, axis specs.Axis) (method, error) {
	length, err := strconv.Atoi(axis.Value)
	measure := func(_ context.Context, at scoring) (float64, error) {
		if len(at.Text) > length {
			return 1, nil
		}
		return 0, nil
	}
	return method{definition: axis.Value, measure: measure, checkTraits: checkTraits{binary: true, instant: true}}, err
}
