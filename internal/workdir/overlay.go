package workdir

import (
	"errors"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
)

// Lay copies files into a copy of a workdir. sources has each one's path, by the name that it takes there.
// lift puts back what was under those names, whatever has been done to them since.
func Lay(dir string, sources map[string]string) (lift func() error, err error) {
	return layEach(dir, slices.Sorted(maps.Keys(sources)), func(root *os.Root, name string) error {
		return copyIn(root, filepath.FromSlash(name), sources[name])
	})
}

// layEach has put fill each name, once it holds what was there.
func layEach(dir string, names []string, put func(root *os.Root, name string) error) (lift func() error, err error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	var replaced, made []string
	for _, name := range names {
		top, absent := inTheWay(root, name)
		replaced = append(replaced, top)
		made = append(made, absent...)
	}
	putBack, err := Hold(dir, replaced)
	if err != nil {
		return nil, err
	}
	for _, name := range names {
		if err := put(root, name); err != nil {
			return nil, err
		}
	}
	return func() error { return errors.Join(putBack(), removeEmpty(dir, made)) }, nil
}

// inTheWay returns what a file of this name replaces, which may be a link or a file where a folder must be.
// It also returns the folders above the name that are absent.
func inTheWay(root *os.Root, name string) (top string, absent []string) {
	top = name
	for folder := path.Dir(name); folder != "."; folder = path.Dir(folder) {
		info, err := root.Lstat(filepath.FromSlash(folder))
		if err != nil {
			absent = append(absent, folder)
		} else if !info.IsDir() {
			top, absent = folder, nil
		}
	}
	return top, absent
}

func copyIn(root *os.Root, name, source string) error {
	info, err := os.Stat(source)
	if err != nil {
		return err
	}
	data, err := os.ReadFile(source)
	if err != nil {
		return err
	}
	if err := errors.Join(clearWay(root, name), root.RemoveAll(name)); err != nil {
		return err
	}
	return root.WriteFile(name, data, 0o666|info.Mode().Perm()&0o111)
}

// removeEmpty leaves a folder in which the arm has put files of its own.
func removeEmpty(dir string, folders []string) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	for _, folder := range slices.Backward(slices.Sorted(slices.Values(folders))) {
		_ = root.Remove(filepath.FromSlash(folder)) // it fails for one that is not empty
	}
	return nil
}
