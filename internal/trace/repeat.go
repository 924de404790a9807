package trace

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// A Detector finds a call that was made before with the same result. Its zero value is ready.
type Detector struct{ first map[[sha256.Size]byte]int }

// See returns the step of the call that this one repeats, or -1.
func (d *Detector) See(c Call) int {
	arguments, result := unversioned(c)
	key := sha256.Sum256(fmt.Appendf(nil, "%q %q %q", c.Tool, plain(arguments), plain(result)))
	if step, again := d.first[key]; again {
		return step
	}
	if d.first == nil {
		d.first = map[[sha256.Size]byte]int{}
	}
	d.first[key] = c.Step
	return -1
}

// Gist is alike for two calls that would be a repeat if their results were the same.
func Gist(tool, arguments string) string {
	arguments, _ = unversioned(Call{Arguments: arguments})
	return fmt.Sprintf("%q %q", tool, plain(arguments))
}

func unversioned(c Call) (arguments, result string) {
	arguments, result = flatten(c.Arguments), c.Result
	// Only the call's own suffixes are masked in its result: a version that it merely reports is news.
	arguments = version.ReplaceAllStringFunc(arguments, func(found string) string {
		m := version.FindStringSubmatch(found)
		number := strings.TrimLeft(m[2], "-_.@=~>vV")
		if strings.Count(number, ".") > 2 {
			return found // an address
		}
		result = strings.ReplaceAll(result, found, m[1])
		if strings.Contains(number, ".") {
			result = strings.ReplaceAll(result, number, "")
		}
		return m[1]
	})
	return arguments, result
}

// version is a suffix such as _v2, -1.2.3, @2.0 or ==1.4. A bare number is an
// id, such as an order's, and is not one.
var version = regexp.MustCompile(`(?i)([\pL\d])(` +
	`[-_.@]v\d{1,2}(?:\.\d+)*\b` +
	`|(?:@|[=~>]=)\d{1,4}(?:\.\d+)+` +
	`|@\d{1,2}\b` +
	`|-\d{1,3}(?:\.\d+){2,})`)

// flatten spells JSON with its keys in order and its strings unescaped.
func flatten(arguments string) string {
	dec := json.NewDecoder(strings.NewReader(arguments))
	dec.UseNumber()
	var value any
	if strings.TrimSpace(arguments) == "" {
		return "{}"
	} else if !json.Valid([]byte(arguments)) || dec.Decode(&value) != nil {
		return arguments
	}
	return spell(value)
}

func spell(value any) string {
	var parts []string
	switch v := value.(type) {
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(v)) {
			parts = append(parts, key+":"+spell(v[key]))
		}
		return "{" + strings.Join(parts, ",") + "}"
	case []any:
		for _, item := range v {
			parts = append(parts, spell(item))
		}
		return "[" + strings.Join(parts, ",") + "]"
	}
	return fmt.Sprint(value)
}

// plain drops quotes, and all spacing but the one space that keeps two words apart.
func plain(s string) string {
	var out strings.Builder
	afterWord, spaced := false, false
	for _, r := range s {
		switch word := unicode.IsLetter(r) || unicode.IsDigit(r); {
		case strings.ContainsRune("\"'`‘’“”", r):
		case unicode.IsSpace(r):
			spaced = true
		default:
			if spaced && afterWord && word {
				out.WriteByte(' ')
			}
			out.WriteRune(r)
			afterWord, spaced = word, false
		}
	}
	return out.String()
}
