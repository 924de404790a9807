package arm

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestOnlyAnInputInsideAScriptIsRefused(t *testing.T) {
	for words, refused := range map[string]bool{
		"sh|-c|agent {{input}}":                      true,
		"/bin/bash|-c|-e|agent {{input}}":            true,
		"uv|run|python3.12|-W|ignore|-c|'{{input}}'": true,
		"node|--eval={{input}}":                      true,
		"perl|-le|print '{{input}}'":                 true,
		"{{input}}":                                  true,
		`sh|-c|agent "$1"|sh|{{input}}`:              false,
		"node|-e|process.argv[1]|--|{{input}}":       false,
		"python3|agent.py|-c|{{input}}":              false,
		"python3|-m|agent|-c|{{input}}":              false,
		"codex|exec|-c|a=b|{{input}}":                false,
		"node|cli.js|-p|{{input}}":                   false,
	} {
		assert.Equal(t, refused, vetWords(strings.Split(words, "|")) != nil, words)
	}
}
