package jsonnet

import (
	"fmt"
	"path/filepath"

	gojsonnet "github.com/google/go-jsonnet"
	"github.com/google/go-jsonnet/ast"
	"github.com/google/go-jsonnet/toolutils"

	"github.com/masterwork/masterwork/internal/battery"
	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/limit"
	"github.com/masterwork/masterwork/internal/text"
)

// resolve returns the path that an import means, and its text if it is built in.
func resolve(from, name string) (path, builtIn string) {
	if name == libraryName {
		return name, library
	} else if source, found := battery.Source(name); found {
		return name, source
	} else if filepath.IsAbs(name) {
		return name, ""
	}
	return filepath.Join(filepath.Dir(from), name), ""
}

// reach reads every file that node imports, at any depth.
// The library's FindDependencies needs a file on disk, and a check may be inline.
func (p *Program) reach(node ast.Node, from string, seen map[string]bool) error {
	switch n := node.(type) {
	case *ast.ImportStr:
		_, _, err := p.read(from, n.File.Value)
		return err
	case *ast.ImportBin:
		_, _, err := p.read(from, n.File.Value)
		return err
	case *ast.Import:
		path, source, err := p.read(from, n.File.Value)
		if err != nil || seen[path] {
			return err
		}
		seen[path] = true
		parsed, err := gojsonnet.SnippetToAST(path, source)
		if err != nil {
			return shorten(err.Error(), p.root)
		}
		return p.reach(parsed, path, seen)
	}
	for _, child := range toolutils.Children(node) {
		if err := p.reach(child, from, seen); err != nil {
			return err
		}
	}
	return nil
}

func (p *Program) read(from, name string) (path, source string, err error) {
	path, source = resolve(from, name)
	if known, ok := p.bundle.Files[path]; ok {
		source = string(known)
	} else if source == "" {
		source, err = p.readFile(path, name)
		if err != nil {
			return "", "", err
		}
	}
	p.bundle.Files[path] = []byte(source)
	if path == libraryName {
		p.Texts = append(p.Texts, libraryEdition)
	} else {
		p.Texts = append(p.Texts, source)
	}
	return path, source, nil
}

func (p *Program) readFile(path, name string) (string, error) {
	target, err := filepath.EvalSymlinks(path)
	if err != nil {
		return "", text.Absent(path)
	}
	if !filepath.IsLocal(disk.Rel(p.root, target)) {
		return "", fmt.Errorf("%q is outside the workshop; copy it in", name)
	}
	return text.Read(target, limit.Text)
}
