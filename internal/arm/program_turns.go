package arm

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/google/uuid"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/chat"
)

// A program is a command or a service. In a visit it is run once for each of its turns of text.
type program interface {
	// run plays the job's input, after its history.
	run(ctx context.Context, job cell.Job, t turn) (cell.Play, error)
}

// A turn is what one run of a program gets beside its job.
type turn struct {
	// session is the id of the conversation. It is new for each episode, and empty in a cell that has no visit.
	session string
	// tools is nil for a program that holds no {{mcp_url}}.
	tools *toolEndpoint
}

// A programPlayer plays a program in any scene.
type programPlayer struct {
	program
	// takesTools is set when the program holds {{mcp_url}}, and givesEvents when it is meant to show its steps.
	takesTools, givesEvents bool
}

func newProgramPlayer(p program, of Kind, env Env) programPlayer {
	return programPlayer{program: p, takesTools: env.takesTools, givesEvents: of.Traits().GivesEvents}
}

func (p programPlayer) Play(ctx context.Context, job cell.Job) (cell.Play, error) {
	if job.Enter == nil {
		return p.run(ctx, job, turn{})
	}
	play := cell.Play{Key: job.Key, Status: cell.Done}
	visit, err := job.Enter(ctx)
	if err != nil {
		return play, chat.BeforeArm(err)
	}
	play.History = len(visit.Events()) - 1
	if job.Images.Copy != nil {
		job.Images.Copy = sync.OnceValues(job.Images.Copy)
	}
	v := &programVisit{programPlayer: p, visit: visit, job: job, sum: newRunSum(&play)}
	err = v.playEpisodes(ctx)
	play.Events = visit.Events()
	v.sum.finish(err == nil && play.Status == cell.Done)
	if v.sum.runs > 1 || len(play.Events) > play.History+1 {
		err = chat.AfterAnswer(err)
	}
	return play, err
}

// A programVisit takes a program through one cell's visit.
type programVisit struct {
	programPlayer
	visit cell.Visit
	// job is that of the program's next run.
	job cell.Job
	sum *runSum
}

// playEpisodes starts the program afresh for each task: with no history, a new session and a new address for its tools.
func (v *programVisit) playEpisodes(ctx context.Context) error {
	for task := v.visit.Task(); task != ""; {
		v.job.Input = task
		var err error
		task, err = v.playEpisode(ctx)
		if err != nil {
			return err
		}
		v.job.History = nil
		v.job.Images = withoutImages(v.job.Images)
	}
	return nil
}

// withoutImages still gives a program its empty list, in a scene that has images.
func withoutImages(images cell.Images) cell.Images {
	if images.Copy == nil {
		return images
	}
	return cell.Images{Copy: func() ([]string, error) { return []string{}, nil }}
}

// playEpisode gives the next task, or "" if the cell is over.
func (v *programVisit) playEpisode(ctx context.Context) (task string, err error) {
	t := turn{session: uuid.NewString()}
	if v.takesTools {
		t.tools = newToolEndpoint(v.visit)
		defer t.tools.close()
	}
	play := v.sum.play
	for {
		answer, err := v.playTurn(ctx, t)
		if err != nil || play.Status != cell.Done || play.Overflowed || play.Ending != "" {
			return "", err
		}
		next := answer[len(answer)-1]
		if next.Type == cell.Episode {
			return next.Content, nil
		}
		v.job.Input = next.Content
	}
}

// playTurn runs the program once, and gives its text to the visit unless one of its calls has ended the episode.
func (v *programVisit) playTurn(ctx context.Context, t turn) (answer []cell.Event, err error) {
	play, before := v.sum.play, len(v.visit.Events())
	running, stop := context.WithCancel(ctx)
	defer stop()
	t.tools.begin(ctx, stop)
	job := v.job
	job.Allow = v.sum.allowing(job.Allow)
	ran, err := v.run(running, job, t)
	served := t.tools.finish()

	stopped := served.stopped && ctx.Err() == nil && errors.Is(err, context.Canceled)
	if stopped {
		ran, err = asStopped(ran), nil
		play.Stopped = true
	}
	v.sum.add(&ran, before)
	v.keepSteps(&ran, before, served)
	if served.err != nil {
		// What the program made of the visit's fault is not its own doing.
		play.Status, play.Reason = cell.Done, ""
		return nil, served.err
	}
	if err != nil || ran.Status != cell.Done || ran.Overflowed {
		return nil, err
	}
	if strings.TrimSpace(ran.Text) != "" {
		play.Text = ran.Text
	}
	if served.over() {
		play.Ending = served.ending
		return served.answer, nil
	}
	v.remember(v.visit.Events()[before:], ran.Text)
	reply := chat.Reply{Text: ran.Text, Usage: ran.Usage, Seconds: ran.Seconds}
	answer, play.Ending, err = v.visit.Take(ctx, cell.Turn(reply))
	return answer, err
}

// asStopped is a run that masterwork ended because its episode was over. Only a proxy can say what that took.
func asStopped(ran cell.Play) cell.Play {
	ran.Status = cell.Done
	if ran.Through == nil || cell.HasUncounted(ran.Through) {
		ran.Usage = chat.Usage{}
	}
	return ran
}

// keepSteps adds what the program did by itself in a run that began after so many events, as far as it shows that.
func (v *programVisit) keepSteps(ran *cell.Play, before int, served servedRun) {
	play, steps := v.sum.play, ownSteps(ran)
	// One turn of several may well have no steps.
	hidden := ran.Opaque && !ran.NoSteps
	play.HidesOwnCalls = play.HidesOwnCalls || hidden || ran.HidesOwnCalls
	if len(v.visit.Tools()) == 0 {
		v.visit.Note(steps)
		v.sum.addLoads(loadsAmongSteps(ran), before)
		play.Opaque = play.Opaque || hidden
		return
	}
	// It would otherwise make fewer calls by leaving them out of one cell's report.
	play.Opaque = play.Opaque || hidden && v.givesEvents
	inEpisode := v.visit.Events()[before:]
	if served.gaveTask() {
		inEpisode = inEpisode[:len(inEpisode)-1]
	}
	v.sum.addLoads(loadsAmongServed(ran, inEpisode, served.late), before)
	// A world must be able to replay the events, so all of these stand apart from them.
	asides := ownCalls(steps, inEpisode, served.late)
	afterEpisode := served.late
	if served.gaveTask() && strings.TrimSpace(ran.Text) != "" {
		afterEpisode = append(afterEpisode, cell.Event{Role: chat.Assistant, Type: cell.Message, Content: ran.Text})
	}
	for _, e := range afterEpisode {
		asides = append(asides, cell.Aside{Event: e, Before: len(inEpisode), Own: true})
	}
	for _, aside := range asides {
		aside.Before += before
		play.Asides = append(play.Asides, aside)
	}
}

// remember adds a run to the history that the program is given next, with the calls that masterwork served.
func (v *programVisit) remember(served []cell.Event, reply string) {
	history := append(slices.Clone(v.job.History), chat.Message{Role: chat.User, Content: v.job.Input})
	id := ""
	for _, e := range served {
		if e.Type == cell.ToolResult {
			history = append(history, chat.Message{Role: chat.Result, Content: e.Content, CallID: id})
			continue
		}
		id = fmt.Sprint("call_", len(history))
		call := chat.Call{ID: id, Name: e.Tool, Arguments: e.Content}
		history = append(history, chat.Message{Role: chat.Assistant, Calls: []chat.Call{call}})
	}
	history = append(history, chat.Message{Role: chat.Assistant, Content: reply})
	v.job.History = history
}
