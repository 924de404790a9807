package play

import (
	"context"
	"sync"

	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/conversation"
	"github.com/masterwork/masterwork/internal/plan"
	"github.com/masterwork/masterwork/internal/provider"
)

// users are the models that play the scenes' users. They are safe for concurrent use.
type users struct {
	// byScene has a [chat.Model] under each scene's name.
	byScene sync.Map
}

// usersReady says what this machine lacks to use those models.
func usersReady(p *plan.Plan) error {
	for _, s := range p.Scenes {
		if m := s.Needs().User; m != nil {
			if err := m.Ready(); err != nil {
				return err
			}
		}
	}
	return nil
}

// open may launch a server. It passes over a model that is open already.
func (u *users) open(ctx context.Context, pool *provider.Pool, p *plan.Plan) error {
	for _, s := range p.Scenes {
		m := s.Needs().User
		if m == nil || u.of(s.Name) != nil {
			continue
		}
		model, err := pool.Open(ctx, m)
		if err != nil {
			return conversation.Named(err)
		}
		u.byScene.Store(s.Name, model)
	}
	return nil
}

// of is nil for a scene that has no such model.
func (u *users) of(scene string) chat.Model {
	stored, _ := u.byScene.Load(scene)
	model, _ := stored.(chat.Model)
	return model
}
