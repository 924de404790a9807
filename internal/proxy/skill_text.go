package proxy

import (
	"bytes"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A piece is a stretch of a text's letters, long enough that another text seldom has it by chance.
type piece [pieceSize]byte

const (
	pieceSize = 16
	// manyPieces are enough however long the file is, since agents read a long one in parts.
	manyPieces = 64
	// mostCut is how many bytes of a file are cut into pieces, which bounds the memory that a large skill takes.
	mostCut = 32 << 10
)

// placeholder finds what an agent may fill in as it loads a body: $ARGUMENTS, ${FOLDER}, $1 and !`command`.
var placeholder = regexp.MustCompile("\\$\\{?\\w+\\}?|!`[^`\n]*`")

// piecesOf cuts up the start of a text. It gives nothing for a very short one.
func piecesOf(text string) (pieces []piece) {
	for _, part := range placeholder.Split(text[:min(len(text), mostCut)], -1) {
		for stretch := range slices.Chunk(lettersOf(part), pieceSize) {
			if len(stretch) == pieceSize {
				pieces = append(pieces, piece(stretch))
			}
		}
	}
	return pieces
}

// isEnough reports whether so many of a file's pieces show that it was read, and not only searched.
func isEnough(held, all int) bool { return 2*held > all || held >= manyPieces }

// lettersOf keeps only the letters of a text, in lower case.
// A file is then the same with line numbers, with other line ends, and inside a JSON string at any depth.
func lettersOf(text string) []byte {
	letters := make([]byte, 0, len(text))
	for text != "" {
		r, size := utf8.DecodeRuneInString(text)
		if r == '\\' {
			r, size = unescape(text)
		}
		if unicode.IsLetter(r) {
			letters = utf8.AppendRune(letters, unicode.ToLower(r))
		}
		text = text[size:]
	}
	return letters
}

// unescape reads what begins with a backslash. It gives a space for all but a character that is given by its number.
func unescape(text string) (r rune, size int) {
	const numbered = len(`\u00e9`)
	if len(text) >= numbered && text[1] == 'u' {
		if number, err := strconv.ParseUint(text[2:numbered], 16, 16); err == nil {
			return rune(number), numbered
		}
	}
	if len(text) > 1 && strings.IndexByte("bfnrt", text[1]) >= 0 {
		return ' ', len(`\n`)
	}
	return ' ', len(`\`)
}

// A passage is a text that an agent sent, as far as skills go.
type passage struct {
	letters []byte
	// pieces are those of the skills that it holds.
	pieces map[piece]bool
}

func newPassage(text string, sought map[piece]bool) passage {
	p := passage{letters: lettersOf(text), pieces: map[piece]bool{}}
	for rest := p.letters; len(rest) >= pieceSize; rest = rest[1:] {
		if sought[piece(rest)] {
			p.pieces[piece(rest)] = true
		}
	}
	return p
}

func (p passage) holdsEnoughOf(pieces []piece) bool {
	held := 0
	for _, one := range pieces {
		if p.pieces[one] {
			held++
		}
	}
	return isEnough(held, len(pieces))
}

func (p passage) holdsAll(letters []byte) bool { return bytes.Contains(p.letters, letters) }
