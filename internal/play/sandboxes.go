package play

import (
	"context"

	"github.com/masterwork/masterwork/internal/admit"
	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/hold"
	"github.com/masterwork/masterwork/internal/scene"
	"github.com/masterwork/masterwork/verdict"
)

// TrySandboxes holds a run whose sandboxes change a check, which it tries on each scene's first case.
// Workers try their own, before their first cell.
func TrySandboxes(ctx context.Context, h *Host, t *admit.Terms) error {
	if h.workers != nil {
		return nil
	}
	tried := map[*scene.Scene]bool{}
	for _, task := range t.Grid {
		if tried[task.Scene] {
			continue
		}
		tried[task.Scene] = true
		key := cell.Key{Scene: task.Scene.Name, CaseID: task.Case.ID, Seed: task.Seed}
		change, err := scene.TrySandboxes(ctx, task.Scene, key, h.SceneEnv())
		if err != nil {
			return err
		}
		if change != "" {
			return hold.Because(verdict.HeldAtMeasurement,
				"a check gives a different result inside the sandbox, even on an untouched workdir\n%s", change).
				Next(scene.OpenToCheck + "; docs/sandbox.md has examples\n" + admit.WaysNow(t).AfterTestChange())
		}
	}
	return nil
}
