package seal

import (
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"
)

const (
	fence       = "---\n"
	marker      = "masterwork_piece"
	pieceFormat = "1"
)

// ErrBroken is wrapped by every error that says a piece does not match its seal.
var ErrBroken = errors.New("the seal is broken")

// A Seal is what a piece was made from.
type Seal struct {
	CorpusHash   string `json:"corpus_hash"` // the tales
	ScriptHash   string `json:"script_hash"` // the questions
	QuestionSeed int    `json:"question_seed"`
	SamplingSeed int    `json:"sampling_seed"`
	Date         string `json:"date"`

	Name      string `json:"name"`   // what the model called itself
	Model     string `json:"model"`  // as the server named it
	Params    string `json:"params"` // JSON
	ModelHash string `json:"model_hash"`
}

// A Piece is an identity text that a model wrote for itself, under its seal.
type Piece struct {
	Seal
	Text string
}

// Recipe hashes what a ceremony is given, and nothing that comes out of it.
func (s Seal) Recipe() string {
	questionSeed, samplingSeed := strconv.Itoa(s.QuestionSeed), strconv.Itoa(s.SamplingSeed)
	return Hash("recipe", s.CorpusHash, s.ScriptHash, questionSeed, samplingSeed, s.ModelHash)
}

type field struct {
	name  string
	value any // *string or *int
}

func (s *Seal) fields() []field {
	return []field{
		{"name", &s.Name}, {"corpus_hash", &s.CorpusHash}, {"script_hash", &s.ScriptHash},
		{"question_seed", &s.QuestionSeed}, {"sampling_seed", &s.SamplingSeed}, {"date", &s.Date},
		{"model", &s.Model}, {"params", &s.Params}, {"model_hash", &s.ModelHash},
	}
}

// Format returns the piece's file: a header that reads as YAML, then the text.
func (p Piece) Format() string {
	text := strings.TrimSpace(p.Text)
	var head strings.Builder
	head.WriteString(fence + marker + ": " + pieceFormat + "\n")
	for _, f := range p.fields() {
		value, _ := json.Marshal(f.value) // strings and integers always encode
		fmt.Fprintf(&head, "%s: %s\n", f.name, value)
	}
	fmt.Fprintf(&head, "text_hash: %q\n", Hash(text))
	return fmt.Sprintf("%sseal: %q\n%s%s\n", head.String(), Hash(head.String()), fence, text)
}

// HasHeader reports whether a piece's header lies anywhere in a text.
func HasHeader(text string) bool { return strings.Contains(text, marker+":") }

// Parse reads a piece's file, with LF line ends, and checks its seal.
func Parse(file string) (Piece, error) {
	broken := func(format string, args ...any) (Piece, error) {
		return Piece{}, fmt.Errorf("%w: %s", ErrBroken, fmt.Sprintf(format, args...))
	}
	rest, opened := strings.CutPrefix(file, fence)
	head, text, closed := strings.Cut(rest, "\n"+fence)
	if !opened || !closed || !HasHeader(head) {
		return broken("the file has no piece's header")
	}
	values := map[string]string{}
	for line := range strings.SplitSeq(head, "\n") {
		name, value, _ := strings.Cut(line, ": ")
		values[name] = value
	}
	if values[marker] != pieceFormat {
		return broken("its format is %q, and this masterwork reads format %s", values[marker], pieceFormat)
	}
	p := Piece{Text: strings.TrimSpace(text)}
	var textHash string
	for _, f := range append(p.fields(), field{"text_hash", &textHash}) {
		if value := values[f.name]; value == `""` || json.Unmarshal([]byte(value), f.value) != nil {
			return broken("%s is missing or unreadable", f.name)
		}
	}
	if textHash != Hash(p.Text) {
		return broken("the text was changed after the ceremony")
	}
	if !strings.HasPrefix(p.Format(), fence+head+"\n"+fence) {
		return broken("the header was changed after the ceremony")
	}
	return p, nil
}
