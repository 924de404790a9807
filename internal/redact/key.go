package redact

import "strings"

// A vendor's keys start with prefix, and go on for at least least bytes of body.
type vendor struct {
	prefix string
	least  int
	body   set
}

var (
	upper  = setOf(capital + digits)
	base64 = setOf(capital + small + digits + "-_.~+/=")
)

// vendors lists the known shapes by their first byte.
var vendors = func() (by [256][]vendor) {
	add := func(least int, body set, prefixes string) {
		for p := range strings.FieldsSeq(prefixes) {
			by[p[0]] = append(by[p[0]], vendor{p, least, body})
		}
	}
	add(16, dashed, `sk- sk_live_ sk_test_ rk_live_ rk_test_ whsec_ github_pat_ glpat- glrt- gsk_ xai- pplx-
		xoxb- xoxp- xoxa- xoxr- xoxs- xapp- GOCSPX- dop_v1_ shpat_ tvly- nvapi- lin_api_ dckr_pat_ AGE-SECRET-KEY-`)
	add(20, alnum, "ghp_ gho_ ghu_ ghs_ ghr_ hf_ npm_ r8_")
	add(30, dashed, "AIza pypi-")
	add(30, dotted, "ya29. SG. hvs. eyJ")
	add(16, upper, "AKIA ASIA")
	return by
}()

// word finds a secret that the word at i starts or announces.
func word(s string, i int) find {
	rest := s[i:]
	for _, v := range vendors[s[i]] {
		if len(rest) < 2 || rest[1] != v.prefix[1] || !strings.HasPrefix(rest, v.prefix) {
			continue
		}
		from := i + len(v.prefix)
		// Only its start is judged, or a long run of prefixes would be read again for each.
		body := s[from:skip(s[:min(len(s), from+128)], from, v.body)]
		if len(body) >= v.least && (v.body == upper || random(body)) {
			return find{i, from + len(strings.TrimRight(s[from:skip(s, from, v.body)], ".")), secretMark}
		}
	}
	switch s[i] {
	case 'B', 'b':
		for _, scheme := range [...]string{"Bearer ", "bearer ", "Basic "} {
			if strings.HasPrefix(rest, scheme) {
				return credential(s, i+len(scheme))
			}
		}
	case 'p', 'P':
		if len(rest) > 12 && rest[8] == ' ' && strings.EqualFold(rest[:12], "password is ") {
			if f := value(s, i+12, true); f.mark != "" && random(s[f.start:f.end]) {
				return f
			}
		}
	}
	if i > 1 && s[i-1] == '-' && s[i-2] == '-' {
		return flag(s, i)
	}
	return find{}
}

// credential finds what follows the scheme of an Authorization header.
func credential(s string, i int) find {
	if end := skip(s, i, base64); end-i >= 12 && random(s[i:end]) {
		return find{i, end, secretMark}
	}
	return find{}
}

// random tells a key from words: it has a digit, capitals all through it, or a long unbroken run.
func random(s string) bool {
	capitals, smalls, run := 0, 0, 0
	for i := range len(s) {
		run++
		switch c := s[i]; {
		case '0' <= c && c <= '9', run >= 24:
			return true
		case 'A' <= c && c <= 'Z':
			capitals++
		case 'a' <= c && c <= 'z':
			smalls++
		default:
			run = 0
		}
	}
	return capitals >= 4 && smalls > 0 && capitals*3 >= smalls
}

var armour = setOf(capital + small + digits + "+/=\\\r\n\t :,-→_.>|")

// privateKey finds a PEM block. One that was cut short goes as far as it looks like a key.
func privateKey(s string, i int) find {
	const begin, dashes = "-----BEGIN ", "-----"
	if !strings.HasPrefix(s[i:], begin) {
		return find{}
	}
	from := i + len(begin)
	label, _, closed := strings.Cut(s[from:min(len(s), from+64)], dashes)
	if !closed || !strings.Contains(label, "PRIVATE KEY") {
		return find{}
	}
	last := "-----END " + label + dashes
	if n := strings.Index(s[from:min(len(s), from+1<<15)], last); n >= 0 {
		return find{i, from + n + len(last), secretMark}
	}
	end := skip(s, from, armour)
	return find{i, i + len(strings.TrimRight(s[i:end], "\\")), secretMark}
}
