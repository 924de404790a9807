package masterwork

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestAnotherModuleRunsASpecAndReadsItWhileItPlays(t *testing.T) {
	watchSources()
	here, err := os.Getwd()
	require.NoError(t, err)
	read := func(path string) string {
		content, err := os.ReadFile(path)
		require.NoError(t, err)
		return string(content)
	}

	// It requires all that this module does, so the module cache has what it needs.
	goMod := strings.Replace(read("go.mod"), "module "+modulePath, "module example.com/outside", 1)
	goMod += fmt.Sprintf("\nrequire %s v0.0.0\n\nreplace %s => %q\n", modulePath, modulePath, here)
	files := map[string]string{"go.mod": goMod, "go.sum": read("go.sum"), "main.go": read("testdata/outside/main.go")}
	dir := t.TempDir()
	for name, content := range files {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o666))
	}

	var stderr strings.Builder
	program := exec.CommandContext(t.Context(), "go", "run", ".")
	program.Dir = dir
	program.Env = append(os.Environ(), "GOPROXY=off", "GOWORK=off")
	program.Stderr = &stderr
	stdout, err := program.Output()
	require.NoError(t, err, stderr.String())
	const cell = "incumbent/sum correct=1 tokens=10"
	require.Equal(t, "while playing: ["+cell+" "+cell+"]\nat the end: 6 COMPLETE\n", string(stdout))
}
