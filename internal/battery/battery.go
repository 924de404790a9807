// Package battery holds the worlds of the standard scenes.
package battery

import (
	"embed"
	"strings"
)

//go:embed standard
var files embed.FS

// Prefix begins the name of each, as in "standard/premise".
const Prefix = "standard/"

// Names lists the scenes, without the prefix.
func Names() (names []string) {
	entries, _ := files.ReadDir("standard") // it is embedded
	for _, e := range entries {
		if name, isWorld := strings.CutSuffix(e.Name(), ".jsonnet"); isWorld {
			names = append(names, name)
		}
	}
	return names
}

// Source returns the Jsonnet of a prefixed name.
func Source(name string) (source string, found bool) {
	for _, ending := range []string{".jsonnet", ".libsonnet"} {
		if data, err := files.ReadFile(name + ending); err == nil {
			return string(data), true
		}
	}
	return "", false
}
