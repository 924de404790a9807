package e2e

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"math"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/masterwork/masterwork/internal/differ"
)

// releasedStamps is spelt out and never grows, because a stamp of any other name is allowed.
var releasedStamps = strings.Fields(`simulated diagnostic rescored recorded standing partial_ref nonstandard
	cases_seen tried self_judged unqualified_judge relabelled allow_missing allow_nonstandard allow_self_judged
	allow_seen attempt stopped_early unchanged typical worse_within_margin signed missing failed retried
	truncated unembedded`)

// omittedFields are those that a released record leaves out when they are empty.
// They are pinned as null, or a warning that appeared would pass for a new field.
var omittedFields = strings.Fields("ungated signatures warnings rescored gate attempts unit setpoints judge")

var (
	datePattern      = regexp.MustCompile(`\d{4}-\d\d-\d\d(T[\d:.]+Z)?`)
	entryNamePattern = regexp.MustCompile(`\d{8}T\d{6}Z(.*)-[0-9a-f]{10}\.`)
)

// A watcher reads what masterwork stores in a workshop, without the parts that are random.
type watcher struct {
	root      string
	files     object   // as they were last read, by their path from root
	newStamps []string // that the release does not have
}

// changes returns the records, tables and ledger entries that differ since it was last called.
// A file that is gone is nil.
func (w *watcher) changes() (object, error) {
	before := w.files
	w.files = object{}
	err := fs.WalkDir(os.DirFS(w.root), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
		case entry.IsDir() && name != "." && strings.HasPrefix(entry.Name(), "."):
			return fs.SkipDir
		case entry.Name() == "record.json", inLedger(name):
			w.files[name], err = w.readJSON(name)
		case entry.Name() == "cases.arrow": // The release wrote none, and a new file is allowed as a new field is.
		case path.Ext(name) == ".arrow" && path.Base(path.Dir(name)) != "gates":
			w.files[name], err = w.readTable(name)
		}
		return err
	})
	changed := object{}
	for name := range before {
		changed[name] = nil
	}
	for name, content := range w.files {
		changed[name] = content
		if oneLine(content) == oneLine(before[name]) {
			delete(changed, name)
		}
	}
	return changed, err
}

func inLedger(name string) bool {
	return strings.Contains("/"+name, "/ledger/") && path.Ext(name) == ".json"
}

func (w *watcher) readJSON(name string) (any, error) {
	data, err := os.ReadFile(filepath.Join(w.root, name))
	if err != nil {
		return nil, err
	}
	var content any
	err = json.Unmarshal(data, &content)
	return w.normal("", content), err
}

func (w *watcher) readTable(name string) (any, error) {
	file := filepath.Join(w.root, name)
	var printed bytes.Buffer
	if err := printArrow(&printed, file); err != nil {
		return nil, err
	}
	rows := []any{}
	for decoder := json.NewDecoder(&printed); decoder.More(); {
		var row object
		err := decoder.Decode(&row)
		if archive, has := row["changes"].(string); has {
			row["changes"], err = unpacked(filepath.Join(filepath.Dir(file), archive))
		}
		if err != nil {
			return nil, err
		}
		rows = append(rows, row)
	}
	return w.normal("", rows), nil
}

// unpacked stands in for the name of an archive, which depends on the umask and on Go's gzip.
func unpacked(file string) (string, error) {
	data, err := os.ReadFile(file)
	if err != nil {
		return "", err
	}
	zip, err := gzip.NewReader(bytes.NewReader(data))
	if err != nil {
		return "", err
	}
	var listing []string
	for archive := tar.NewReader(zip); ; {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return strings.Join(listing, ", "), nil
		}
		if err != nil {
			return "", err
		}
		content, err := io.ReadAll(archive)
		if err != nil {
			return "", err
		}
		listing = append(listing, header.Name+"="+header.PAXRecords["comment"]+string(content))
	}
}

// normal replaces what is random in the value of a field.
func (w *watcher) normal(field string, value any) any {
	if value != nil && slices.Contains([]string{"seconds", "journal", "mark"}, field) {
		return "<" + field + ">"
	}
	switch value := value.(type) {
	case string:
		return datePattern.ReplaceAllString(strings.ReplaceAll(value, w.root, "<work>"), "<date>")
	case float64:
		if math.Abs(value) < 1e-12 && field != "p_accept" {
			return 0.0
		}
		rounded, _ := strconv.ParseFloat(strconv.FormatFloat(value, 'g', 9, 64), 64)
		return rounded
	case []any:
		return w.normalList(field, value)
	case object:
		fields := object{}
		if _, isRecord := value["exceptions"]; isRecord {
			for _, name := range omittedFields {
				fields[name] = nil
			}
		}
		for name, inner := range value {
			fields[name] = w.normal(name, inner)
		}
		return fields
	}
	return value
}

func (w *watcher) normalList(field string, list []any) []any {
	kept := []any{}
	for _, item := range list {
		row, _ := item.(object)
		if row["axis"] == "seconds" {
			continue
		}
		if stamp, isText := item.(string); isText && field == "stamps" {
			name, _, _ := strings.Cut(stamp, "=")
			if !slices.Contains(releasedStamps, name) {
				w.newStamps = append(w.newStamps, name)
				continue
			}
		}
		kept = append(kept, w.normal("", item))
	}
	return kept
}

// A step is one command of a scenario, and what it did.
type step struct {
	args     []string
	exit     int
	stdout   string
	requests []string
	inOrder  bool
	written  object
}

// describe returns the content of a step's golden file. When it is brief, long lists are digests.
func (w *watcher) describe(s step, brief bool) object {
	files := object{}
	ledger := []any{}
	for name, content := range s.written {
		rows, isTable := content.([]any)
		switch {
		case inLedger(name):
			ledger = append(ledger, w.describeEntry(name, content))
		case isTable:
			files[name] = describeTable(rows, brief)
		default:
			files[name] = content
		}
	}
	slices.SortFunc(ledger, func(a, b any) int { return strings.Compare(entryOrder(a), entryOrder(b)) })
	described := object{
		"command":  strings.Join(s.args, " "),
		"exit":     s.exit,
		"written":  slices.Sorted(maps.Keys(files)),
		"files":    files,
		"ledger":   ledger,
		"requests": describeRequests(s, brief),
	}
	var printed any
	if json.Unmarshal([]byte(s.stdout), &printed) == nil {
		printed = w.normal("", printed)
		described["stdout"] = w.onlyOnce(printed)
	}
	fields, _ := printed.(object)
	if fields["verdict"] != nil {
		described["verdict"] = fields["verdict"]
	}
	if fields["record"] != nil {
		fields["record"] = w.onlyOnce(fields["record"])
	}
	return described
}

// onlyOnce points to the record.json that holds a record, so that each value is written in one place.
func (w *watcher) onlyOnce(value any) any {
	fields, _ := value.(object)
	for name, content := range w.files {
		record, _ := content.(object)
		// A record that the release wrote lacks the fields that are null today.
		if path.Base(name) == "record.json" && record["run"] == fields["run"] && differ.Values(record, value) == nil {
			return "the same as " + name
		}
	}
	return value
}

func (w *watcher) describeEntry(name string, content any) object {
	fields, _ := content.(object)
	entry := object{"file": entryNamePattern.ReplaceAllString(name, "<date>$1-<id>.")}
	maps.Copy(entry, fields)
	if record, has := entry["record"]; has {
		entry["record"] = w.onlyOnce(record)
	}
	return entry
}

// entryOrder uses neither the time in an entry's name nor any field that may be added.
func entryOrder(entry any) string {
	fields := entry.(object)
	return oneLine([]any{fields["file"], fields["number"], fields["round"]})
}

// describeTable gives a table by its columns. A column with a single value is written as that value.
func describeTable(rows []any, brief bool) object {
	if !brief {
		return object{"rows": rows}
	}
	columns := map[string][]any{}
	for _, row := range rows {
		for name, value := range row.(object) {
			columns[name] = append(columns[name], value)
		}
	}
	described := object{}
	for name, values := range columns {
		first := oneLine(values[0])
		switch {
		case name == "stamps":
			described[name] = stampsByArm(rows)
		case !slices.ContainsFunc(values, func(value any) bool { return oneLine(value) != first }):
			described[name] = values[0]
		case len(values) <= 100 && len(oneLine(values)) <= 600:
			described[name] = values
		default:
			described[name] = digest(values)
		}
	}
	return object{"rows": len(rows), "columns": described}
}

// stampsByArm spells out each list of stamps that an arm's rows carry, and says which rows carry it.
func stampsByArm(rows []any) (lines []any) {
	type group struct{ arm, stamps string }
	var groups []group
	counts := map[group]int{}
	axes := map[group][]string{}
	for _, item := range rows {
		row := item.(object)
		g := group{fmt.Sprint(row["arm"]), fmt.Sprint(row["stamps"])}
		if counts[g] == 0 {
			groups = append(groups, g)
		}
		counts[g]++
		if axis, has := row["axis"].(string); has && !slices.Contains(axes[g], axis) {
			axes[g] = append(axes[g], axis)
		}
	}
	for _, g := range groups {
		where := strings.Join(append([]string{"rows"}, axes[g]...), " ")
		lines = append(lines, fmt.Sprintf("%s carries the stamps %s on %d %s", g.arm, g.stamps, counts[g], where))
	}
	return lines
}

// describeRequests keeps each body as text, because not one byte of a request may change.
func describeRequests(s step, brief bool) object {
	requests := slices.Clone(s.requests)
	if !s.inOrder {
		slices.Sort(requests)
	}
	bodies := []any{}
	for _, body := range requests {
		bodies = append(bodies, body)
	}
	described := object{"count": len(bodies), "in_order": s.inOrder, "bodies": bodies}
	if brief && len(oneLine(bodies)) > 3500 {
		described["bodies"] = digest(bodies)
		described["first"] = fmt.Sprintf("%.600s", requests[0])
	}
	return described
}
