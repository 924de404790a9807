package scene

import (
	"context"
	"time"

	"github.com/masterwork/masterwork/internal/arm"
	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/limit"
	"github.com/masterwork/masterwork/internal/mcp"
	"github.com/masterwork/masterwork/internal/provider"
	"github.com/masterwork/masterwork/seal"
	"github.com/masterwork/masterwork/specs"
)

// settings is every setting of a scene. The first that matches is taken.
var settings = []settingDefinition{
	workdirScene,
	worldScene,
	questionScene,
}

// additions are the settings that wrap another. A scene gets each that matches, in this order.
var additions = []settingDefinition{
	mcpScene,
	conversationScene,
}

type settingDefinition struct {
	matches func(specs.Scene) bool
	// load comes before the checks and the cases. It may add axes, notes, hashes and columns to the scene.
	// An addition finds the setting that it wraps in the scene's Setting.
	load func(loader) (Setting, error)
}

// A Setting is where the cells of a scene are played.
type Setting interface {
	Enter(context.Context, cell.Job, Env) (Visit, error)
	Needs() Needs
	// Replays reports whether a stored cell can be played through the setting again.
	Replays() bool
	// Suits refuses an arm that cannot play here.
	Suits(*arm.Arm) error
	// Told is what the arm was first told in a play, without the arm's own wrapping.
	Told(cell.Play) string
	// Opening is alike for the cells that begin the same.
	Opening(ctx context.Context, c *Case, seed int) (seal.Digest, error)
	// Seeded reports whether the seed may change how a case begins.
	Seeded() bool

	// hasInput reports whether masterwork knows what the arms are told.
	hasInput() bool
	// shapedBy reports whether a column may change what an arm is given.
	shapedBy(column string) bool
	// inputHash gives a case its [Case.InputHash].
	inputHash(*Case) (seal.Digest, error)
	// reach is what the setting adds to [Scene.Reach].
	reach(*Case) ([]string, error)
	// split divides a play for a judge, into what the scene said first and what followed.
	split(cell.Play) (asked, followed []cell.Event)
	// join adds what the setting has to answer an arm's turns with. Only a cell of several turns needs it.
	join(context.Context, *turnsVisit) error
	// checker prepares the program of a command check to run here.
	checker(loader, specs.Axis) (checker, error)
	// revisit gives the checks what they need of the setting to score a done play.
	revisit(context.Context, cell.Play, Env) (revisit, error)
}

// Needs are what a setting asks of an arm, and of the machine that plays it.
type Needs struct {
	// InTurns is set when the arm plays over several turns.
	InTurns bool
	// Tools are those that it is offered. There may be none, where it can only talk.
	Tools []chat.Tool
	// Workdir is the folder of which each cell gets a copy, or "".
	Workdir string
	// Servers are the MCP servers that some of the tools are on.
	Servers []*mcp.Server
	// User is the model that plays the user, or nil.
	User *provider.Model
}

// A Visit is one cell's use of a setting.
type Visit interface {
	// Job is the job as the arm gets it.
	Job() cell.Job
	// Leave takes what the arm's player returned, and keeps what the arm changed.
	// A timeout must be a failed play by then, since after an error nothing is kept.
	Leave(play cell.Play, err error) (cell.Play, error)
	// Close frees what the visit holds, once the play is scored.
	Close()
}

// Env is what a run lends to a scene.
type Env struct {
	// Scratch returns a folder for workdirs. It must lie outside the workshop,
	// where an arm's git would find the user's repository.
	Scratch func() (string, error)
	// RunDir keeps what arms change in their workdirs. If it is "", that stays in the play's Work.
	RunDir string
	// Keys are struck from what a setup or a checker says, and from the files that are kept.
	Keys provider.Keys
	// Patience is the spec's timeout. A setup and a world's own axis get a minute if it is less.
	Patience time.Duration

	// The rest is needed only to play a cell.

	// Arm is the one that plays it.
	Arm *arm.Arm
	// Servers connects the cell to MCP servers.
	Servers *mcp.Pool
	// User is the scene's model for the user, once that is open.
	User chat.Model
}

func (env Env) withPatience(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeout(ctx, max(env.Patience, time.Minute))
}

// withTimeFor gives one check its time. A user's own gets a clock, which stops while it waits its turn.
func (env Env) withTimeFor(ctx context.Context, check checkTraits) (context.Context, context.CancelFunc) {
	if check.timed && env.Patience > 0 {
		return limit.WithTimeout(ctx, env.Patience)
	}
	return env.withPatience(ctx)
}

// A revisit is a setting as the checks of one play find it. A setting leaves out what it does not have.
type revisit struct {
	// dir is where a checker runs, and restore makes that ready for one.
	dir     string
	restore func() error
	// measure gives the score on one of the setting's own axes.
	measure func(ctx context.Context, axis string) (float64, error)
	// departure says where a replay left the stored events, or returns "".
	departure func() (string, error)
	close     func()
}

// A plainVisit holds nothing, and keeps nothing.
type plainVisit struct{ job cell.Job }

func (v *plainVisit) Job() cell.Job                                    { return v.job }
func (*plainVisit) Leave(play cell.Play, err error) (cell.Play, error) { return play, err }
func (*plainVisit) Close()                                             {}
