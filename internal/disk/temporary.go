package disk

import (
	"crypto/rand"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
)

const temporaryEnding = ".masterwork.tmp"

// swept holds the folders that this process has cleared of leftovers.
var swept sync.Map

// temporary makes an empty file beside path, which no sweep removes until it is released.
func temporary(path string) (f *os.File, release func(), err error) {
	dir := filepath.Dir(path)
	if _, done := swept.LoadOrStore(dir, true); !done {
		sweep(dir)
	}
	for {
		name := filepath.Join(dir, "."+filepath.Base(path)+"."+rand.Text()[:10]+temporaryEnding)
		f, err = os.Create(name)
		if err != nil {
			return nil, nil, err
		}
		release = claim(name)
		if Exists(name) {
			return f, release, nil
		}
		// Another process swept it before it was claimed.
		release()
		_ = f.Close()
	}
}

// sweep removes the temporary files of writers that were killed.
func sweep(dir string) {
	entries, _ := os.ReadDir(dir) // what cannot be listed stays
	for _, e := range entries {
		if name := e.Name(); name[0] == '.' && strings.HasSuffix(name, temporaryEnding) && e.Type().IsRegular() {
			removeUnclaimed(filepath.Join(dir, name))
		}
	}
}

// Remove deletes a temporary folder, also where a program made parts of it read-only.
func Remove(dir string) {
	if os.RemoveAll(dir) == nil {
		return
	}
	_ = filepath.WalkDir(dir, func(path string, d fs.DirEntry, _ error) error {
		if d != nil && d.IsDir() {
			_ = os.Chmod(path, 0o700)
		}
		return nil
	})
	_ = os.RemoveAll(dir) // what stays is left to the system
}
