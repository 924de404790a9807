// Package text reads files as people save them, and words things for a terminal.
package text

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/limit"
)

// Read returns a file as UTF-8 with no BOM and with LF line ends, so that a
// Windows checkout is the same experiment.
func Read(path string, most int64) (string, error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return "", Absent(path)
	case err != nil:
		return "", err
	case !info.Mode().IsRegular():
		return "", fault.At(Path(path), "is not a regular file").Hint("name a file, not a folder or a device")
	case info.Size() > most:
		return "", fault.At(Path(path), "is larger than the limit of %s", limit.Size(most)).
			Hint("check that this is the file you meant; long lists of cases belong in one or more cases files")
	}
	f, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer f.Close()
	var raw bytes.Buffer
	raw.Grow(int(info.Size()) + bytes.MinRead)
	if _, err := raw.ReadFrom(io.LimitReader(f, most)); err != nil {
		return "", err
	}
	s, err := Decode(raw.Bytes())
	if err != nil {
		return "", fault.Within(Path(path), err)
	}
	return s, nil
}

// Absent says that a file does not exist, and names a neighbour if one is close.
func Absent(path string) error {
	err := fault.At(Path(path), "no such file")
	entries, _ := os.ReadDir(filepath.Dir(path)) // with no listing there is no suggestion
	var names []string
	for _, e := range entries {
		names = append(names, e.Name())
	}
	if near := Closest(filepath.Base(path), names); near != "" {
		return err.Hint("did you mean %q?", near)
	}
	return err.Hint("check the path; one inside a spec is relative to the file that names it")
}

// Decode is [Read] for bytes already in hand.
func Decode(raw []byte) (string, error) {
	if enc := encodingOf(raw); enc != nil {
		if line := mixedAt(raw, enc); line > 0 {
			return "", fault.New("line %d is not UTF-8, though other lines are", line).
				Hint("save the whole file as UTF-8")
		}
		var err error
		raw, err = enc.NewDecoder().Bytes(raw)
		if err != nil {
			return "", err
		}
	}
	if bytes.IndexByte(raw, 0) >= 0 {
		return "", fault.New("is not a text file").Hint("save it as UTF-8 text; export a spreadsheet as CSV")
	}
	s := strings.ReplaceAll(strings.TrimLeft(string(raw), "\ufeff"), "\r\n", "\n")
	if !strings.Contains(s, "\n") {
		s = strings.ReplaceAll(s, "\r", "\n")
	}
	return s, nil
}

// encodingOf returns nil for UTF-8.
func encodingOf(raw []byte) encoding.Encoding {
	starts := func(prefix string) bool { return bytes.HasPrefix(raw, []byte(prefix)) }
	wide := len(raw) >= 4 && len(raw)%2 == 0
	switch {
	case starts("\xff\xfe"), wide && raw[0] != 0 && raw[1] == 0 && raw[2] != 0 && raw[3] == 0:
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	case starts("\xfe\xff"), wide && raw[0] == 0 && raw[1] != 0 && raw[2] == 0 && raw[3] != 0:
		return unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	case utf8.Valid(raw), bytes.IndexByte(raw, 0) >= 0:
		return nil
	}
	return charmap.Windows1252
}

// mixedAt finds the first broken line of a file that also holds real UTF-8.
// Read as Windows-1252, such a file would be garbled in silence.
func mixedAt(raw []byte, enc encoding.Encoding) int {
	if enc != charmap.Windows1252 {
		return 0
	}
	n, broken, sound := 0, 0, false
	for line := range bytes.Lines(raw) {
		n++
		if utf8.Valid(line) {
			sound = sound || utf8.RuneCount(line) < len(line)
		} else if broken == 0 {
			broken = n
		}
	}
	if !sound {
		return 0
	}
	return broken
}
