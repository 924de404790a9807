package jsonnet

import (
	gojsonnet "github.com/google/go-jsonnet"
	"github.com/google/go-jsonnet/ast"
	"github.com/google/go-jsonnet/toolutils"
)

// reach returns the text of every file that node imports, at any depth.
// The library's FindDependencies needs a file on disk, and a check may be inline.
func (im *importer) reach(node ast.Node, from string, seen map[string]bool) ([]string, error) {
	var name *ast.LiteralString
	var children []ast.Node
	_, code := node.(*ast.Import)
	switch n := node.(type) {
	case *ast.Import:
		name = n.File
	case *ast.ImportStr:
		name = n.File
	case *ast.ImportBin:
		name = n.File
	default:
		children = toolutils.Children(node)
	}

	var texts []string
	if name != nil {
		contents, path, err := im.Import(from, name.Value)
		if err != nil {
			return nil, err
		}
		texts = append(texts, contents.String())
		if code && !seen[path] {
			seen[path] = true
			parsed, err := gojsonnet.SnippetToAST(path, contents.String())
			if err != nil {
				return nil, tidy(err, im.root)
			}
			children, from = []ast.Node{parsed}, path
		}
	}
	for _, child := range children {
		more, err := im.reach(child, from, seen)
		if err != nil {
			return nil, err
		}
		texts = append(texts, more...)
	}
	return texts, nil
}
