package budget

import (
	"fmt"
	"math"
	"strings"

	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/specs"
)

// rounding lets a sum of prices reach a limit exactly.
const rounding = 1 + 1e-9

// An Amount is tokens and dollars.
type Amount struct{ Tokens, USD float64 }

// AmountOf takes what is unknown as nothing.
func AmountOf(u chat.Usage) (a Amount) {
	if u.Tokens != nil {
		a.Tokens = *u.Tokens
	}
	if u.Cost != nil {
		a.USD = *u.Cost
	}
	return a
}

func (a Amount) plus(b Amount) Amount { return Amount{a.Tokens + b.Tokens, a.USD + b.USD} }

func (a Amount) minus(b Amount) Amount { return Amount{a.Tokens - b.Tokens, a.USD - b.USD} }

func (a Amount) times(x float64) Amount { return Amount{a.Tokens * x, a.USD * x} }

func (a Amount) over(x float64) Amount { return Amount{a.Tokens / x, a.USD / x} }

func (a Amount) atLeast(b Amount) Amount { return Amount{max(a.Tokens, b.Tokens), max(a.USD, b.USD)} }

// A Limit is a spec's budget. A part of it that is 0 limits nothing.
type Limit specs.Budget

// Set reports whether anything is limited.
func (l Limit) Set() bool { return l.Tokens > 0 || l.USD > 0 }

// Less returns the limit that remains once so much is spent. ok is false if nothing remains.
func (l Limit) Less(spent Amount) (left Limit, ok bool) {
	left = l
	if l.Tokens > 0 {
		left.Tokens -= spent.Tokens
	}
	if l.USD > 0 {
		left.USD -= spent.USD
	}
	return left, !l.reachedBy(spent)
}

func (l Limit) reachedBy(a Amount) bool {
	return l.Tokens > 0 && a.Tokens >= l.Tokens || l.USD > 0 && a.USD >= l.USD
}

func (l Limit) crossedBy(a Amount) bool {
	return l.Tokens > 0 && a.Tokens > l.Tokens*rounding || l.USD > 0 && a.USD > l.USD*rounding
}

// counts reports whether a usage gives every figure that is limited.
func (l Limit) counts(u chat.Usage) bool {
	return (u.Tokens != nil || l.Tokens == 0) && (u.Cost != nil || l.USD == 0)
}

// spell gives the parts of an amount that are limited.
func (l Limit) spell(a Amount) string {
	var parts []string
	if l.USD > 0 {
		parts = append(parts, "$"+text.Number(a.USD))
	}
	if l.Tokens > 0 {
		parts = append(parts, fmt.Sprintf("%.0f tokens", math.Ceil(a.Tokens)))
	}
	return strings.Join(parts, " and ")
}

func (l Limit) String() string { return l.spell(Amount{l.Tokens, l.USD}) }
