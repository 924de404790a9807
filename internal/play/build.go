package play

import (
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"runtime"
	"runtime/debug"
	"strings"
	"sync"
)

// SameBuild is the way out when a worker is another build.
const SameBuild = "give every worker this machine's binary, or stop it; " +
	"or build both from one commit in a git checkout with no changes, which also works across different systems"

// Build names this masterwork. A worker of another build could play or score otherwise.
var Build = sync.OnceValue(func() string {
	info, _ := debug.ReadBuildInfo()
	if source := sourceOf(info); source != "" {
		return source
	}
	hash, err := hashOfProgram()
	if err != nil {
		// What cannot be told must pass for no other.
		return "unknown-" + rand.Text()
	}
	return "binary-" + hash
})

// sourceOf is the version or commit that fixes all of a build's source. It is empty if the build records none.
func sourceOf(info *debug.BuildInfo) string {
	if info == nil {
		return ""
	}
	settings := map[string]string{}
	for _, s := range info.Settings {
		settings[s.Key] = s.Value
	}
	switch {
	case settings["vcs.modified"] == "true":
		return ""
	case strings.HasPrefix(info.Main.Version, "v"):
		return info.Main.Version
	}
	return settings["vcs.revision"]
}

func hashOfProgram() (string, error) {
	path, err := os.Executable()
	if err != nil {
		return "", err
	}
	if runtime.GOOS == "linux" {
		path = "/proc/self/exe" // the program that runs, even if its file has been replaced
	}
	program, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer program.Close()
	hash := sha256.New()
	if _, err := io.Copy(hash, program); err != nil {
		return "", err
	}
	return fmt.Sprintf("%.8x", hash.Sum(nil)), nil
}
