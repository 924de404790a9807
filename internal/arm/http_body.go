package arm

import (
	"encoding/json"
	"strconv"
	"strings"

	"github.com/google/uuid"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/table"
)

// The placeholders of a body, beside the input's.
const (
	systemMark  = "{{system}}"
	seedMark    = "{{seed}}"
	sessionMark = "{{session}}"
	historyMark = "{{history}}"
	imagesMark  = "{{images}}"
)

// A bodyTemplate is a request's JSON, with placeholders in its strings.
type bodyTemplate struct {
	written string
	value   any
}

func parseBody(written string) (bodyTemplate, error) {
	value, err := decodeJSON(written)
	return bodyTemplate{written: written, value: value}, err
}

// decodeJSON keeps numbers as they are written.
func decodeJSON(written string) (value any, err error) {
	if !json.Valid([]byte(written)) {
		return nil, json.Unmarshal([]byte(written), &value) // this says where it goes wrong
	}
	decoder := json.NewDecoder(strings.NewReader(written))
	decoder.UseNumber()
	err = decoder.Decode(&value)
	return value, err
}

func (t bodyTemplate) holds(mark string) bool { return strings.Contains(t.written, mark) }

// fill returns the body of one attempt. What it puts in is never searched for placeholders.
func (t bodyTemplate) fill(job cell.Job, system, session, mcpURL string) []byte {
	seed := strconv.Itoa(job.SamplingSeed)
	f := filling{
		texts: strings.NewReplacer(inputMark, job.Input, systemMark, system, seedMark, seed,
			sessionMark, sessionOr(session), mcpURLMark, mcpURL),
		seed:  json.Number(seed),
		lists: map[string][]any{historyMark: {}, imagesMark: {}},
	}
	for _, turn := range earlierTurns(job.History) {
		f.lists[historyMark] = append(f.lists[historyMark], turn)
	}
	for _, image := range job.Images.Encoded() {
		f.lists[imagesMark] = append(f.lists[imagesMark], image.URL)
	}
	body, _ := table.Text(f.into(t.value)) // all of it came from JSON, or is plain text
	return []byte(body)
}

// sessionOr gives a new id if the cell has none, in the form that services most often ask of a conversation's.
func sessionOr(session string) string {
	if session == "" {
		return uuid.NewString()
	}
	return session
}

// A filling is what one attempt puts in the place of each placeholder.
type filling struct {
	texts *strings.Replacer
	seed  json.Number
	lists map[string][]any
}

// into returns a filled copy of a value.
func (f filling) into(value any) any {
	switch v := value.(type) {
	case string:
		if list, isList := f.lists[v]; isList {
			return list
		}
		if v == seedMark {
			return f.seed
		}
		return f.texts.Replace(v)
	case []any:
		return f.intoList(v)
	case map[string]any:
		filled := make(map[string]any, len(v))
		for name, field := range v {
			filled[name] = f.into(field)
		}
		return filled
	}
	return value
}

// intoList puts the items of a list's placeholder among the others, and not in a list of their own.
func (f filling) intoList(items []any) []any {
	filled := []any{}
	for _, item := range items {
		mark, _ := item.(string)
		if list, isList := f.lists[mark]; isList {
			filled = append(filled, list...)
		} else {
			filled = append(filled, f.into(item))
		}
	}
	return filled
}
