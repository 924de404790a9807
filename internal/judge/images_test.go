package judge

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/scene"
	"github.com/masterwork/masterwork/specs"
)

type listener struct{ heard chat.Message }

func (l *listener) Reply(_ context.Context, req chat.Request) (chat.Reply, error) {
	l.heard = req.Messages[0]
	return chat.Reply{Text: `{"reason": "fine", "label": "yes"}`}, nil
}

func TestImagesStandInsideTheirFence(t *testing.T) {
	model := &listener{}
	j := &Judge{plain: model, timeout: time.Minute}
	_, err := j.Ask(t.Context(), Item{
		Rubric: &scene.Rubric{Rubric: specs.Rubric{Labels: []specs.Label{{Name: "yes", Score: 1}, {Name: "no"}}}},
		Fields: []scene.Field{{Name: "text", Text: "Two cats."}, {Name: "images", Text: "images/a.gif\nimages/b.gif"}},
		Images: []chat.Image{{URL: "first"}, {URL: "second"}},
	}, 0)
	require.NoError(t, err)
	asked, at := model.heard.Content, model.heard.Images[0].At
	require.Equal(t, []chat.Image{{URL: "first", At: at}, {URL: "second", At: at}}, model.heard.Images)
	require.Regexp(t, `(?s)Two cats.*<images \w+>\n$`, asked[:at])
	require.Regexp(t, `^\(2 images\)\n</images \w+>`, asked[at:])
}
