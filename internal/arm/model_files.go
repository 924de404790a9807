package arm

import (
	"context"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/harness"
	"github.com/masterwork/masterwork/internal/proc"
	"github.com/masterwork/masterwork/internal/provider"
)

// watchFiles wraps the arm's player, if any of its servers has files.
// A launch without them is not watched, since its words may name a file that it writes, such as a log.
func watchFiles(player cell.Player, model *provider.Model, parts *harness.Harness) (cell.Player, error) {
	var servers []*proc.Program
	if len(model.Files) > 0 {
		servers = append(servers, model.Server())
	}
	for _, named := range parts.Embeddings() {
		if len(named.Files) == 0 {
			continue
		}
		embeddings, err := provider.Load(*named)
		if err != nil {
			return nil, err
		}
		servers = append(servers, embeddings.Server())
	}
	if servers == nil {
		return player, nil
	}
	return watchingPlayer{player, servers}, nil
}

// A watchingPlayer stops the run when a server's files are edited, since a server may read them at any time.
type watchingPlayer struct {
	player  cell.Player
	servers []*proc.Program
}

func (p watchingPlayer) Play(ctx context.Context, job cell.Job) (cell.Play, error) {
	play, err := p.player.Play(ctx, job)
	for _, server := range p.servers {
		if edited := server.Unchanged(); edited != nil {
			return play, edited
		}
	}
	return play, err
}
