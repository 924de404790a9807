// Package jsonnet evaluates a user's Jsonnet, which may import files from the
// workshop and nothing else.
package jsonnet

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"sync"

	gojsonnet "github.com/google/go-jsonnet"
	"github.com/google/go-jsonnet/ast"

	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/limit"
	"github.com/masterwork/masterwork/internal/text"
)

// A Program is parsed once and may be evaluated from many goroutines.
type Program struct {
	// Texts is its source, then every file that it could import. Imports are
	// lazy, so they are found by looking and not by evaluating.
	Texts []string

	node  ast.Node
	files *importer
	vms   sync.Pool
}

// Parse prepares source, which stands at path. Imports must lie under root.
func Parse(root, path, source string) (*Program, error) {
	node, err := gojsonnet.SnippetToAST(path, source)
	if err != nil {
		return nil, tidy(err, root)
	}
	files := &importer{root: root, read: map[string]gojsonnet.Contents{}}
	imported, err := files.reach(node, path, map[string]bool{})
	if err != nil {
		return nil, err
	}
	return &Program{Texts: append([]string{source}, imported...), node: node, files: files}, nil
}

type machine struct {
	vm    *gojsonnet.VM
	input any
}

// Eval returns the program's value as JSON. The program reads input, which is
// made of what encoding/json decodes to, as std.native("input")().
func (p *Program) Eval(ctx context.Context, input any) (string, error) {
	return limit.Eval(ctx, func() (string, error) {
		m, ok := p.vms.Get().(*machine)
		if !ok {
			m = &machine{vm: gojsonnet.MakeVM()}
			m.vm.Importer(p.files)
			m.vm.NativeFunction(&gojsonnet.NativeFunction{Name: "input", Func: func([]any) (any, error) { return m.input, nil }})
		}
		defer p.vms.Put(m)
		m.input = input
		out, err := m.vm.Evaluate(p.node)
		return out, tidy(err, p.files.root)
	})
}

// tidy keeps the message and the innermost place in the user's own files.
func tidy(err error, root string) error {
	if err == nil {
		return nil
	}
	message := err.Error()
	if runtime, ok := errors.AsType[gojsonnet.RuntimeError](err); ok {
		message = runtime.Msg
		place := ""
		for _, frame := range runtime.StackTrace {
			if at := frame.Loc; at.IsSet() && filepath.IsAbs(at.FileName) {
				place = fmt.Sprintf("%s:%d:%d: ", at.FileName, at.Begin.Line, at.Begin.Column)
			}
		}
		message = place + message
	}
	if rest, ok := strings.CutPrefix(message, root); ok {
		message = strings.TrimPrefix(text.Path(root)+rest, "."+string(filepath.Separator))
	}
	return errors.New(message)
}

// An importer reads each file once, so that a run scores with what it hashed.
type importer struct {
	root string
	mu   sync.Mutex
	read map[string]gojsonnet.Contents
}

func (im *importer) Import(from, name string) (gojsonnet.Contents, string, error) {
	path := name
	if !filepath.IsAbs(name) {
		path = filepath.Join(filepath.Dir(from), name)
	}
	im.mu.Lock()
	defer im.mu.Unlock()
	if contents, ok := im.read[path]; ok {
		return contents, path, nil
	}
	target, err := filepath.EvalSymlinks(path)
	if err != nil {
		return gojsonnet.Contents{}, "", text.Absent(path)
	}
	if !filepath.IsLocal(disk.Rel(im.root, target)) {
		return gojsonnet.Contents{}, "", fmt.Errorf("%q lies outside the workshop; copy it in", name)
	}
	s, err := text.Read(target, limit.Text)
	if err != nil {
		return gojsonnet.Contents{}, "", err
	}
	im.read[path] = gojsonnet.MakeContents(s)
	return im.read[path], path, nil
}
