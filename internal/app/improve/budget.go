package improve

import (
	"fmt"
	"strings"

	"github.com/masterwork/masterwork/internal/ceremony"
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/specs"
	"github.com/masterwork/masterwork/verdict"
)

// A purse is the spec's budget, which covers the proposer, the rounds and the finalists' run together.
type purse struct {
	limit specs.Budget
	spent chat.Usage
}

func known(x *float64) float64 {
	if x == nil {
		return 0
	}
	return *x
}

// left is the budget that remains after so much more, or a hold if that is nothing.
func (s *search) left(more chat.Usage) (specs.Budget, error) {
	left, spent := s.purse.limit, s.purse.spent.Plus(more)
	for limit, taken := range map[*float64]*float64{&left.Tokens: spent.Tokens, &left.USD: spent.Cost} {
		if *limit > 0 && *limit <= known(taken) {
			return left, s.outOfBudget()
		} else if *limit > 0 {
			*limit -= known(taken)
		}
	}
	return left, nil
}

func (s *search) outOfBudget() *verdict.Hold {
	var parts []string
	if limit := s.purse.limit.Tokens; limit > 0 {
		parts = append(parts, fmt.Sprintf("%.0f of %.0f tokens", known(s.purse.spent.Tokens), limit))
	}
	if limit := s.purse.limit.USD; limit > 0 {
		parts = append(parts, "$"+text.Number(known(s.purse.spent.Cost))+" of $"+text.Number(limit))
	}
	return held(verdict.HeldAtBudget, "raise the budget in the spec, and the same command resumes",
		"the search's finished steps took %s, and the next could cross that", strings.Join(parts, " and "))
}

// afford holds a proposal that could cross the budget, or whose cost could not be counted.
func (s *search) afford(prompt string) error {
	if s.purse.limit.USD > 0 && s.proposer.Price == nil {
		return held(verdict.HeldAtBudget, "give it a price: {input, output}, in dollars for a million tokens, or zeros if it is free",
			"%s: what the proposer spends cannot be counted", s.proposer.Place)
	}
	_, err := s.left(s.estimate(prompt))
	return err
}

// estimate is generous: three bytes a token, and an answer as long as the question unless the params bound it.
func (s *search) estimate(prompt string) (u chat.Usage) {
	input := float64(len(prompt)) / 3
	output, bounded := s.proposer.MostTokens()
	if !bounded {
		output = input
	}
	if u.Tokens = new(input + output); s.proposer.Price != nil {
		u.Cost = new((input*s.proposer.Price.Input + output*s.proposer.Price.Output) / 1e6)
	}
	return u
}

// ceremonyOf is what making an arm's piece took, as far as its transcript says.
func ceremonyOf(a specs.Arm) chat.Usage {
	var t ceremony.Transcript
	_ = disk.ReadJSON(ceremony.TranscriptOf(a.Piece.File.Path), 1, &t) // it may have none
	return t.Usage
}
