package casetable

import (
	"fmt"
	"math"
	"regexp"
	"strings"

	"github.com/masterwork/masterwork/internal/app/caselist"
	"github.com/masterwork/masterwork/internal/conclude"
	"github.com/masterwork/masterwork/internal/text"
)

const worseSign, sameSign, betterSign = "▼", "=", "▲"

// A row is one case as the table shows it.
type row struct {
	Name, Address string
	// Scene is empty if the run has only one.
	Scene    string
	Question string
	// Columns tell it from other rows that show the same question.
	Columns string
	Links   []Link
	Scores  []shownScore
	Change  change
}

// A shownScore is a number, or the reason why there is none.
type shownScore struct {
	Value, Remark string
}

type change struct {
	Sign, Words string
	// Tone is the class that colours it.
	Tone string
}

func (l *Listing) rows(pairs []caselist.Pair) []row {
	questions, err := l.Cases.Questions(pairs)
	l.report(err)
	starts := startsOf(questions)
	columns := l.tellApart(pairs, starts)
	hasScenes := len(l.Cases.Scenes()) > 1
	rows := make([]row, len(pairs))
	for i, p := range pairs {
		c, r := l.Cases.Cases[p.Row], &rows[i]
		r.Name, r.Question = text.Head(c.Name(), 80), starts[i]
		r.Columns = columns[p.Row]
		r.Address, r.Links = l.Links(p.Row)
		if hasScenes {
			r.Scene = c.Scene
		}
		r.Scores = []shownScore{showScore(p.Before), showScore(p.After)}[:len(l.Sides)]
		r.Change = changeOf(p)
		if l.Colourless {
			r.Change.Tone = ""
		}
	}
	return rows
}

// tellApart gives, by row, the start of the case's own columns where another row shows the same question.
func (l *Listing) tellApart(pairs []caselist.Pair, starts []string) map[int]string {
	showing := map[string]int{}
	for _, start := range starts {
		showing[start]++
	}
	var alike []caselist.Pair
	for i, p := range pairs {
		if showing[starts[i]] > 1 {
			alike = append(alike, p)
		}
	}
	fields, err := l.Cases.Differing(alike)
	l.report(err)
	columns := map[int]string{}
	for row, own := range fields {
		columns[row] = spellFields(own)
	}
	return columns
}

// storedImages matches a column of images, whose names are hashes. The start of the first tells a case apart.
var storedImages = regexp.MustCompile(`^\["images/([0-9a-f]{8})[0-9a-f]{56}\..*`)

// spellFields shares about a line among the first few.
func spellFields(fields []caselist.Field) string {
	const most, shown = 4, 160
	fields = fields[:min(len(fields), most)]
	var parts []string
	for _, f := range fields {
		value := storedImages.ReplaceAllString(f.Value, "image $1")
		parts = append(parts, text.Head(f.Name, 24)+": "+text.Head(value, shown/len(fields)))
	}
	return strings.Join(parts, " · ")
}

// startsOf shortens some questions. It leaves out a long opening that all share, such as an instruction.
func startsOf(questions []string) []string {
	const shown, longOpening = 160, 80
	cut := sharedOpening(questions)
	starts := make([]string, len(questions))
	for i, q := range questions {
		if cut >= longOpening && q != "" {
			q = "…" + q[cut:]
		}
		starts[i] = text.Head(q, shown)
	}
	return starts
}

// sharedOpening is the length of the whole words with which all the questions begin, unless they are all one.
func sharedOpening(questions []string) int {
	shared, differ := "", false
	for _, q := range questions {
		switch {
		case q == "" || q == shared && !differ:
		case shared == "" && !differ:
			shared = q
		default:
			end := 0
			for end < min(len(shared), len(q)) && shared[end] == q[end] {
				end++
			}
			shared, differ = shared[:end], true
		}
	}
	if !differ {
		return 0
	}
	return strings.LastIndexAny(shared, " \n") + 1
}

func showScore(s caselist.Score) shownScore {
	switch {
	case s.Played == 0:
		return shownScore{Remark: "not played"}
	case s.Failed == s.Played:
		return shownScore{Remark: "failed"}
	case s.Lost == s.Played:
		return shownScore{Remark: "lost"}
	case !s.Known():
		return shownScore{Remark: "no score"}
	}
	var remarks []string
	remark := func(cells int32, what string) {
		if cells > 0 {
			remarks = append(remarks, fmt.Sprintf("%d of %d %s", cells, s.Played, what))
		}
	}
	remark(s.Failed, "failed")
	remark(s.Lost, "lost")
	if remarks == nil {
		remark(s.Played-s.Scored, "with no score")
	}
	return shownScore{conclude.Amount(s.Mean, false), strings.Join(remarks, ", ")}
}

func changeOf(p caselist.Pair) change {
	by := conclude.Amount(math.Abs(p.Gain), false)
	switch {
	case p.Gain < 0:
		return change{worseSign, "worse by " + by, "fail"}
	case p.Gain > 0:
		return change{betterSign, "better by " + by, "pass"}
	case p.Known():
		return change{Sign: sameSign, Words: "same"}
	}
	return change{}
}
