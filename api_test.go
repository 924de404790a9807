package masterwork

import (
	"bytes"
	"flag"
	"fmt"
	"go/ast"
	"go/printer"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/tools/go/packages"
)

var update = flag.Bool("update", false, "rewrite testdata/api.txt and testdata/api_detail.txt")

func TestExportedNamesAreThoseThatWerePromised(t *testing.T) {
	var lines []string
	for _, pkg := range publicPackages(t) {
		lines = append(lines, declarations(t, pkg)...)
	}
	requirePinned(t, "testdata/api.txt", lines)
}

func TestTagsValuesAndAliasedTypesAreThoseThatWerePromised(t *testing.T) {
	var lines []string
	for _, object := range exportedObjects(t) {
		lines = append(lines, details(object)...)
	}
	requirePinned(t, "testdata/api_detail.txt", lines)
}

func TestAnotherModuleCanNameEveryTypeThatItMeets(t *testing.T) {
	require.Empty(t, unaliased(exportedObjects(t)), "give each an alias in results/aliases.go or runner/aliases.go")
}

func TestAnInternalTypeWithoutAnAliasIsNoticed(t *testing.T) {
	objects := slices.DeleteFunc(exportedObjects(t), func(object types.Object) bool {
		return slices.Contains([]string{"results.Event", "results.Call", "runner.Carried"}, nameOf(object))
	})
	require.Equal(t, []string{"cell.Carried", "cell.Event", "chat.Call"}, unaliased(objects))
}

func requirePinned(t *testing.T, path string, lines []string) {
	slices.Sort(lines)
	got := strings.Join(lines, "\n") + "\n"
	if *update {
		require.NoError(t, os.WriteFile(path, []byte(got), 0o666))
	}
	want, err := os.ReadFile(path)
	require.NoError(t, err)
	require.Equal(t, string(want), got)
}

// watchSources lists the module's folders. go test then runs the test again when a file in one changes,
// which it would not do for a file that only a child process reads.
func watchSources() {
	for _, pattern := range []string{"*/*.go", "internal/*/*.go", "internal/*/*/*.go"} {
		_, _ = filepath.Glob(pattern) // The patterns are well formed.
	}
}

var loadPublic = sync.OnceValues(func() ([]*packages.Package, error) {
	watchSources()
	files, _ := filepath.Glob("*/*.go")
	dirs := []string{"."}
	for _, file := range files {
		dirs = append(dirs, "./"+filepath.Dir(file))
	}
	const mode = packages.NeedName | packages.NeedSyntax | packages.NeedTypes | packages.NeedTypesInfo
	return packages.Load(&packages.Config{Mode: mode}, slices.Compact(dirs)...)
})

func publicPackages(t *testing.T) []*packages.Package {
	loaded, err := loadPublic()
	require.NoError(t, err)
	for _, pkg := range loaded {
		require.Empty(t, pkg.Errors)
	}
	return loaded
}

func exportedObjects(t *testing.T) (objects []types.Object) {
	for _, pkg := range publicPackages(t) {
		scope := pkg.Types.Scope()
		for _, name := range scope.Names() {
			if token.IsExported(name) {
				objects = append(objects, scope.Lookup(name))
			}
		}
	}
	return objects
}

func nameOf(object types.Object) string { return object.Pkg().Name() + "." + object.Name() }

func isInternal(object types.Object) bool {
	return object.Pkg() != nil && strings.Contains(object.Pkg().Path(), "/masterwork/internal/")
}

// internalTarget returns the internal type of which an object is an alias, or nil.
func internalTarget(object types.Object) *types.Named {
	name, ok := object.(*types.TypeName)
	if !ok || !name.IsAlias() {
		return nil
	}
	named, ok := types.Unalias(name.Type()).(*types.Named)
	if !ok || !isInternal(named.Obj()) {
		return nil
	}
	return named
}

// declarations lists a package's exported names, each with its type as the source spells it.
func declarations(t *testing.T, pkg *packages.Package) (lines []string) {
	add := func(kind ast.Expr, path ...string) {
		if slices.ContainsFunc(path, func(name string) bool { return !token.IsExported(name) }) {
			return
		}
		line := pkg.Name + "." + strings.Join(path, ".") + " " + spell(t, pkg, kind)
		lines = append(lines, strings.Join(strings.Fields(line), " "))
	}
	visit := func(node ast.Node) bool {
		switch n := node.(type) {
		case *ast.FuncDecl:
			add(n.Type, append(receiverOf(pkg, n), n.Name.Name)...)
		case *ast.ValueSpec:
			for _, name := range n.Names {
				add(n.Type, name.Name)
			}
		case *ast.TypeSpec:
			declareType(n, add)
		default:
			return true
		}
		return false
	}
	for _, file := range pkg.Syntax {
		ast.Inspect(file, visit)
	}
	return lines
}

func declareType(spec *ast.TypeSpec, add func(kind ast.Expr, path ...string)) {
	fields, ok := spec.Type.(*ast.StructType)
	if !ok {
		add(spec.Type, spec.Name.Name)
		return
	}
	add(nil, spec.Name.Name)
	for _, field := range fields.Fields.List {
		if embedded, ok := field.Type.(*ast.Ident); ok && field.Names == nil {
			add(nil, spec.Name.Name, embedded.Name)
		}
		for _, name := range field.Names {
			add(field.Type, spec.Name.Name, name.Name)
		}
	}
}

// receiverOf gives the name of a method's type, and nothing for a function.
func receiverOf(pkg *packages.Package, decl *ast.FuncDecl) []string {
	receiver := pkg.TypesInfo.Defs[decl.Name].(*types.Func).Signature().Recv()
	if receiver == nil {
		return nil
	}
	kind := receiver.Type()
	if pointer, ok := kind.(*types.Pointer); ok {
		kind = pointer.Elem()
	}
	return []string{kind.(*types.Named).Obj().Name()}
}

// spell prints a type with the internal name in place of each alias of one.
// A line then stays the same whichever of the two names the source uses.
func spell(t *testing.T, pkg *packages.Package, kind ast.Expr) string {
	if kind == nil {
		return ""
	}
	rename := func(qualifier, name *ast.Ident) {
		target := internalTarget(pkg.TypesInfo.Uses[name])
		switch {
		case target == nil:
		case qualifier == nil:
			name.Name = nameOf(target.Obj())
		default:
			qualifier.Name = target.Obj().Pkg().Name()
			name.Name = target.Obj().Name()
		}
	}
	ast.Inspect(kind, func(node ast.Node) bool {
		switch n := node.(type) {
		case *ast.SelectorExpr:
			qualifier, _ := n.X.(*ast.Ident)
			rename(qualifier, n.Sel)
			return false
		case *ast.Ident:
			rename(nil, n)
		}
		return true
	})
	var spelt bytes.Buffer
	require.NoError(t, printer.Fprint(&spelt, token.NewFileSet(), kind))
	// A signature that is wrapped over several lines is the same signature.
	oneLine := strings.Join(strings.Fields(spelt.String()), " ")
	return strings.NewReplacer("( ", "(", ", )", ")").Replace(oneLine)
}

// details lists what a declaration leaves unsaid: a constant's value, a struct's
// tags, and the fields and methods of an internal type that has an alias.
func details(object types.Object) (lines []string) {
	add := func(format string, args ...any) { lines = append(lines, nameOf(object)+fmt.Sprintf(format, args...)) }
	short := func(kind types.Type) string { return types.TypeString(kind, (*types.Package).Name) }
	if constant, ok := object.(*types.Const); ok {
		add(" %s = %s", short(constant.Type()), constant.Val().ExactString())
	}
	if _, ok := object.(*types.TypeName); !ok {
		return lines
	}
	target := internalTarget(object)
	if target != nil {
		for _, member := range members(target) {
			add(".%s %s", member.Name(), short(member.Type()))
		}
		if basic, ok := target.Underlying().(*types.Basic); ok {
			add(" %s", basic)
		}
	}
	if fields, ok := object.Type().Underlying().(*types.Struct); ok {
		for i := range fields.NumFields() {
			if fields.Field(i).Exported() && fields.Tag(i) != "" {
				add(".%s `%s`", fields.Field(i).Name(), fields.Tag(i))
			}
		}
	}
	return lines
}

// members lists a type's own exported fields and methods.
func members(named *types.Named) (all []types.Object) {
	for method := range named.Methods() {
		all = append(all, method)
	}
	switch underlying := named.Underlying().(type) {
	case *types.Struct:
		for field := range underlying.Fields() {
			all = append(all, field)
		}
	case *types.Interface:
		for method := range underlying.Methods() {
			all = append(all, method)
		}
	}
	return slices.DeleteFunc(all, func(member types.Object) bool { return !member.Exported() })
}

// unaliased lists the internal types that these objects lead to, and of which none is an alias.
func unaliased(objects []types.Object) (names []string) {
	reached := reach{}
	aliased := map[string]bool{}
	for _, object := range objects {
		reached.visit(object.Type())
		if target := internalTarget(object); target != nil {
			aliased[target.String()] = true
		}
	}
	for path, named := range reached {
		if isInternal(named.Obj()) && !aliased[path] {
			names = append(names, nameOf(named.Obj()))
		}
	}
	slices.Sort(names)
	return names
}

// A reach is the named types that a user of some exported names can meet, by their full names.
type reach map[string]*types.Named

func (r reach) visit(kind types.Type) {
	switch kind := types.Unalias(kind).(type) {
	case *types.Named:
		r.visitNamed(kind)
	case *types.Map:
		r.visit(kind.Key())
		r.visit(kind.Elem())
	case interface{ Elem() types.Type }:
		r.visit(kind.Elem())
	case *types.Signature:
		r.visit(kind.Params())
		r.visit(kind.Results())
	case *types.Tuple:
		for variable := range kind.Variables() {
			r.visit(variable.Type())
		}
	case *types.Struct:
		for field := range kind.Fields() {
			if field.Exported() || field.Embedded() {
				r.visit(field.Type())
			}
		}
	case *types.Interface:
		for method := range kind.Methods() {
			r.visit(method.Type())
		}
	}
}

func (r reach) visitNamed(named *types.Named) {
	if r[named.String()] != nil {
		return
	}
	r[named.String()] = named
	r.visit(named.Underlying())
	for argument := range named.TypeArgs().Types() {
		r.visit(argument)
	}
	for _, member := range members(named) {
		r.visit(member.Type())
	}
}
