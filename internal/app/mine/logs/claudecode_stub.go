package logs

import (
	"io"
	"path"
	"regexp"
	"strings"
)

var savedAs = regexp.MustCompile(`tool-results[/\\]+([\w.-]+\w)`)

// persisted returns the whole of a result for which the log has a stub. The path in the stub is
// never opened: only its last name is looked up, among the files that were found beside the session.
func (r *reader) persisted(content string, line int) string {
	if !strings.HasPrefix(content, "<persisted-output>") {
		return content
	}
	session := strings.TrimSuffix(r.file.name, ".jsonl")
	if before, _, found := strings.Cut(session, "/subagents/"); found {
		session = before
	}
	if m := savedAs.FindStringSubmatch(content); m != nil {
		if f := r.results[path.Join(session, "tool-results", m[1])]; f != nil {
			if whole, ok := f.whole(); ok {
				return whole
			}
		}
	}
	r.skip(Unopened, "large result, of which the stub is kept", line)
	return content
}

func (f *file) whole() (string, bool) {
	in, err := f.raw()
	if err != nil {
		return "", false
	}
	defer in.Close()
	var text strings.Builder
	n, err := io.Copy(&text, io.LimitReader(in, largest+1))
	return text.String(), err == nil && n <= largest
}
