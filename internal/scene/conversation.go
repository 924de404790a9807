package scene

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/arm"
	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/conversation"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/provider"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/seal"
	"github.com/masterwork/masterwork/specs"
)

// A conversation adds a user to any other setting, who answers the arm's replies.
var conversationScene = settingDefinition{
	matches: func(spec specs.Scene) bool { return spec.Conversation != nil },
	load:    loadConversation,
}

type conversationSetting struct {
	Setting
	scene *Scene
	spec  *specs.Conversation
	model *provider.Model // nil for a script
	brief template
	// columns are those that shape the user.
	columns []string
}

func loadConversation(l loader) (_ Setting, err error) {
	spec := l.Conversation
	c := &conversationSetting{Setting: l.Setting, scene: l.Scene, spec: spec}
	if spec.Script != "" {
		c.columns = []string{spec.Script}
		l.use(spec.Place+".script", spec.Script)
		l.Hashes.Setting["conversation"] = seal.Hash("script", spec.Script)
		return c, nil
	}
	c.model, err = provider.Load(*spec.Model)
	if err != nil {
		return nil, err
	}
	c.brief = parseTemplate(spec.Brief)
	c.columns = c.brief.columns
	l.use(spec.Place+".brief", c.columns...)
	l.Hashes.Setting["conversation"] = seal.Hash(conversation.Version, c.model.Hash, spec.Brief, fmt.Sprint(spec.Turns))
	return c, nil
}

func (c *conversationSetting) Needs() Needs {
	needs := c.Setting.Needs()
	needs.InTurns = true
	needs.User = c.model
	return needs
}

func (c *conversationSetting) Suits(a *arm.Arm) error {
	if err := suitsTurns(a, c.scene, c.spec.Place); err != nil {
		return err
	}
	if err := arm.Remembers(a, c.scene.Name); err != nil {
		return err
	}
	return c.Setting.Suits(a)
}

func (c *conversationSetting) join(ctx context.Context, v *turnsVisit) error {
	of := c.scene.Case(v.job.CaseID)
	v.job.InConversation = true
	if c.model == nil {
		turns, _ := c.scriptOf(of) // loading has read every script
		v.parts.User = conversation.NewScript(turns)
		return c.Setting.join(ctx, v)
	}
	v.user = conversation.NewSimulated(conversation.Role{
		Model:     v.env.User,
		ModelHash: c.model.Hash[:16],
		Brief:     c.brief.fill(of.Row),
		History:   of.History,
		Turns:     c.spec.Turns,
		Seed:      v.job.SamplingSeed,
		Patience:  v.env.Patience,
		Redrawn:   v.redraws.Note,
	})
	v.parts.User = v.user
	return c.Setting.join(ctx, v)
}

func (c *conversationSetting) scriptOf(of *Case) (turns []string, err error) {
	written, _ := of.Row.Text(c.spec.Script)
	isBlank := func(turn string) bool { return strings.TrimSpace(turn) == "" }
	err = json.Unmarshal([]byte(written), &turns)
	if err != nil || slices.ContainsFunc(turns, isBlank) || len(turns) == 0 && c.scene.Ask == "" {
		return nil, fault.At(of.Row.Place, "the column %q is not a list of the user's turns: %s",
			c.spec.Script, text.Excerpt(written)).
			Hint(`write it as ["Hello.", "My order is 41."], in double quotes and with some text in each`)
	}
	return turns, nil
}

// userOf is all of a case that shapes its user.
func (c *conversationSetting) userOf(of *Case) ([]string, error) {
	if c.model == nil {
		return c.scriptOf(of)
	}
	brief := c.brief.fill(of.Row)
	if strings.TrimSpace(brief) == "" {
		return nil, fault.At(of.Row.Place, "the user's brief is empty").
			Hint("fill in %s, or remove the row", strings.Join(c.columns, " and "))
	}
	return []string{brief}, nil
}

// inputHash tells apart two cases that open alike, and whose users want different things.
func (c *conversationSetting) inputHash(of *Case) (seal.Digest, error) {
	hash, err := c.Setting.inputHash(of)
	if err != nil {
		return hash, err
	}
	// A brief that is the same for all leaves the hash alone, so that cases stay seen when it is reworded.
	hasOwnInput := c.scene.Ask != "" || c.scene.World.Path != ""
	if len(c.columns) == 0 && hasOwnInput {
		return hash, nil
	}
	user, err := c.userOf(of)
	parts := []string{hash.String()}
	for _, said := range user {
		parts = append(parts, text.Squeeze(said))
	}
	return seal.Sum(parts...), err
}

func (c *conversationSetting) shapedBy(column string) bool {
	return c.Setting.shapedBy(column) || slices.Contains(c.columns, column)
}

func (c *conversationSetting) reach(of *Case) ([]string, error) {
	parts, err := c.Setting.reach(of)
	if err != nil {
		return nil, err
	}
	user, err := c.userOf(of)
	return append(parts, c.scene.Hashes.Setting["conversation"], seal.Hash(user...)), err
}

func (c *conversationSetting) Told(play cell.Play) string {
	asked, _ := c.split(play)
	if len(asked) <= play.History {
		return ""
	}
	return asked[play.History].Content
}

func (*conversationSetting) split(play cell.Play) (asked, followed []cell.Event) {
	opening := min(play.History+1, len(play.Events))
	return play.Events[:opening], play.Events[opening:]
}
