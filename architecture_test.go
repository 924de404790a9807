package masterwork

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const modulePath = "github.com/masterwork/masterwork"

// A source is one Go file that is not a test.
type source struct {
	*ast.File
	path string
	pkg  string // its folder, from the module's root
	set  *token.FileSet
}

func readSources(t *testing.T) (sources []source) {
	set := token.NewFileSet()
	err := filepath.WalkDir(".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		hidden := name != "." && strings.HasPrefix(entry.Name(), ".")
		if entry.IsDir() && (hidden || entry.Name() == "testdata") {
			return filepath.SkipDir
		}
		if !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") {
			return nil
		}
		file, err := parser.ParseFile(set, name, nil, parser.SkipObjectResolution)
		sources = append(sources, source{file, name, path.Dir(filepath.ToSlash(name)), set})
		return err
	})
	require.NoError(t, err)
	require.NotEmpty(t, sources)
	return sources
}

// imports returns the module's own packages by their folders, and the others by their paths.
func (s source) imports() (own, others []string) {
	for _, spec := range s.Imports {
		imported, _ := strconv.Unquote(spec.Path.Value)
		if folder, found := strings.CutPrefix(imported, modulePath); found {
			own = append(own, path.Join(".", folder))
		} else {
			others = append(others, imported)
		}
	}
	return own, others
}

// importOrder reads the last list of ARCHITECTURE.md. Each of its lines names packages before a colon.
func importOrder(t *testing.T) (order []string) {
	page, err := os.ReadFile("ARCHITECTURE.md")
	require.NoError(t, err)
	_, list, found := strings.Cut(string(page), "## The order of imports")
	require.True(t, found)
	for _, line := range regexp.MustCompile(`(?m)^\d+\. (.+?):`).FindAllStringSubmatch(list, -1) {
		order = append(order, strings.Split(strings.ReplaceAll(line[1], "`", ""), ", ")...)
	}
	return order
}

func covers(pattern, pkg string) bool {
	parent, withChildren := strings.CutSuffix(pattern, "/...")
	return pkg == parent || withChildren && strings.HasPrefix(pkg, parent+"/")
}

func TestImportsFollowTheOrderInTheArchitecture(t *testing.T) {
	order, sources := importOrder(t), readSources(t)
	place := func(pkg string) int {
		return slices.IndexFunc(order, func(pattern string) bool { return covers(pattern, pkg) })
	}
	for _, s := range sources {
		require.GreaterOrEqual(t, place(s.pkg), 0, "add %s to the order of imports in ARCHITECTURE.md", s.pkg)
		own, _ := s.imports()
		for _, imported := range own {
			assert.GreaterOrEqual(t, place(imported), place(s.pkg),
				"%s imports %s, which comes before it in ARCHITECTURE.md", s.path, imported)
		}
	}
	for _, pattern := range order {
		exists := slices.ContainsFunc(sources, func(s source) bool { return covers(pattern, s.pkg) })
		assert.True(t, exists, "ARCHITECTURE.md lists %s, which is not there", pattern)
	}
}

// Temporal's client is large, and most people who install masterwork do not need it.
func TestOnlyTheSecondBinaryKnowsTemporal(t *testing.T) {
	for _, s := range readSources(t) {
		if s.pkg == "internal/temporal" || s.pkg == "cmd/masterwork-temporal" {
			continue
		}
		_, others := s.imports()
		for _, imported := range others {
			assert.NotContains(t, imported, "go.temporal.io", s.path)
		}
	}
}

func TestWhatDecidesUsesNoFileNetworkOrClock(t *testing.T) {
	pure := []string{"bands", "seal", "verdict", "internal/decide"}
	for _, s := range readSources(t) {
		if !slices.Contains(pure, s.pkg) {
			continue
		}
		_, others := s.imports()
		for _, imported := range others {
			assert.NotRegexp(t, `^(os|net|syscall)(/|$)`, imported, s.path)
		}
		content, err := os.ReadFile(s.path)
		require.NoError(t, err)
		assert.Empty(t, regexp.MustCompile(`\b(time\.(Now|Since|Until)|text\.Path)\b`).FindString(string(content)), s.path)
	}
}

func TestNoTypeInARunsPathGrowsLarge(t *testing.T) {
	const mostMethods = 25
	order := importOrder(t)
	inPath := order[slices.Index(order, "runner"):]
	methods := map[string]int{}
	for _, s := range readSources(t) {
		if !slices.ContainsFunc(inPath, func(pattern string) bool { return covers(pattern, s.pkg) }) {
			continue
		}
		for _, declaration := range s.Decls {
			if f, ok := declaration.(*ast.FuncDecl); ok && f.Recv != nil {
				methods[s.pkg+"."+typeName(f.Recv.List[0].Type)]++
			}
		}
	}
	require.Contains(t, methods, "runner.run")
	for name, count := range methods {
		assert.LessOrEqual(t, count, mostMethods, "%s has more than one job; split it", name)
	}
}

// typeName is the first name in a receiver, such as T in *T[K].
func typeName(receiver ast.Expr) string {
	for node := range ast.Preorder(receiver) {
		if name, ok := node.(*ast.Ident); ok {
			return name.Name
		}
	}
	return ""
}

// A header may declare a name for its own use, as in "if err := f(); err != nil". It may not change anything else.
func TestNoIfHeaderHidesASideEffect(t *testing.T) {
	for _, s := range readSources(t) {
		for node := range ast.Preorder(s.File) {
			statement, ok := node.(*ast.IfStmt)
			if !ok || statement.Init == nil {
				continue
			}
			assignment, assigns := statement.Init.(*ast.AssignStmt)
			declares := assigns && assignment.Tok == token.DEFINE
			assert.True(t, declares, "%s: put that statement on a line of its own", s.set.Position(statement.Pos()))
		}
	}
}
