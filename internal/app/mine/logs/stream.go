package logs

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"strings"

	"github.com/klauspost/compress/zstd"
	"github.com/segmentio/encoding/json"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// largest bounds a line of a log, or a conversation of an export, since each is held whole.
const largest = 32 << 20

const tooLarge = "record over 32 MiB"

// open returns a file's text. PowerShell saves a program's output as UTF-16, with a byte order mark.
func (f *file) open() (in *bufio.Reader, done func(), err error) {
	raw, err := f.raw()
	if err != nil {
		return nil, nil, err
	}
	var data io.Reader = raw
	done = func() { _ = raw.Close() }
	if strings.HasSuffix(f.name, ".zst") {
		z, err := zstd.NewReader(raw, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(128<<20))
		if err != nil {
			done()
			return nil, nil, err
		}
		data, done = z, func() { z.Close(); _ = raw.Close() }
	}
	decoded := transform.NewReader(bufio.NewReaderSize(data, 64<<10), unicode.BOMOverride(transform.Nop))
	return bufio.NewReaderSize(decoded, 64<<10), done, nil
}

// lines visits the lines of the current file that are not blank, until visit returns false.
// A line is valid during its visit, and nil if it is too large.
func (r *reader) lines(visit func(n int, line []byte) bool) error {
	in, done, err := r.file.open()
	if err != nil {
		return err
	}
	defer done()
	var long []byte
	for n := 1; !r.stopped(); n++ {
		line, err := in.ReadSlice('\n')
		if errors.Is(err, bufio.ErrBufferFull) {
			long = append(long[:0], line...)
			for errors.Is(err, bufio.ErrBufferFull) && !r.stopped() {
				line, err = in.ReadSlice('\n')
				long = gather(long, line)
			}
			line = long
		}
		if len(line) > largest {
			line = nil
		} else {
			line = bytes.TrimSpace(line)
			if len(line) == 0 && err == nil {
				continue
			}
			if len(line) == 0 {
				return unlessEOF(err)
			}
		}
		if !visit(n, line) {
			return nil
		}
		if err != nil {
			return unlessEOF(err)
		}
	}
	return nil
}

// gather appends until the record is known to be too large. It doubles, which leaves less garbage than append.
func gather(record, more []byte) []byte {
	more = more[:min(len(more), largest+1-len(record))]
	if need := len(record) + len(more); need > cap(record) {
		record = append(make([]byte, 0, min(2*need, largest+1)), record...)
	}
	return append(record, more...)
}

func unlessEOF(err error) error {
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

// decode copies strings, but leaves a json.RawMessage pointing into data.
func decode(data []byte, v any) error {
	rest, err := json.Parse(data, v, json.DontCopyRawMessage|json.DontMatchCaseInsensitiveStructFields)
	if err == nil && len(rest) > 0 {
		return errors.New("more follows the value")
	}
	return err
}

// record decodes a record, or reports why it could not.
func (r *reader) record(data []byte, line int, v any) bool {
	switch {
	case data == nil:
		r.skip(Corrupt, tooLarge, line)
	case decode(data, v) == nil:
		return true
	case json.Valid(data):
		r.skip(Unknown, "record of another shape", line)
	default:
		r.skip(Corrupt, "record that is not JSON", line)
	}
	return false
}

func isList(raw []byte) bool { return len(raw) > 0 && raw[0] == '[' }

// plain is a JSON string's text, or any other value as it is written.
func plain(raw []byte) (s string) {
	if len(raw) > 0 && decode(raw, &s) != nil {
		return string(raw)
	}
	return s
}

const cutShort = "file that is cut short or cannot be read"
