package table

import (
	"encoding/json"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"

	"github.com/masterwork/masterwork/internal/text"
)

// A numberFormat says what the number in a cell stands for.
type numberFormat int

const (
	general   numberFormat = iota
	decorated              // with zeros in front, a fixed count of places, a currency and the like
	percentage
	fraction
	date // with or without a time
	dateWithoutYear
	clock
	shortClock // the built-in h:mm, which the library shows as hh:mm
)

// builtInFormat is that of a format which a workbook gives only by its number.
func builtInFormat(id int) numberFormat {
	within := func(least, most int) bool { return least <= id && id <= most }
	switch {
	case id == 0, id == 49:
		return general
	case within(9, 10):
		return percentage
	case within(12, 13):
		return fraction
	case id == 16:
		return dateWithoutYear
	case within(20, 21):
		return shortClock
	case within(18, 19), within(32, 33), within(45, 47):
		return clock
	case within(14, 22), within(27, 36), within(50, 58), within(71, 81):
		return date
	}
	return decorated
}

// notCode matches the parts of a format that are shown as they are, or give a colour or a locale.
var notCode = regexp.MustCompile(`"[^"]*"|[\\_*].|\[[^\]]*[^\]hms][^\]]*\]|general|@|e[+-]`)

func customFormat(code string) numberFormat {
	code = strings.ToLower(code)
	if code == "general" || code == "@" {
		return general
	}
	code = notCode.ReplaceAllString(code, "")
	switch {
	case strings.Contains(code, "y"):
		return date
	case strings.Contains(code, "d"), strings.Contains(code, "mmm"):
		return dateWithoutYear
	case strings.ContainsAny(code, "hms"):
		return clock
	case strings.Contains(code, "%"):
		return percentage
	case strings.Contains(code, "/"):
		return fraction
	}
	return decorated
}

func (r *cellReader) formatOf(cell string) (numberFormat, error) {
	id, err := r.file.GetCellStyle(r.sheet, cell)
	if known, found := r.formats[id]; found || err != nil || id == 0 {
		return known, err
	}
	style, err := r.file.GetStyle(id)
	if err != nil {
		return general, err
	}
	r.formats[id] = builtInFormat(style.NumFmt)
	if style.CustomNumFmt != nil {
		r.formats[id] = customFormat(*style.CustomNumFmt)
	}
	return r.formats[id], nil
}

const retype = "format the column as text and type it again"

// number reads a number as the sheet shows it, unless that would lose some of it.
// Dates are the exception, since how they are shown depends on the reader's country.
func (r *cellReader) number(cell string, column int, raw string) (any, error) {
	value, err := strconv.ParseFloat(raw, 64)
	if err != nil {
		return nil, fmt.Errorf("the cell %s: %w", cell, err)
	}
	kind, err := r.formatOf(cell)
	if err != nil {
		return nil, err
	}
	full := significant(value)
	// Such a number is most likely an id whose last digits are lost. 6.022E+23 does not use all 15.
	usesAllDigits := !strings.Contains(strconv.FormatFloat(value, 'e', 14, 64), "0e")
	hasMoreDigits := full != strconv.FormatFloat(value, 'f', -1, 64) && math.Abs(value) < 1e21
	if math.Abs(value) >= 1e15 && (usesAllDigits || hasMoreDigits) {
		return Unread{"a number of more than 15 digits, which a spreadsheet rounds, in " + cell, retype}, nil
	}
	if kind == general {
		return NumberOrText(full), nil
	}
	if kind == date {
		return r.date(cell, value), nil
	}
	shown, err := r.file.GetCellValue(r.sheet, cell)
	shown = strings.TrimSpace(shown)
	switch kind {
	case dateWithoutYear:
		return Unread{fmt.Sprintf("the date %s, in %s, which is how a spreadsheet reads 1/2 or 3-4", shown, cell),
			retype + "; or, if it is a date, show its year"}, err
	case shortClock:
		return r.clock(cell, column, strings.TrimPrefix(shown, "0"), value), err
	case clock:
		return r.clock(cell, column, shown, value), err
	case percentage:
		full = significant(100*value) + "%"
	case fraction:
		shown = noWholePart.ReplaceAllString(text.Squeeze(shown), "$1")
		if fractionValue(shown) == full {
			return shown, err
		}
	}
	if kind != fraction && showsAll(shown, full) {
		return NumberOrText(shown), err
	}
	if value != 0 && !sameDigits(shown, full) {
		r.noteRounded(cell, column, shown, full)
	}
	return NumberOrText(full), err
}

// clock is a time as it is shown, or as h:mm:ss if that leaves out its seconds, its hours or its days.
func (r *cellReader) clock(cell string, column int, shown string, days float64) string {
	const minute, hour, day = 60, 60 * 60, 24 * 60 * 60
	whole, fraction := shown, secondsFraction.FindString(shown)
	seconds, shownUnits := int(math.Round(days*day)), 0
	if fraction != "" {
		whole = strings.TrimSuffix(shown, fraction)
		shownFraction, _ := strconv.ParseFloat(fraction, 64) // it is a point and digits
		seconds = int(math.Round(days*day - shownFraction))
	}
	for _, part := range clockPart.FindAllString(whole, -1) {
		units, _ := strconv.Atoi(part) // it is a few digits
		shownUnits = shownUnits*60 + units
	}
	rest := seconds
	if strings.HasSuffix(strings.ToUpper(shown), "M") && seconds < day {
		// With AM and PM, the hours run from 1 to 12.
		rest = (seconds+11*hour)%(12*hour) + hour
	}
	endsInMinutes := strings.Count(shown, ":") == 1 && shownUnits*minute == rest
	if shownUnits == rest || endsInMinutes || strings.Contains(whole, ".") {
		return shown
	}
	full := fmt.Sprintf("%d:%02d:%02d", seconds/hour, seconds%hour/minute, seconds%minute) + fraction
	r.noteRounded(cell, column, shown, full)
	return full
}

var (
	clockPart       = regexp.MustCompile(`\d{1,9}`)
	secondsFraction = regexp.MustCompile(`\.\d+$`)
)

// noteRounded keeps the first example in each column.
func (r *cellReader) noteRounded(cell string, column int, shown, full string) {
	if _, known := r.rounded[column]; !known {
		r.rounded[column] = fmt.Sprintf("%s shows %s, and is %s", cell, shown, full)
	}
}

func (r *cellReader) date(cell string, days float64) any {
	const lastDay = 2958465 // of the year 9999
	t, err := excelize.ExcelDateToTime(days, r.from1904)
	if err != nil || days >= lastDay+1 {
		return Unread{"a number that is formatted as a date but is not one, in " + cell, "change that cell's format"}
	}
	return moment(t.Round(time.Second))
}

// significant keeps the 15 digits that a spreadsheet shows, so that 0.1 + 0.2 is 0.3.
func significant(value float64) string {
	value, _ = strconv.ParseFloat(strconv.FormatFloat(value, 'g', 15, 64), 64)
	written, _ := floatValue(value).(json.Number)
	return string(written)
}

// showsAll reports whether a formatted number has the sign, the digits and the size of the full one.
func showsAll(shown, full string) bool {
	losesSign := strings.HasPrefix(full, "-") && !strings.Contains(shown, "-")
	return sameDigits(shown, full) && !losesSign
}

var notDigit = regexp.MustCompile(`[^0-9.]`)

func sameDigits(shown, full string) bool {
	a, errA := strconv.ParseFloat(notDigit.ReplaceAllString(shown, ""), 64)
	b, errB := strconv.ParseFloat(strings.TrimSuffix(full, "%"), 64)
	return errA == nil && errB == nil && a == math.Abs(b)
}

var (
	mixedFraction = regexp.MustCompile(`^(-?)(?:(\d+) )?(\d+)/(\d+)$`)
	noWholePart   = regexp.MustCompile(`^(-?)0? `)
)

// fractionValue spells the value of a fraction such as 1 1/2 as [significant] does. It is "" for anything else.
func fractionValue(shown string) string {
	m := mixedFraction.FindStringSubmatch(shown)
	if m == nil {
		return ""
	}
	var parts [3]float64
	for i := range parts {
		parts[i], _ = strconv.ParseFloat(m[2+i], 64) // an absent whole part is 0
	}
	return m[1] + significant(parts[0]+parts[1]/parts[2])
}
