package scene

import (
	"math/big"
	"strings"

	"github.com/masterwork/masterwork/internal/answer"
	"github.com/masterwork/masterwork/internal/table"
	"github.com/masterwork/masterwork/specs"
)

func numberCheck(_ loader, axis specs.Axis) (method, error) {
	want := parseTemplate(axis.Value)
	near := parseTolerance(axis.Tolerance)
	m := textMethod(axis, textTest{
		expected: func(row table.Row) string { return shortly(want.fill(row)) },
		sample:   want.fill,
		last:     true,
		passes: func(got string, row table.Row) bool {
			value := answer.Number(got)
			return value != nil && near.allows(value, answer.Expected(want.fill(row)))
		},
		read: func(got string, _ table.Row) string { return answer.Spell(answer.Number(got)) },
		unread: func(got string, _ table.Row) string {
			switch {
			case answer.Number(got) != nil:
				return ""
			case strings.ContainsAny(got, "0123456789"):
				return "found no number that stands alone at the end"
			}
			return "found no number"
		},
	})
	m.vet = func(row table.Row) error { return vetNumber(axis, row, want.fill(row)) }
	return m, nil
}

// shortly shows a worked answer by its number, which an excerpt would cut off.
func shortly(want string) string {
	if len(strings.Fields(want)) > 2 {
		return answer.Spell(answer.Expected(want))
	}
	return want
}

func vetNumber(axis specs.Axis, row table.Row, want string) error {
	switch {
	case answer.Expected(want) != nil:
		return nil
	case answer.IsForeign(want):
		return refuseCase(axis, row, want, "which can be read in two ways").
			Hint("write numbers as 1234.5 or 1,234.5; check a list of numbers with equals")
	case !strings.ContainsAny(want, "0123456789"):
		return refuseCase(axis, row, want, "which contains no number").
			Hint("fill in the expected value, or check the text with equals")
	}
	return refuseCase(axis, row, want, "which is not one number").
		Hint("check its text with equals or one_of, and extract; or its value with a command check. " +
			"A worked answer can mark its number with a last line such as #### 72")
}

// A tolerance is how far a number may lie from the expected one.
type tolerance struct {
	amount  *big.Rat // nil for none
	percent bool     // of the expected value
}

func parseTolerance(written string) tolerance {
	digits, percent := strings.CutSuffix(written, "%")
	amount, _ := new(big.Rat).SetString(strings.TrimSpace(digits)) // the schema allows only a number
	return tolerance{amount, percent}
}

// allows compares exactly, so that 18 is 18.0 and no long integer is rounded.
func (t tolerance) allows(got, want *big.Rat) bool {
	if t.amount == nil {
		return got.Cmp(want) == 0
	}
	most := new(big.Rat).Set(t.amount)
	if t.percent {
		most.Mul(most, want).Abs(most).Quo(most, big.NewRat(100, 1))
	}
	distance := new(big.Rat).Sub(got, want)
	return distance.Abs(distance).Cmp(most) <= 0
}
