package comment

import (
	"crypto/sha256"
	"fmt"
	"strings"
)

// A marker is a comment's hidden first line, which says what it is about and which job wrote it.
type marker struct {
	spec, commit string
	// run is the id of the job's workflow run. A later one has a higher id.
	run uint64
}

const markerEnd = "commit=%s run=%d -->\n"

func (m marker) String() string { return markerStart(m.spec) + fmt.Sprintf(markerEnd, m.commit, m.run) }

// markerStart hashes the path, since that could end the HTML comment.
func markerStart(spec string) string {
	hash := sha256.Sum256([]byte(spec))
	return fmt.Sprintf("<!-- masterwork spec=%x ", hash[:8])
}

// readMarker reports whether a comment begins with one of this spec.
func readMarker(spec, body string) (m marker, found bool) {
	rest, found := strings.CutPrefix(body, markerStart(spec))
	if !found {
		return marker{}, false
	}
	m.spec = spec
	_, _ = fmt.Sscanf(rest, markerEnd, &m.commit, &m.run) // any job may replace one that was cut short
	return m, true
}
