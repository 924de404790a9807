package scene

import (
	"math/big"
	"regexp"
	"strings"
)

var (
	// A dash after a letter, digit or bracket subtracts or joins, and is no sign.
	number = regexp.MustCompile(`(?:(?:^|[^\pL\pN)\]])([-−])[$€£]?)?` +
		`((?:\d{1,3}(?:,\d{3})+\b|\d+)(?:\.\d+)?(?:[eE][-+]?\d{1,3}\b)?|\B\.\d+)`)
	// foreignNumber is one number with a decimal comma or with spaced groups.
	foreignNumber = regexp.MustCompile(`^[-−]?(?:[\d.]+,(?:\d{1,2}|\d{4,})|0,\d+|` +
		`\d{1,3}(?:\.\d{3})+,\d+|\d{1,3}(?:\.\d{3}){2,}|` +
		`\d{1,3}(?:[ '’\x{a0}\x{202f}]\d{3})+(?:[.,]\d+)?)$`)
)

// lastNumber returns a text's last number without its commas, or "".
func lastNumber(s string) string {
	const reach = 4096
	// Search back from the last digit, since a reply may be megabytes long.
	end := strings.LastIndexAny(s, "0123456789") + 1
	start := len(strings.TrimRight(s[:end], "0123456789"))
	if end-start <= reach && (start == 0 || s[start-1] == ' ') {
		return s[start:end] // a plain whole number, as most are, needs no pattern
	}
	s = strings.ReplaceAll(s[max(0, end-reach):end], "{,}", ",") // LaTeX's thousands
	all := number.FindAllStringSubmatch(s, -1)
	if len(all) == 0 {
		return ""
	}
	last := all[len(all)-1]
	digits := strings.ReplaceAll(last[2], ",", "")
	if digits[0] == '.' && strings.HasSuffix(s, "."+digits) {
		digits = digits[1:] // "so...5" is five
	}
	if last[1] != "" {
		return "-" + digits
	}
	return digits
}

// sameNumber compares exactly, so that 18 is 18.0 and no long integer is rounded.
func sameNumber(got, want string) bool {
	got, want = lastNumber(got), lastNumber(want)
	if got == want {
		return got != ""
	}
	a, okA := new(big.Rat).SetString(got)
	b, okB := new(big.Rat).SetString(want)
	return okA && okB && a.Cmp(b) == 0
}
