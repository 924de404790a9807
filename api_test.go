package masterwork

import (
	"bytes"
	"flag"
	"go/ast"
	"go/parser"
	"go/printer"
	"go/token"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

var update = flag.Bool("update", false, "rewrite testdata/api.txt")

// exported lists a file's exported names, each with its type.
func exported(t *testing.T, path string) (lines []string) {
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, path, nil, 0)
	require.NoError(t, err)
	add := func(name string, kind ast.Node) {
		var spelt bytes.Buffer
		if kind != nil {
			require.NoError(t, printer.Fprint(&spelt, token.NewFileSet(), kind))
		}
		if !slices.ContainsFunc(strings.Split(name, "."), func(part string) bool { return !token.IsExported(part) }) {
			lines = append(lines, strings.Join(strings.Fields(file.Name.Name+"."+name+" "+spelt.String()), " "))
		}
	}
	ast.Inspect(file, func(node ast.Node) bool {
		switch n := node.(type) {
		case *ast.FuncDecl:
			name := n.Name.Name
			if n.Recv != nil {
				receiver := n.Recv.List[0].Type
				if star, ok := receiver.(*ast.StarExpr); ok {
					receiver = star.X
				}
				name = receiver.(*ast.Ident).Name + "." + name
			}
			add(name, n.Type)
		case *ast.ValueSpec:
			for _, name := range n.Names {
				add(name.Name, n.Type)
			}
		case *ast.TypeSpec:
			fields, ok := n.Type.(*ast.StructType)
			if !ok {
				add(n.Name.Name, n.Type)
				break
			}
			add(n.Name.Name, nil)
			for _, field := range fields.Fields.List {
				if embedded, ok := field.Type.(*ast.Ident); ok && field.Names == nil {
					add(n.Name.Name+"."+embedded.Name, nil)
				}
				for _, name := range field.Names {
					add(n.Name.Name+"."+name.Name, field.Type)
				}
			}
		default:
			return true
		}
		return false
	})
	return lines
}

func TestExportedNamesAreThoseThatWerePromised(t *testing.T) {
	top, _ := filepath.Glob("*.go")
	below, _ := filepath.Glob("*/*.go")
	var lines []string
	for _, path := range append(top, below...) {
		if !strings.HasSuffix(path, "_test.go") {
			lines = append(lines, exported(t, path)...)
		}
	}
	slices.Sort(lines)
	got := strings.Join(lines, "\n") + "\n"
	if *update {
		require.NoError(t, os.WriteFile("testdata/api.txt", []byte(got), 0o666))
	}
	want, err := os.ReadFile("testdata/api.txt")
	require.NoError(t, err)
	require.Equal(t, string(want), got)
}
