package recorded

import (
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/cell"
	"github.com/masterwork/masterwork/internal/table"
	"github.com/masterwork/masterwork/verdict"
)

// A meaning is what a column's name and values say that it holds.
type meaning int

const (
	noScore  meaning = iota // text, or a label that may look like a score
	position                // an index, a seed or a date
	expense                 // a duration, tokens or money
	anObject
	aScore
)

var (
	// labels are columns that may hold numbers and are no scores, unless chosen.
	labels = strings.Fields(`model scene input prompt output answer target expected prediction response
		text note notes comment`)
	// positions are columns that are never scores, whatever they hold.
	positions = strings.Fields(`id index # level_0 run epoch trial repeat date time timestamp`)

	// These end the name of a column of numbers, as in train_trial_index or latency_ms.
	counterWords  = strings.Fields(`idx index seed epoch trial repeat repetition rep`)
	positionWords = strings.Fields(`id run attempt iteration row line no number order position fold shard version`)
	dateWords     = strings.Fields(`date timestamp at`)
	expenseUnits  = strings.Fields(`time ns us ms millis milliseconds s sec secs second seconds min mins minute minutes
		hour hours usd eur dollar dollars turns steps`)
	// These stand anywhere in it, as in latency_p50, unless one of the scoreNames does too.
	expenseWords = strings.Fields(`duration latency elapsed runtime walltime tokens cost`)
	scoreNames   = strings.Fields(`score reward accuracy f1 rating`)

	wordStart = regexp.MustCompile(`(\p{Ll})(\p{Lu})`)
	notInName = regexp.MustCompile(`[^\pL\pN]+`)
)

// words splits a name, however it is written: run_id, runId, "Run ID" or meta.run.id.
func words(name string) []string {
	spaced := notInName.ReplaceAllString(wordStart.ReplaceAllString(name, "$1 $2"), " ")
	return strings.Fields(strings.ToLower(spaced))
}

func endsWith(name string, endings []string) bool {
	w := words(name)
	return len(w) > 0 && slices.Contains(endings, w[len(w)-1])
}

func hasWord(name string, wanted ...string) bool {
	return slices.ContainsFunc(words(name), func(word string) bool { return slices.Contains(wanted, word) })
}

// NamesExpense reports whether a name is that of a duration, a count of tokens or a price.
// It passes over a rate such as tokens_per_second, where more is better, and a bound such as score_min.
func NamesExpense(name string) bool {
	amount, per, isRatio := strings.Cut(strings.Join(words(name), " "), " per ")
	isRate := isRatio && hasWord(amount, "tokens", "turns", "steps") && NamesExpense(per)
	isSpent := endsWith(amount, expenseUnits) || hasWord(amount, expenseWords...)
	isProgress := endsWith(amount, []string{"turns", "steps"}) && hasWord(amount, "correct", "passed", "successful")
	return isSpent && !isRate && !isProgress && !hasWord(amount, scoreNames...)
}

// meanings has one for each of a table's columns. Those that a spec reports are scores.
func meanings(rows []table.Row, reported []string) map[string]meaning {
	surveys := map[string]*survey{}
	for i, row := range rows {
		for column, value := range row.Values {
			if surveys[column] == nil {
				surveys[column] = &survey{}
			}
			surveys[column].see(i, value)
		}
	}
	found := make(map[string]meaning, len(surveys))
	for column, values := range surveys {
		found[column] = meaningOf(column, values, len(rows))
		if name := table.Plain(column); values.scored && slices.Contains(reported, name) && !cell.BuiltIn(name) {
			found[column] = aScore
		}
	}
	return found
}

// meaningOf needs both the name and the values to rule a score out, so rand_index is a score.
func meaningOf(column string, values *survey, rows int) meaning {
	const tooFewToTell = 3
	own := table.Plain(column[strings.LastIndex(column, ".")+1:])
	counting := rows > tooFewToTell && slices.Contains(values.numbered[:], rows)
	switch {
	case values.nested && !values.scored:
		return anObject
	case own == soleAxis:
		return aScore
	case slices.Contains(positions, own), strings.HasPrefix(table.Plain(column), "unnamed:"):
		return position
	case !values.scored || slices.Contains(labels, own):
		return noScore
	case cell.BuiltIn(table.Plain(column)):
		return expense
	case values.worded:
		return aScore
	case counting, !values.fractional && endsWith(column, counterWords):
		return position
	case !values.graded && len(words(own)) > 1:
		return aScore // such as right_order or on_time
	case !values.fractional && (endsWith(column, positionWords) || hasWord(own, "seed")), endsWith(column, dateWords):
		return position
	case NamesExpense(column):
		return expense
	}
	return aScore
}

// A survey says what a column's values are like. Each flag is set if any value is so.
type survey struct {
	scored     bool // it reads as a score
	worded     bool // it is true, false, pass or the like
	graded     bool // it is a number other than 0 and 1
	fractional bool
	nested     bool
	// numbered counts the rows whose value is their own number, from 0 and from 1.
	numbered [2]int
}

// see takes the value of the i-th row.
func (s *survey) see(i int, value any) {
	x, known := number(value)
	s.scored = s.scored || known
	s.graded = s.graded || x != 0 && x != 1
	s.fractional = s.fractional || x != math.Trunc(x)
	for from := range s.numbered {
		if known && x == float64(from+i) {
			s.numbered[from]++
		}
	}
	switch v := value.(type) {
	case bool:
		s.worded = true
	case map[string]any:
		s.nested = true
	case string:
		_, isWord := scoreWords[tidy(v)]
		s.worded = s.worded || isWord
		s.scored = s.scored || oneGroup.MatchString(tidy(v))
	}
}

// expenseAxis is unbounded, as seconds is, and so is never the axis of the printed gate.
var expenseAxis = verdict.Axis{Better: "lower", Epsilon: 1e-6}

// totalWords begin or end the name of a figure for a whole run.
var totalWords = strings.Fields(`total totals sum mean average avg median overall std stderr count num n
	instances cases samples accuracy acc f1 precision recall rate score loss
	passed failed errors resolved correct duration runtime seconds cost tokens`)

// areTotals reports whether most of a map's keys name figures for a whole run, and not cases.
func areTotals(rows []table.Row) bool {
	figures, graded := 0, false
	for _, row := range rows {
		x, known := number(row.Values[soleAxis])
		graded = graded || !known || x != 0 && x != 1
		w := words(spell(row.Values[caseColumn]))
		if _, flag := row.Values[soleAxis].(bool); flag || len(w) == 0 {
			continue
		}
		last := w[len(w)-1]
		numbered := onlyDigitsAndPoints(last)
		if slices.Contains(totalWords, last) || slices.Contains(totalWords, w[0]) && !numbered {
			figures++
		}
	}
	// Several results that are all 1 or 0 are of cases, whatever those are called.
	const fewestCases = 4
	return figures > 0 && 2*figures >= len(rows) && (graded || len(rows) < fewestCases)
}
