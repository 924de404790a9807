package cli

import (
	"slices"
	"strings"

	"github.com/masterwork/masterwork/internal/display"
	"github.com/masterwork/masterwork/internal/stamp"
	"github.com/masterwork/masterwork/internal/text"
)

const columnGap = "  "

// printTables fits each table to the screen. The stamps that all its lines have stand once, with its title or notes.
func printTables(t *terminal, tables ...display.Table) {
	for _, table := range tables {
		shared, notes := sharedStamps(table), slices.Clone(table.Notes)
		if table.Title == "" {
			notes[0] = stamped(notes[0], shared)
		} else {
			printWrapped(t, "", stamped(table.Title, shared))
		}
		rows := [][]string{slices.Clone(table.Headings)}
		for _, line := range table.Lines {
			rows = append(rows, line.Texts())
		}
		addMarks(rows, table.Lines)
		rows = slices.Insert(rows, 1, stampRows(table)...)
		for i, block := range layOut(rows) {
			if i > 0 {
				t.printf("\n")
			}
			printBlock(t, block, rows, table.Lines, shared)
		}
		printWrapped(t, "", strings.Join(notes, "\n"))
		t.printf("\n")
	}
}

// stampRows stand under the headings, with a column's own stamps one above another.
func stampRows(table display.Table) (rows [][]string) {
	for column, stamps := range table.ColumnStamps {
		for i, s := range stamps {
			if i == len(rows) {
				rows = append(rows, make([]string, len(table.Headings)))
			}
			rows[i][column] = s
		}
	}
	return rows
}

// lineStamps leaves the attempts to the verdict, where they all stand.
func lineStamps(line display.Line) []string { return stamp.Without(line.Stamps, stamp.Attempt) }

func sharedStamps(table display.Table) (shared []string) {
	for _, line := range table.Lines {
		shared = stamp.Add(shared, lineStamps(line)...)
	}
	return slices.DeleteFunc(shared, func(s string) bool {
		lacks := func(l display.Line) bool { return l.Stamps != nil && !slices.Contains(l.Stamps, s) }
		return slices.ContainsFunc(table.Lines, lacks)
	})
}

// addMarks puts a margin before the rows, if a line has a mark for it. The line's remarks say what the mark means.
func addMarks(rows [][]string, lines []display.Line) {
	if !slices.ContainsFunc(lines, func(l display.Line) bool { return l.Chosen || l.Alarming }) {
		return
	}
	for i, row := range rows {
		mark := "  "
		if i > 0 && lines[i-1].Chosen {
			mark = "* "
		} else if i > 0 && lines[i-1].Alarming {
			mark = "! "
		}
		row[0] = mark + row[0]
	}
}

// A block is the columns that fit beside the names, which are the first column.
type block struct {
	nameWidth int // a longer name gets a line to itself
	from      int
	widths    []int
	gap       string
}

func columnWidths(rows [][]string) (widths []int) {
	for _, row := range rows {
		for i, entry := range row {
			if i == len(widths) {
				widths = append(widths, 0)
			}
			widths[i] = max(widths[i], text.Width(entry))
		}
	}
	return widths
}

// layOut gives one block if that leaves room for short names, and otherwise as many as it takes.
func layOut(rows [][]string) (blocks []block) {
	const shortName, widestName = len("* incumbent"), 24
	widths := columnWidths(rows)
	for _, gap := range []string{columnGap, " "} {
		room := screenWidth
		for _, w := range widths[1:] {
			room -= len(gap) + w
		}
		if room >= min(widths[0], shortName) {
			return []block{{nameWidth: min(widths[0], room), from: 1, widths: widths[1:], gap: gap}}
		}
	}
	room := 0
	for i := 1; i < len(widths); i++ {
		if room < len(columnGap)+widths[i] {
			blocks = append(blocks, block{nameWidth: min(widths[0], widestName), from: i, gap: columnGap})
			room = screenWidth - min(widths[0], widestName)
		}
		last := &blocks[len(blocks)-1]
		last.widths = append(last.widths, widths[i])
		room -= len(columnGap) + widths[i]
	}
	return blocks
}

func printBlock(t *terminal, b block, rows [][]string, lines []display.Line, shared []string) {
	headings := len(rows) - len(lines)
	for i, row := range rows {
		name := row[0]
		if text.Width(name) > b.nameWidth {
			printWrapped(t, "", name)
			name = ""
		}
		printed := padded(name, b.nameWidth)
		for n, w := range b.widths {
			printed += b.gap + padded(row[b.from+n], w)
		}
		aside := ""
		if i >= headings {
			aside = asideOf(lines[i-headings], shared)
		} else if i > 0 && strings.TrimSpace(printed) == "" {
			continue // the stamps are in another block
		}
		if aside != "" && text.Width(printed+columnGap+aside) <= screenWidth {
			printed, aside = printed+columnGap+aside, ""
		}
		t.printf("%s\n", strings.TrimRight(printed, " "))
		printWrapped(t, strings.Repeat(" ", b.nameWidth)+b.gap, aside)
	}
}

// asideOf is a line's remarks, and the stamps that the other lines do not all have.
func asideOf(line display.Line, shared []string) string {
	own := slices.DeleteFunc(lineStamps(line), func(s string) bool { return slices.Contains(shared, s) })
	return text.Squeeze(stamped(strings.Join(line.Remarks, "; "), own))
}

func padded(s string, to int) string { return s + strings.Repeat(" ", to-text.Width(s)) }
