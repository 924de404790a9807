// Package jsonnet evaluates a user's Jsonnet, which may import files from the
// workshop, the helper library and the standard battery, and nothing else.
package jsonnet

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	gojsonnet "github.com/google/go-jsonnet"

	"github.com/masterwork/masterwork/internal/battery"
	"github.com/masterwork/masterwork/internal/text"
)

// A Program may be evaluated from many goroutines.
type Program struct {
	// Texts is its source, then every file that it could import. Imports are
	// lazy, so they are found by looking and not by evaluating.
	Texts []string

	root   string
	bundle *bundle
}

// Parse prepares source, which stands at path. Imports must lie under root.
// Each is read once, so that a run scores with what it hashed.
func Parse(root, path, source string) (*Program, error) {
	node, err := gojsonnet.SnippetToAST(path, source)
	if err != nil {
		return nil, shorten(err.Error(), root)
	}
	p := &Program{
		Texts:  []string{source},
		root:   root,
		bundle: &bundle{Path: path, Source: source, Files: map[string][]byte{}},
	}
	return p, p.reach(node, path, map[string]bool{})
}

// Imports are the paths of the files that it could import, but for those that are built in.
func (p *Program) Imports() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(p.bundle.Files)), func(path string) bool {
		return !filepath.IsAbs(path)
	})
}

// Eval returns the program's value as JSON. The program reads input as
// std.native("input")(). One that does not end gives a [limit.Runaway].
func (p *Program) Eval(ctx context.Context, input any) (string, error) {
	data, err := json.Marshal(input)
	if err != nil {
		return "", err
	}
	answer, err := evaluate(ctx, p.bundle, data)
	if err == nil && answer.Error != "" {
		err = Mistake{shorten(answer.Error, p.root)}
	}
	return answer.Value, err
}

// A Mistake is an error in the Jsonnet itself, which the same input would meet again.
type Mistake struct{ error }

// locate keeps the message and the innermost place in the user's own files.
func locate(err error) string {
	runtime, ok := errors.AsType[gojsonnet.RuntimeError](err)
	if !ok {
		return err.Error()
	}
	place := ""
	for _, frame := range runtime.StackTrace {
		at := frame.Loc
		if own := filepath.IsAbs(at.FileName) || strings.HasPrefix(at.FileName, battery.Prefix); at.IsSet() && own {
			place = fmt.Sprintf("%s:%d:%d: ", at.FileName, at.Begin.Line, at.Begin.Column)
		}
	}
	return place + text.Head(runtime.Msg, 2000)
}

func shorten(message, root string) error {
	if rest, ok := strings.CutPrefix(message, root); ok {
		message = strings.TrimPrefix(text.Path(root)+rest, "."+string(filepath.Separator))
	}
	return errors.New(message)
}
