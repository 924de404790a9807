package judge

import (
	"encoding/json"
	"regexp"
	"strings"
)

// A judge that no schema binds often writes its reason as it would any text, which JSON does not allow.

var (
	jsonString = regexp.MustCompile(`(?s)"(?:\\.|[^"\\])*"`)
	// Other escapes, such as the \f of \frac, are more likely the reason's own text.
	meantEscape = regexp.MustCompile(`\\["\\n]|\\u[[:xdigit:]]{4}`)
)

// mendStrings escapes the backslashes and line breaks in a reply's strings. No string's end moves.
func mendStrings(reply string) string {
	start := max(0, strings.IndexByte(reply, '{'))
	return reply[:start] + jsonString.ReplaceAllStringFunc(reply[start:], func(s string) string {
		if json.Valid([]byte(s)) {
			return s
		}
		mended, _ := json.Marshal(unescape(s[1 : len(s)-1])) // strings encode
		return string(mended)
	})
}

func unescape(s string) string {
	return meantEscape.ReplaceAllStringFunc(s, func(escape string) (meant string) {
		_ = json.Unmarshal([]byte(`"`+escape+`"`), &meant) // the pattern matches only what JSON allows
		return meant
	})
}

const (
	reasonField = `"reason"\s*:\s*"(?P<reason>.*)"`
	labelField  = `"label"\s*:\s*(?P<label>"[^"\\]*"|[\w.-]+)`
)

var (
	labelKey = regexp.MustCompile(`(?i)["']label["']\s*:`)
	frames   = []*regexp.Regexp{frame(reasonField, labelField), frame(labelField, reasonField)}
)

// frame matches a reply that ends with its only object.
func frame(first, second string) *regexp.Regexp {
	return regexp.MustCompile(`(?is)^[^{]*\{\s*` + first + `\s*,\s*` + second + "\\s*\\}[\\s`]*$")
}

// readFrame reads an answer whose reason has quotation marks that are not escaped, by what stands round the reason.
// Such a reason may end anywhere, so the label must be the only one, and not one that the judge could be quoting.
func readFrame(reply, material string) (a answer, ok bool) {
	if len(labelKey.FindAllString(reply, 2)) != 1 {
		return answer{}, false
	}
	for _, f := range frames {
		if m := f.FindStringSubmatch(reply); m != nil {
			label := strings.Trim(m[f.SubexpIndex("label")], `"`)
			a = answer{reason: unescape(m[f.SubexpIndex("reason")]), labels: []string{label}}
			return a, label != "null" && !holdsLabel(material, label)
		}
	}
	return answer{}, false
}
