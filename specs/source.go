package specs

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"cuelang.org/go/cue"
	"cuelang.org/go/cue/ast"
	"cuelang.org/go/cue/cuecontext"
	cueerrors "cuelang.org/go/cue/errors"
	"cuelang.org/go/cue/load"
	"cuelang.org/go/cue/parser"
	"cuelang.org/go/cue/token"
	cuejson "cuelang.org/go/encoding/json"
	cueyaml "cuelang.org/go/encoding/yaml"
	"cuelang.org/go/mod/modfile"
	"cuelang.org/go/mod/module"

	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/jsonnet"
	"github.com/masterwork/masterwork/internal/limit"
	"github.com/masterwork/masterwork/internal/table"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/internal/workshop"
)

// A source is one evaluated file, and the mistakes found in it so far.
type source struct {
	path, text string
	cue        *cue.Context
	json       []byte    // what it evaluates to
	yaml       table.Row // its fields as they are written, if it is YAML
	generated  bool      // by Jsonnet, so positions mean nothing
	mistakes   []error
	others     []string // the files that it imports, and its scenes' own
	// imported has, by field, each path that was read from another folder, spelt from this file's.
	// It is nil unless [Evaluate] asks for it.
	imported map[string]string
}

// open evaluates a file and checks it against one definition of the schema.
func open(path, definition string) (node, error) {
	src := &source{path: disk.Abs(path), cue: cuecontext.New()}
	var err error
	src.text, err = text.Read(src.path, limit.Spec)
	if err != nil {
		return node{}, err
	}
	root, err := limit.Eval(context.Background(), func() (node, error) {
		value, err := src.evaluate()
		if err != nil {
			return node{}, err
		}
		root := node{src: src, value: value}
		if definition == "#Spec" && root.get("rules").exists() && !root.get("arms").exists() {
			return root, fault.At(text.Path(src.path), "is a gate, not a spec").
				Hint("give the spec that names this gate")
		}
		root.conform(schema(src.cue, definition), "fields such as those in docs/specs.md")
		return root, src.err()
	})
	if runaway, ok := errors.AsType[limit.Runaway](err); ok {
		return node{}, fault.At(text.Path(src.path), "%v", runaway).
			Hint("look for an endless or enormous loop; long lists of cases belong in a cases file")
	}
	return root, err
}

func (s *source) evaluate() (cue.Value, error) {
	value, err := s.build()
	if err == nil {
		err = value.Validate(cue.Concrete(true))
	}
	if err == nil {
		s.json, err = value.MarshalJSON()
	}
	if _, ok := errors.AsType[cueerrors.Error](err); ok {
		return value, s.reword(err)
	}
	if err == nil && len(s.json) > limit.Spec {
		err = s.tooLarge()
	}
	return value, err
}

func (s *source) tooLarge() error {
	return fault.At(text.Path(s.path), "evaluates to more than the limit of %s", limit.Size(limit.Spec)).
		Hint("move its cases to a cases file")
}

func (s *source) build() (cue.Value, error) {
	content := s.text
	switch ending := strings.ToLower(filepath.Ext(s.path)); ending {
	case ".cue":
		return s.buildCUE()
	case ".yaml", ".yml":
		file, err := cueyaml.Extract(s.path, content)
		if err != nil {
			return cue.Value{}, s.rewordYAML(err)
		}
		written, err := table.YAMLValue(text.Path(s.path), content)
		s.yaml.Values, _ = written.(map[string]any)
		return s.cue.BuildFile(file), err
	case ".jsonnet":
		program, err := jsonnet.Parse(workshop.Find(filepath.Dir(s.path)), s.path, content)
		if err == nil {
			s.others = program.Imports()
			content, err = program.Eval(context.Background(), nil)
		}
		if _, runaway := errors.AsType[limit.Runaway](err); runaway {
			return cue.Value{}, err
		}
		if err != nil {
			return cue.Value{}, fault.New("%v", err).
				Hint("%s must evaluate, as Jsonnet, to an object", text.Path(s.path))
		}
		s.generated = true
		if len(content) > 4*limit.Spec { // Jsonnet indents what it prints
			return cue.Value{}, s.tooLarge()
		}
		fallthrough
	case ".json":
		expr, err := cuejson.Extract(s.path, []byte(content))
		if err != nil {
			return cue.Value{}, err
		}
		return s.cue.BuildExpr(expr), nil
	default:
		return cue.Value{}, fault.At(text.Path(s.path), "cannot read a spec or gate from a %q file", ending).
			Hint("its name must end in .cue, .jsonnet, .json, .yaml or .yml")
	}
}

func (s *source) buildCUE() (cue.Value, error) {
	file, err := parser.ParseFile(s.path, s.text)
	if err != nil {
		return cue.Value{}, err
	}
	fromModule := func(imported *ast.ImportSpec) bool { return strings.Contains(imported.Path.Value, ".") }
	if !slices.ContainsFunc(slices.Collect(file.ImportSpecs()), fromModule) {
		return s.cue.BuildFile(file), nil
	}
	instance := load.Instances([]string{s.path}, &load.Config{
		Dir:      filepath.Dir(s.path),
		Overlay:  map[string]load.Source{s.path: load.FromString(s.text)},
		Registry: offline{},
	})[0]
	if instance.Err != nil {
		return cue.Value{}, instance.Err
	}
	for _, imported := range instance.Dependencies() {
		for _, file := range imported.BuildFiles {
			s.others = append(s.others, file.Filename)
		}
	}
	return s.cue.BuildInstance(instance), nil
}

// offline stands where CUE would otherwise put its network registry.
type offline struct{}

var errOffline = errors.New("a spec is loaded without the network; copy the package into your own CUE module")

func (offline) ModFile(context.Context, module.Version) (*modfile.File, error) {
	return nil, errOffline
}

func (offline) Fetch(context.Context, module.Version) (module.SourceLoc, error) {
	return module.SourceLoc{}, errOffline
}

func (offline) ModuleVersions(context.Context, string) ([]string, error) { return nil, errOffline }

// place is "file:line:column: field", or as much of that as is known.
func (s *source) place(at token.Pos, field string) string {
	place := text.Path(s.path)
	if at.IsValid() && at.Line() > 0 && !s.generated {
		place = fmt.Sprintf("%s:%d:%d", text.Path(at.Filename()), at.Line(), at.Column())
	}
	if field == "" {
		return place
	}
	if s.generated {
		place += s.guess(field[strings.LastIndex(field, ".")+1:])
	}
	return place + ": " + field
}

// guess finds a field in Jsonnet, which keeps no positions, if it is written just once.
func (s *source) guess(name string) string {
	key, err := regexp.Compile(`\b` + regexp.QuoteMeta(name) + `['"]?\s*\+?:`)
	if err != nil {
		return ""
	}
	found := key.FindAllStringIndex(s.text, 2)
	if len(found) != 1 {
		return ""
	}
	before := s.text[:found[0][0]]
	return fmt.Sprintf(":%d:%d", strings.Count(before, "\n")+1, len(before)-strings.LastIndex(before, "\n"))
}

func (s *source) err() error {
	const shown = 10
	if rest := len(s.mistakes) - shown; rest > 0 {
		return errors.Join(append(s.mistakes[:shown:shown], fmt.Errorf("and %s", text.Count(rest, "more mistake")))...)
	}
	return errors.Join(s.mistakes...)
}
