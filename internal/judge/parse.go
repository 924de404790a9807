package judge

import (
	"encoding/json"
	"strings"

	"github.com/masterwork/masterwork/internal/scene"
	"github.com/masterwork/masterwork/internal/text"
)

// An answer is a JSON object that has a label.
type answer struct {
	raw, reason string
	labels      []string
}

// parse returns the judge's label and its reason, or no label and what was wrong.
// Only one structured answer counts, and not one quoted from the material.
func parse(r *scene.Rubric, reply, material string) (label, reason string) {
	var found []answer
	for rest, n := reply, 0; ; n++ {
		start := strings.IndexByte(rest, '{')
		if start < 0 {
			break
		}
		if n == 1000 {
			return "", "the answer is not one JSON object"
		}
		a, size := readObject(rest[start:])
		rest = rest[start+max(size, 1):]
		if a.labels != nil {
			found = append(found, a)
		}
	}
	switch {
	case len(found) == 0:
		return "", "the answer holds no JSON object with a label"
	case len(found) > 1 || len(found[0].labels) > 1:
		return "", "the judge gave two answers"
	}
	a := found[0]
	around := strings.Trim(strings.Replace(reply, a.raw, "", 1), "`\r\n\t ")
	alone := around == "" || strings.EqualFold(around, "json")
	if quoted(a, material, alone) || strings.Contains(around, `"label"`) {
		return "", "the answer's JSON is not plainly the judge's own"
	}
	known, ok := r.Find(a.labels[0])
	if !ok {
		return "", "the label is not one of the rubric's"
	}
	return known.Name, text.Head(a.reason, 2000)
}

// quoted needs less likeness in an object that stands among prose.
func quoted(a answer, material string, alone bool) bool {
	bare := func(s string) string {
		unspaced := strings.Join(strings.Fields(s), "")
		return strings.ToLower(strings.NewReplacer(`"`, "", `'`, "", `\`, "").Replace(unspaced))
	}
	material = bare(material)
	label := bare("label:" + a.labels[0])
	reason := bare(a.reason)
	if alone && reason == "" {
		return strings.Contains(material, bare(a.raw))
	}
	if alone {
		reason = "reason:" + reason
	}
	return strings.Contains(material, label) && strings.Contains(material, reason)
}

// readObject reads the object that s begins with, key by key, since a key may come twice.
// size is 0 if there is none.
func readObject(s string) (a answer, size int) {
	dec := json.NewDecoder(strings.NewReader(s))
	if _, err := dec.Token(); err != nil {
		return answer{}, 0
	}
	for dec.More() {
		key, err := dec.Token()
		var raw json.RawMessage
		if err != nil || dec.Decode(&raw) != nil {
			return answer{}, 0
		}
		value := string(raw)
		_ = json.Unmarshal(raw, &value) // a number or a boolean stays as it was written
		switch name, _ := key.(string); strings.ToLower(name) {
		case "label":
			if string(raw) == "null" {
				value = ""
			}
			a.labels = append(a.labels, value)
		case "reason":
			a.reason = value
		}
	}
	if _, err := dec.Token(); err != nil {
		return answer{}, 0
	}
	size = int(dec.InputOffset())
	a.raw = s[:size]
	return a, size
}
