// Package world runs a scene's Jsonnet world: pure functions, so that a cell
// replays exactly from its seed and the arm's turns.
package world

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/jsonnet"
	"github.com/masterwork/masterwork/internal/limit"
	"github.com/masterwork/masterwork/internal/shape"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/seal"
)

//go:embed driver.jsonnet
var driver string

// A World is loaded once and may be visited from many goroutines.
type World struct {
	Name   string // for messages
	Hash   string // of its text and its imports
	Tools  []chat.Tool
	Budget int
	Axes   []string
	Say    bool // whether it answers a turn of text alone
	Plays  bool // whether the simulated model can play it
	// InConversation is set by a scene whose user can open, so that start need give no task.
	InConversation bool

	program *jsonnet.Program
	schemas map[string]*shape.Schema
}

// Load reads the world at an absolute path under root, or one of the standard battery by its name.
func Load(root, path string) (*World, error) {
	w := &World{Name: path}
	from, name := root, path
	if filepath.IsAbs(path) {
		w.Name = text.Path(path)
		from, name = filepath.Dir(path), "./"+filepath.Base(path)
	}
	source := "local world = import " + strconv.Quote(name) + ";\n" + driver
	var err error
	w.program, err = jsonnet.Parse(root, filepath.Join(from, driverName), source)
	if err != nil {
		return nil, err
	}
	w.Hash = seal.Hash(w.program.Texts[1:]...)
	if err := w.eval(context.Background(), "describe", nil, w); err != nil {
		return nil, err
	}
	for _, axis := range w.Axes {
		if cell.BuiltIn(axis) {
			return nil, fault.At(w.Name, "has an axis named %s, which is measured for every cell", axis).
				Hint("give it another name")
		}
	}
	return w, w.compileTools()
}

const driverName = "(world)"

// A Broken is a mistake in a world, which the same turns would meet again.
type Broken struct {
	error
	Runaway bool
}

// eval calls one of the driver's functions. A cell's timeout is the arm's, so it
// does not end a world that hangs: that must be named, and not pass for a slow arm.
func (w *World) eval(ctx context.Context, function string, arguments map[string]any, result any) error {
	patient, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer cancel()
	defer context.AfterFunc(ctx, func() {
		if errors.Is(ctx.Err(), context.Canceled) {
			cancel()
		}
	})()
	out, err := w.program.Eval(patient, map[string]any{"call": function, "with": arguments})
	if runaway, ok := errors.AsType[limit.Runaway](err); ok {
		mistake := fault.At(w.Name, "in %s, %v", strings.Replace(function, "describe", "its fields", 1), runaway).
			Hint("look for an endless or enormous loop in the world. Finished cells are kept in the run's folder")
		return Broken{mistake, true}
	}
	if mistake, ok := errors.AsType[jsonnet.Mistake](err); ok {
		return Broken{w.reword(mistake.Error()), false}
	}
	if err != nil {
		return err
	}
	return json.Unmarshal([]byte(out), result)
}

func (w *World) reword(message string) error {
	place := w.Name
	if at, rest, found := strings.Cut(message, ": "); found && strings.Contains(at, driverName) {
		message = rest
	} else if found && strings.Count(at, ":") >= 2 {
		place, message = at, rest
	}
	hint := "fix the world; docs/worlds.md gives its shape"
	if strings.HasPrefix(message, "Field does not exist") {
		hint += ". An argument that step reads must be among the tool's required ones"
	}
	return fault.At(place, "%s", message).Hint("%s", hint)
}

// An Opening is how a cell starts.
type Opening struct {
	Task  string
	State json.RawMessage
}

// Start makes the world of one seed and one case.
func (w *World) Start(ctx context.Context, seed int, row map[string]any) (o Opening, err error) {
	if row == nil {
		row = map[string]any{}
	}
	err = w.eval(ctx, "start", map[string]any{"seed": seed, "case": row, "needs_task": !w.InConversation}, &o)
	return o, err
}
