package recorded

import (
	"archive/zip"
	"cmp"
	"io"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/klauspost/compress/zstd"

	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/limit"
)

// An evalZip is an Inspect log in its .eval container.
type evalZip struct {
	*zip.ReadCloser
	name    string
	members map[string]*zip.File
}

func openZip(f *file) (*evalZip, error) {
	archive, err := zip.OpenReader(f.path)
	if err != nil {
		return nil, fault.At(f.name, "the archive is damaged: %v", err).
			Hint("it may have been cut short; copy it again once the run has ended")
	}
	archive.RegisterDecompressor(zstd.ZipMethodWinZip, zstd.ZipDecompressor())
	z := &evalZip{ReadCloser: archive, name: f.name, members: map[string]*zip.File{}}
	for _, member := range archive.File {
		z.members[member.Name] = member // Inspect replaces a member by appending it
	}
	return z, nil
}

// header names the member that describes the run. An unfinished log has only its start.
func (z *evalZip) header() string {
	for _, name := range []string{"header.json", "_journal/start.json"} {
		if z.members[name] != nil {
			return name
		}
	}
	return ""
}

func (z *evalZip) decode(name string, into any) error {
	place := z.name + ": " + name
	if z.members[name].UncompressedSize64 > limit.CasesFile {
		return fault.At(place, "is larger than the limit of %s", limit.Size(limit.CasesFile)).
			Hint("export the scores as a table")
	}
	var content strings.Builder
	in, err := z.members[name].Open()
	if err == nil {
		defer in.Close()
		_, err = io.Copy(&content, in) // which stops at the declared size
	}
	if err != nil {
		return fault.At(place, "cannot be unpacked: %v", err).Hint("copy the log again")
	}
	return decode(place, strictJSON(content.String()), into)
}

// log reads the header and every sample. A sample is samples/NAME.json, or in
// the chunked layout samples/NAME/sample.json, with its metadata and events beside it.
func (z *evalZip) log() (log inspectLog, err error) {
	if z.header() == "" {
		return log, fault.At(z.name, "is an archive, and not an Inspect log").
			Hint("unpack an archive, and export a spreadsheet as CSV")
	}
	if err := z.decode(z.header(), &log); err != nil {
		return log, err
	}
	names := slices.Sorted(maps.Keys(z.members))
	chunks := map[string][]string{} // by the sample's folder
	for _, name := range names {
		if dir := path.Dir(name); path.Base(dir) == "events" && chunkNumber(name) >= 0 {
			chunks[path.Dir(dir)] = append(chunks[path.Dir(dir)], name)
		}
	}
	for _, name := range names {
		if !strings.HasPrefix(name, "samples/") || !isSample(name) {
			continue
		}
		var sample inspectSample
		if err := z.decode(name, &sample); err != nil {
			return log, err
		}
		if beside := path.Dir(name) + "/metadata.json"; z.members[beside] != nil {
			if err := z.decode(beside, &sample.Metadata); err != nil {
				return log, err
			}
		}
		parts := chunks[path.Dir(name)]
		slices.SortFunc(parts, func(a, b string) int { return cmp.Compare(chunkNumber(a), chunkNumber(b)) })
		for _, part := range parts {
			var events []inspectEvent
			if err := z.decode(part, &events); err != nil {
				return log, err
			}
			sample.Events = append(sample.Events, events...)
		}
		log.Samples = append(log.Samples, sample)
	}
	return log, nil
}

// isSample goes by the end of the name, since an id may hold slashes.
func isSample(name string) bool {
	stem, _ := strings.CutSuffix(strings.TrimSuffix(name, "/sample.json"), ".json")
	epochless := strings.TrimRight(stem, "0123456789")
	return epochless != stem && stem != name && strings.HasSuffix(epochless, "_epoch_")
}

func chunkNumber(name string) int {
	n, err := strconv.Atoi(strings.TrimSuffix(path.Base(name), ".json"))
	if err != nil {
		return -1
	}
	return n
}
