package rescore

import (
	"path/filepath"
	"strings"
)

const folderInfix = "-rescored-"

// FolderName is that of the run with this id that is made from the run in the folder source.
func FolderName(source, id string) string { return filepath.Base(source) + folderInfix + id }

// SourceBeside is the folder that a rescored run was made from, if the two lie side by side. It need not exist.
// It is empty if the name is none that [FolderName] gives.
func SourceBeside(dir string) string {
	name := filepath.Base(dir)
	at := strings.LastIndex(name, folderInfix)
	if at < 0 {
		return ""
	}
	return filepath.Join(filepath.Dir(dir), name[:at])
}
