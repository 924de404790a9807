// Package disk writes files so that a crash leaves the old one or the new one.
package disk

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"

	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/text"
)

// Stream replaces the file at path with what fill writes.
func Stream(path string, fill func(io.Writer) error) error {
	if err := replace(path, fill); err != nil {
		return Unwritable(path, err)
	}
	return nil
}

// Unwritable words a failure to save.
func Unwritable(path string, err error) error {
	if pathErr, ok := errors.AsType[*os.PathError](err); ok {
		err = pathErr.Err
	}
	return fault.At(text.Path(path), "cannot be written: %v", err).
		Hint("free some space or fix the folder, then run the same command again")
}

func replace(path string, fill func(io.Writer) error) error {
	dir := filepath.Dir(path)
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	f, release, err := temporary(path)
	if err != nil {
		return err
	}
	defer release()
	defer os.Remove(f.Name())
	w := bufio.NewWriterSize(f, 64<<10)
	if err := errors.Join(fill(w), w.Flush(), f.Sync(), f.Close()); err != nil {
		return err
	}
	if err := os.Rename(f.Name(), path); err != nil {
		return err
	}
	if d, err := os.Open(dir); err == nil {
		_ = d.Sync() // Windows cannot sync a folder
		return d.Close()
	}
	return nil
}

// Write replaces the file at path with data.
func Write(path string, data []byte) error {
	return Stream(path, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
}

// JSON spells v for people to read.
func JSON(v any) ([]byte, error) {
	var buf bytes.Buffer
	enc := json.NewEncoder(&buf)
	enc.SetEscapeHTML(false)
	enc.SetIndent("", "  ")
	err := enc.Encode(v)
	return buf.Bytes(), err
}

// WriteJSON replaces the file at path with v.
func WriteJSON(path string, v any) error {
	data, err := JSON(v)
	if err != nil {
		return err
	}
	return Write(path, data)
}

// ReadJSON reads a stored file into v, if its format is at most known.
func ReadJSON(path string, known int, v any) error {
	data, err := ReadStored(path)
	if err != nil {
		return err
	}
	var head struct{ Format int }
	if err := json.Unmarshal(data, &head); err != nil {
		return damaged(path, err.Error())
	}
	if head.Format < 1 || head.Format > known {
		return fault.Newer(text.Path(path), head.Format, known)
	}
	if err := json.Unmarshal(data, v); err != nil {
		return damaged(path, err.Error())
	}
	return nil
}

// ReadStored reads a text file that masterwork wrote. A crash can leave one full of NUL bytes.
func ReadStored(path string) ([]byte, error) {
	content, err := text.Read(path, 1<<30)
	// Only a fault in decoding has no place of its own. Its hint is meant for a file that a user wrote.
	if undecoded, ok := errors.AsType[*fault.Error](err); ok && undecoded.Place == "" {
		return nil, damaged(path, "it is not text")
	}
	return []byte(content), err
}

func damaged(path, how string) error {
	return fault.Altered(text.Path(path), "is damaged: %s", how).
		Hint("masterwork wrote this file; restore it from git or a backup")
}

// Exists reports whether anything lies at path.
func Exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// Abs returns the one spelling of a path: absolute, with the links in its folders followed.
func Abs(path string) string {
	abs, err := filepath.Abs(path)
	if err != nil {
		return path
	}
	dir := filepath.Dir(abs)
	if resolved, err := filepath.EvalSymlinks(dir); err == nil {
		dir = resolved
	} else if dir != abs {
		dir = Abs(dir)
	}
	return filepath.Join(dir, filepath.Base(abs))
}

// Rel spells path from base for storing, with forward slashes.
func Rel(base, path string) string {
	if rel, err := filepath.Rel(base, path); err == nil {
		path = rel
	}
	return filepath.ToSlash(path)
}
