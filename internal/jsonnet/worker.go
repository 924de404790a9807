package jsonnet

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/debug"

	gojsonnet "github.com/google/go-jsonnet"
	"github.com/google/go-jsonnet/ast"

	"github.com/masterwork/masterwork/internal/limit"
)

const workerVariable = "MASTERWORK_JSONNET_WORKER"

// Any program that links this package can be its worker, a test or a user's own too.
func init() {
	if os.Getenv(workerVariable) != "" {
		debug.SetMaxStack(256 << 20)
		work(os.Stdin, os.Stdout)
		os.Exit(0)
	}
}

// A bundle is a program with all that it imports, so that a worker reads no file.
type bundle struct {
	Path, Source string
	Files        map[string][]byte
}

type question struct {
	Program int
	Bundle  *bundle `json:",omitempty"` // the first time
	Input   json.RawMessage
}

type answer struct {
	Value   string
	Error   string        `json:",omitempty"`
	Runaway limit.Runaway `json:",omitempty"`
}

// work answers until its input ends, as it does when its parent is gone.
func work(r io.Reader, w io.Writer) {
	in, out := json.NewDecoder(r), json.NewEncoder(w)
	machines := map[int]*machine{}
	for {
		var q question
		if in.Decode(&q) != nil {
			return
		}
		if q.Bundle != nil {
			machines[q.Program] = newMachine(q.Bundle)
		}
		var a answer
		value, err := limit.Eval(context.Background(), func() (string, error) {
			return machines[q.Program].eval(q.Input)
		})
		switch {
		case errors.As(err, &a.Runaway):
		case err != nil:
			a.Error = locate(err)
		case len(value) > limit.Value:
			a.Runaway = limit.Runaway("giving more than " + limit.Size(limit.Value))
		default:
			a.Value = value
		}
		if out.Encode(a) != nil || a.Runaway != "" {
			return
		}
	}
}

type machine struct {
	vm    *gojsonnet.VM
	node  ast.Node
	files map[string]gojsonnet.Contents
	input any
}

func newMachine(b *bundle) *machine {
	m := &machine{vm: gojsonnet.MakeVM(), files: map[string]gojsonnet.Contents{}}
	m.node, _ = gojsonnet.SnippetToAST(b.Path, b.Source) // it has been parsed once
	for path, source := range b.Files {
		m.files[path] = gojsonnet.MakeContentsRaw(source)
	}
	m.vm.Importer(m)
	input := func([]any) (any, error) { return m.input, nil }
	m.vm.NativeFunction(&gojsonnet.NativeFunction{Name: "input", Func: input})
	for _, f := range natives {
		m.vm.NativeFunction(f)
	}
	return m
}

func (m *machine) eval(input json.RawMessage) (string, error) {
	m.input = nil
	if err := json.Unmarshal(input, &m.input); err != nil {
		return "", err
	}
	return m.vm.Evaluate(m.node)
}

func (m *machine) Import(from, name string) (gojsonnet.Contents, string, error) {
	path, _ := resolve(from, name)
	contents, ok := m.files[path]
	if !ok {
		return contents, "", fmt.Errorf(
			"%q was not among the files that were hashed; import it at the top of the file", name)
	}
	return contents, path, nil
}
