package jsonnet

import (
	"crypto/sha256"
	_ "embed"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"path"
	"regexp"
	"strings"

	gojsonnet "github.com/google/go-jsonnet"
	"github.com/google/go-jsonnet/ast"
)

const (
	libraryName = "masterwork.libsonnet"
	// libraryEdition is hashed in place of its text, so that a new helper breaks
	// no lock. What a helper gives must therefore never change.
	libraryEdition = libraryName + " 1"
)

//go:embed masterwork.libsonnet
var library string

// natives do for the library what Jsonnet cannot, or does too slowly.
var natives = []*gojsonnet.NativeFunction{
	{Name: "random", Params: ast.Identifiers{"key"}, Func: func(args []any) (any, error) {
		key, err := json.Marshal(args[0])
		sum := sha256.Sum256(key)
		return float64(binary.BigEndian.Uint64(sum[:])>>11) / (1 << 53), err
	}},
	onText("contains", 2, func(s []string) (any, error) { return strings.Contains(s[0], s[1]), nil }),
	onText("lower", 1, func(s []string) (any, error) { return strings.ToLower(s[0]), nil }),
	onText("clean", 1, func(s []string) (any, error) { return path.Clean("/" + strings.TrimSpace(s[0]))[1:], nil }),
	onText("find", 2, find),
	onText("grep", 2, grep),
}

func onText(name string, count int, f func([]string) (any, error)) *gojsonnet.NativeFunction {
	call := func(args []any) (any, error) {
		var texts []string
		for _, arg := range args {
			s, ok := arg.(string)
			if !ok {
				return nil, fmt.Errorf("%s takes strings, and was given %v", name, arg)
			}
			texts = append(texts, s)
		}
		return f(texts)
	}
	return &gojsonnet.NativeFunction{Name: name, Params: ast.Identifiers{"a", "b"}[:count], Func: call}
}

func find(s []string) (any, error) {
	re, err := regexp.Compile(s[1])
	if err != nil {
		return nil, err
	}
	found := []any{}
	for _, match := range re.FindAllStringSubmatch(s[0], -1) {
		found = append(found, match[min(1, re.NumSubexp())])
	}
	return found, nil
}

func grep(s []string) (any, error) {
	found := []any{}
	words := strings.ToLower(s[1])
	n := 0.0
	for line := range strings.Lines(s[0]) {
		n++
		if strings.Contains(strings.ToLower(line), words) {
			found = append(found, map[string]any{"line": n, "text": strings.TrimSuffix(line, "\n")})
		}
	}
	return found, nil
}
