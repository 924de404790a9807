package play

import (
	"context"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/judge"
	"github.com/masterwork/masterwork/internal/provider"
	"github.com/masterwork/masterwork/results"
)

// judgeModel is nil unless a model judges.
func (h *Host) judgeModel() *provider.Model {
	if h.plan.Judge == nil {
		return nil
	}
	return h.plan.Judge.Model
}

// OpenJudge makes the plan's judge, which must be a model, ready to label.
func (h *Host) OpenJudge(ctx context.Context) (*judge.Judge, error) {
	if err := h.judgeModel().Ready(); err != nil {
		return nil, err
	}
	return judge.Open(ctx, h.pool, h.judgeModel(), h.plan.Rubrics(), h.plan.Spec.Timeout)
}

// Blind hides these arms, whose servers answered under these names, from whoever labels.
func Blind(arms []results.Arm, served []string) judge.Blind {
	var pieces, systems []string
	models := slices.Clone(served)
	for _, a := range arms {
		pieces = append(pieces, a.Piece)
		models = append(models, a.Model)
		// A name that is a plain word stays, since the reply may need that word.
		if strings.ContainsAny(a.Name, "0123456789_-") {
			models = append(models, a.Name)
		}
		if len(a.Preamble) > 0 && a.Preamble[0].Role == chat.System {
			systems = append(systems, a.Preamble[0].Content)
		}
	}
	return judge.NewBlind(pieces, models, systems)
}
