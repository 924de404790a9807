package judge

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/chat"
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
	a, wrong := readAnswer(reply, material)
	if wrong != "" {
		a, wrong = readAnswer(mendStrings(reply), material)
	}
	if wrong != "" {
		framed, ok := readFrame(reply, material)
		if !ok {
			return "", wrong
		}
		a = framed
	}
	known, ok := r.Find(a.labels[0])
	if !ok {
		return "", "the label is not one of the rubric's"
	}
	return known.Name, text.Head(a.reason, 2000)
}

// endOfAnswer is what a broken answer leaves after an object that its reason quotes.
var endOfAnswer = regexp.MustCompile(`^[^{]*"\s*\}`)

// otherLabel matches a label that is given outside the object, in quotes or in prose.
var otherLabel = regexp.MustCompile(`"label"|\blabel\**: *\w`)

// parseReply also looks at what was cut from a reply as reasoning. A judge that quotes a closing marker from
// the material has its own answer cut away, and what is left is the material's.
func parseReply(r *scene.Rubric, reply chat.Reply, material string) (label, reason string) {
	label, reason = parse(r, reply.Text, material)
	reasoned := func(other string) bool { return other != label && holdsLabel(reply.Reasoning, other) }
	if label != "" && holdsLabel(material, label) && slices.ContainsFunc(r.Names(), reasoned) {
		return "", "the judge gave two answers"
	}
	return label, reason
}

// readAnswer returns the one JSON object with a label, or what was wrong.
func readAnswer(reply, material string) (a answer, wrong string) {
	var found []answer
	for rest, n := reply, 0; ; n++ {
		start := strings.IndexByte(rest, '{')
		if start < 0 {
			break
		}
		if n == 1000 {
			return answer{}, "the answer is not one JSON object"
		}
		a, size := readObject(rest[start:])
		rest = rest[start+max(size, 1):]
		if a.labels != nil {
			found = append(found, a)
		}
	}
	switch {
	case len(found) == 0:
		return answer{}, "the answer holds no JSON object with a label"
	case len(found) > 1 || len(found[0].labels) > 1:
		return answer{}, "the judge gave two answers"
	}
	a = found[0]
	before, after, _ := strings.Cut(reply, a.raw)
	around := strings.ToLower(strings.Trim(before+after, "`\r\n\t "))
	alone := around == "" || around == "json"
	inReason := otherLabel.MatchString(around) || endOfAnswer.MatchString(after)
	if inReason || quoted(a, material, alone) {
		return answer{}, "the answer's JSON is not plainly the judge's own"
	}
	return a, ""
}

// quoted needs less likeness in an object that stands among prose.
func quoted(a answer, material string, alone bool) bool {
	if strings.Contains(bare(material), bare(a.raw)) {
		return true
	}
	reason := bare(a.reason)
	if alone && reason == "" {
		return false
	}
	if alone {
		reason = "reason:" + reason
	}
	holdsReason := strings.Contains(bare(material), reason) || strings.Contains(bare(unescape(material)), reason)
	return holdsReason && holdsLabel(material, a.labels[0])
}

func holdsLabel(material, label string) bool {
	return strings.Contains(bare(material), bare("label:"+label))
}

// bare leaves out what a judge may change in quoting.
func bare(s string) string {
	unspaced := strings.Join(strings.Fields(s), "")
	return strings.ToLower(strings.NewReplacer(`"`, "", `'`, "", `\`, "").Replace(unspaced))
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
