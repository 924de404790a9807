package plan

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/limit"
	"github.com/masterwork/masterwork/internal/proc"
	"github.com/masterwork/masterwork/internal/redact"
	"github.com/masterwork/masterwork/internal/text"
	"github.com/masterwork/masterwork/internal/workshop"
	"github.com/masterwork/masterwork/seal"
)

const (
	// largestCopied is the size above which a file is taken for weights, and lent by a link.
	largestCopied = 256 << 20
	// largestSettings is the size up to which a file of settings is searched for keys.
	largestSettings = 64 << 10
)

var (
	keyFile = regexp.MustCompile(`^\.env|\.(env|pem|key|p12|pfx)$|^\.(netrc|npmrc|pypirc)$|` +
		`^(secrets?|credentials?)\b`)
	settingsFile = regexp.MustCompile(`^\.?[^.]*$|\.(json|ya?ml|toml|ini|cfg|conf|properties|txt|sh)$|` +
		`secret|credential|key|token|settings|config`)
	installed = regexp.MustCompile(`/(site-packages|node_modules)/`)
	source    = regexp.MustCompile(`\.(py|pyi|ipynb|[cm]?[jt]sx?|go|rs|rb|java|kt|scala|swift|cs|c|cc|cpp|h|hpp|` +
		`php|pl|lua|jl|r|R|exs?|sh|cue|jsonnet|libsonnet)$`)
)

// IsSource reports whether a file is named as source code is.
func IsSource(name string) bool { return source.MatchString(name) }

// isLinked reports whether one of today's files is too large to copy, or may hold a key.
// People upload their runs, so no key may be written there.
func isLinked(today string, info fs.FileInfo) bool {
	name := strings.ToLower(info.Name())
	switch {
	case info.Size() > largestCopied:
		return true
	case installed.MatchString(filepath.ToSlash(today)):
		return false
	case keyFile.MatchString(name):
		return true
	case info.Size() > largestSettings || !settingsFile.MatchString(name):
		return false
	}
	content, _ := os.ReadFile(today) // then it cannot be copied either
	return redact.Secret(string(content))
}

// isPiece reports whether a file is one that a ceremony sealed, which cannot be made again.
func isPiece(path string) bool {
	if installed.MatchString(filepath.ToSlash(path)) {
		return false
	}
	content, err := text.Read(path, limit.Text)
	if err != nil {
		return false
	}
	_, err = seal.Parse(content)
	return err == nil
}

// withheld reports whether a path of the work tree is never lent: it is masterwork's own, or a tool's cache.
func (r lender) withheld(today string) bool {
	own := []string{r.plan.Runs}
	for _, name := range []string{workshop.Runs, workshop.Ledger, workshop.Served} {
		own = append(own, filepath.Join(r.Root, name))
	}
	name := filepath.Base(today)
	// A folder that once took runs by --runs-dir has copies of its own.
	return name == refsFolder || proc.ShapesNothing(name) ||
		slices.ContainsFunc(own, func(folder string) bool { return isInside(folder, today) })
}

// useless reports whether a path of the work tree is not worth a loan.
// An empty folder is worth one, as a program may write there.
func (r lender) useless(today string) bool {
	if r.withheld(today) || disk.Exists(filepath.Join(today, refsFolder)) || !disk.Exists(today) {
		return true
	}
	if slices.ContainsFunc(strings.Split(disk.Rel(r.Root, today), "/"), isLitter) {
		return true
	}
	hasFiles, hasLitter := contents(today)
	return hasLitter && !hasFiles
}

// isLitter reports whether a file or folder of this name is a tool's cache, or an editor's own.
// Bytecode would bring today's code to the baseline, and the rest would stamp every run for nothing.
func isLitter(name string) bool {
	return proc.ShapesNothing(name) ||
		slices.Contains([]string{".DS_Store", "Thumbs.db", ".idea", ".vscode", ".coverage", ".gitignore"}, name) ||
		slices.Contains([]string{".pyc", ".pyo", ".swp", ".swo"}, filepath.Ext(name)) ||
		strings.HasSuffix(name, "~")
}

// contents looks under a path until it finds a file that is not litter.
func contents(root string) (hasFiles, hasLitter bool) {
	_ = filepath.WalkDir(root, func(_ string, entry fs.DirEntry, _ error) error {
		switch {
		case entry == nil:
		case isLitter(entry.Name()):
			hasLitter = true
			if entry.IsDir() {
				return filepath.SkipDir
			}
		case !entry.IsDir():
			hasFiles = true
			return filepath.SkipAll
		}
		return nil
	})
	return hasFiles, hasLitter
}
