package comment

import (
	"github.com/masterwork/masterwork/internal/app/report"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/store"
	"github.com/masterwork/masterwork/internal/text"
)

// Open reads a run for a spec's comment. If a later try at it was held, it gives that hold, and not the old verdict.
func Open(spec, path string) (*report.Run, error) {
	s, err := store.Summarize(path)
	if err != nil {
		return nil, err
	}
	if s.LaterHold != nil {
		return Open(spec, s.LastTry())
	}
	if !s.IsOfSpec(spec) {
		return nil, fault.At(text.Path(s.Dir), "is not a run of %s", text.Path(spec)).
			Hint("give the folder that %s names on its last line", text.Command("run", text.Path(spec)))
	}
	return report.Of(s), nil
}
