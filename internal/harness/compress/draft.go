package compress

import "strings"

// The forms of a passage, each made from the one before.
const (
	original = iota
	tidy     // without decoration
	tight    // without filler words, or with JSON's keys factored out
	remnant  // what pruning leaves: the sentences that hold critical values or warn
	levels
)

const (
	cutMark = "[cut]"
	gap     = "…" // where text was pruned, so that what is left does not read as running on
	gapLine = gap + "\n"
)

var (
	rewrittenMarks = [levels]string{"", "[rewritten 1x]\n", "[rewritten 2x]\n", "[rewritten 3x]\n"}
	prunedMarks    = [levels]string{
		"[pruned]\n", "[pruned; rewritten 1x]\n", "[pruned; rewritten 2x]\n", "[pruned; rewritten 3x]\n",
	}
)

// A passage is the unit that is scored, pruned and composed back.
type passage struct {
	draft      *draft
	prev, next *passage
	forms      [levels]string
	level      int
	values     []string // the critical ones, in order
	composed   bool
	words      []string // for ranking, once they are needed
}

func (p *passage) form() string {
	if p.draft.cut {
		return ""
	}
	return p.forms[p.level]
}

// afterGap reports whether it is in view and the passage before it is not.
func (p *passage) afterGap() bool {
	return p != nil && p.prev != nil && p.forms[p.level] != "" && p.prev.forms[p.prev.level] == ""
}

func (p *passage) prunable() bool { return p.forms[remnant] != p.forms[tight] }

func (p *passage) pruned() bool { return p.level == remnant && p.prunable() }

// rewrites counts the steps that changed it and left something to read.
func (p *passage) rewrites() (n int) {
	for level := tidy; level <= p.level; level++ {
		if p.forms[level] != p.forms[level-1] && p.forms[level] != "" {
			n++
		}
	}
	return n
}

// A draft is a message that may be touched, as it would now be sent.
type draft struct {
	index         int
	role, content string
	passages      []*passage

	expired bool // too old for the store
	cut     bool // at the limit
	sudden  bool // cut as soon as it might be, so never seen rewritten

	// Running totals, so that a step costs the same in a message of any length.
	bytes, pruned int
	depths        [levels]int // passages in view, by their rewrites
}

func (d *draft) add(p *passage) {
	p.draft = d
	if n := len(d.passages); n > 0 {
		p.prev, d.passages[n-1].next = d.passages[n-1], p
	}
	d.passages = append(d.passages, p)
	d.total(p, 1)
}

func (d *draft) total(p *passage, sign int) {
	d.bytes += sign * len(p.forms[p.level])
	if p.afterGap() || p.next.afterGap() {
		d.bytes += sign * len(gapLine)
	}
	if p.forms[p.level] != "" {
		d.depths[p.rewrites()] += sign
	}
	if p.pruned() {
		d.pruned += sign
	}
}

func (d *draft) mark() string {
	depth := levels - 1
	for depth > 0 && d.depths[depth] == 0 {
		depth--
	}
	if d.pruned > 0 {
		return prunedMarks[depth]
	}
	return rewrittenMarks[depth]
}

// size is never more than the original's, which is sent if the mark would cost more than was saved.
func (d *draft) size() int {
	if d.cut {
		return len(cutMark)
	}
	return min(len(d.mark())+d.bytes, len(d.content))
}

func (d *draft) changed() bool { return d.size() < len(d.content) }

// text is what is sent of a changed draft. Its mark keeps it from being blank.
func (d *draft) text() string {
	if d.cut {
		return cutMark
	}
	var b strings.Builder
	b.Grow(d.size())
	b.WriteString(d.mark())
	for _, p := range d.passages {
		if p.afterGap() {
			b.WriteString(gapLine)
		}
		b.WriteString(p.form())
	}
	return strings.TrimSuffix(b.String(), "\n")
}
