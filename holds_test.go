package masterwork

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// A testOfHold is a script or a Go test that follows a hold's next step, with words of the reason that it asserts.
type testOfHold struct{ file, words string }

// testedElsewhere has the holds whose reasons are worded by other code, and those that a Go test follows.
// The key is the file and the function. Any other hold needs no line here.
var testedElsewhere = map[string]testOfHold{
	"internal/app/proposer/spending.go Run":          {"testdata/script/way_on_search_stopped.txtar", "spends cannot be counted"},
	"internal/app/improve/terms.go gateIsOpen":       {"testdata/script/way_on_search_refused.txtar", "the purpose has no"},
	"internal/ceremony/piece.go Read":                {"testdata/script/way_on_seal.txtar", "the seal is broken"},
	"internal/decide/replaced_model.go modelsTested": {"testdata/script/way_on_replaced_model.txtar", "the change of model was not tested"},
	"internal/decide/complete.go Complete":           {"testdata/script/way_on_missing_cells.txtar", "cells have no score"},
	"internal/decide/complete.go Stopped":            {"testdata/script/way_on_missing_cells.txtar", "stopped, as new lost"},
	"internal/decide/complete.go Interrupted":        {"internal/e2e/process_test.go", "interrupted: 60 of 200"},
	"internal/play/setpoints.go CheckSetpoints":      {"testdata/script/way_on_surroundings.txtar", "database is red"},
	"runner/try.go Try":                              {"testdata/script/way_on_try.txtar", "out of cheese"},
}

// builtByHand are the files that may write verdict.Hold{...}, and why.
var builtByHand = map[string]string{
	"internal/hold/hold.go":   "it is hold.Because",
	"internal/cli/dry_run.go": "it prints a record's hold, and makes none",
}

// leastWording is how many letters a reason must have of its own, for a script's line to be known as its test.
const leastWording = 8

var (
	formatBreak   = regexp.MustCompile(`%[-+#0-9.\[\]]*[a-zA-Z]|\n`)
	notALetter    = regexp.MustCompile(`\PL+`)
	assertionLine = regexp.MustCompile(`(?m)^(?:\[\S+\] )*std(?:out|err) .*`)
)

// letters lets a script escape or leave out the reason's punctuation.
func letters(s string) string { return notALetter.ReplaceAllString(s, "") }

func byLetters(a, b string) int { return len(letters(a)) - len(letters(b)) }

// A holdSite is one call of hold.Because.
type holdSite struct {
	place, key string
	// wording is the longest fixed stretch of the reason.
	wording string
}

func holdsIn(s source) (sites []holdSite) {
	for _, declaration := range s.Decls {
		key := filepath.ToSlash(s.path)
		if f, ok := declaration.(*ast.FuncDecl); ok {
			key += " " + f.Name.Name
		}
		for node := range ast.Preorder(declaration) {
			if call, ok := node.(*ast.CallExpr); ok && isName(call.Fun, "hold", "Because") {
				stretches := formatBreak.Split(fixedText(call.Args[1]), -1)
				longest := slices.MaxFunc(stretches, byLetters)
				sites = append(sites, holdSite{s.set.Position(call.Pos()).String(), key, longest})
			}
		}
	}
	return sites
}

func isName(e ast.Expr, pkg, name string) bool {
	selector, ok := e.(*ast.SelectorExpr)
	return ok && fmt.Sprint(selector.X) == pkg && selector.Sel.Name == name
}

// fixedText joins the literals of a format. Any other part counts as a verb.
func fixedText(e ast.Expr) string {
	switch e := e.(type) {
	case *ast.BasicLit:
		text, _ := strconv.Unquote(e.Value)
		return text
	case *ast.BinaryExpr:
		return fixedText(e.X) + fixedText(e.Y)
	}
	return "%s"
}

func (h holdSite) assertedIn(scripts string) bool {
	asserts := func(line string) bool { return strings.Contains(letters(line), letters(h.wording)) }
	return h.hasWording() && slices.ContainsFunc(assertionLine.FindAllString(scripts, -1), asserts)
}

func (h holdSite) hasWording() bool { return len(letters(h.wording)) >= leastWording }

func readFile(t *testing.T, path string) string {
	content, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(content)
}

func TestEveryHoldHasATestOfItsWayOn(t *testing.T) {
	paths, err := filepath.Glob("testdata/script/way_on_*.txtar")
	require.NoError(t, err)
	var scripts string
	for _, path := range paths {
		scripts += readFile(t, path) + "\n"
	}
	unused := maps.Clone(testedElsewhere)
	for _, s := range readSources(t) {
		for _, h := range holdsIn(s) {
			if h.assertedIn(scripts) {
				continue
			}
			test, listed := unused[h.key]
			// A line stands for one hold, so a second in the same function is not let through.
			delete(unused, h.key)
			switch {
			case listed && !strings.Contains(readFile(t, test.file), test.words):
				t.Errorf("%s: %s no longer asserts %q", h.place, test.file, test.words)
			case listed:
			case !h.hasWording():
				t.Errorf("%s: this hold has no wording of its own; name its test in testedElsewhere, under %q",
					h.place, h.key)
			default:
				t.Errorf("%s: no script follows this hold. Write a testdata/script/way_on_*.txtar that asserts\n"+
					"\tstdout '%s'\nand then does what its next says", h.place, strings.TrimSpace(h.wording))
			}
		}
	}
	assert.Empty(t, unused, "testedElsewhere lists holds that are gone, or that need no line")
}

func TestEveryHoldIsMadeWithBecause(t *testing.T) {
	for _, s := range readSources(t) {
		for node := range ast.Preorder(s.File) {
			literal, ok := node.(*ast.CompositeLit)
			if ok && isName(literal.Type, "verdict", "Hold") && builtByHand[filepath.ToSlash(s.path)] == "" {
				t.Errorf("%s: write hold.Because(...).Next(...), so that the hold is found", s.set.Position(node.Pos()))
			}
		}
	}
}

func TestOnlyAnAssertionOfItsWordingCountsForAHold(t *testing.T) {
	set := token.NewFileSet()
	const code = `package p; func f() { hold.Because(v, "%s: the arm's "+"key (%d) is gone for good\nso %q", a).Next(n) }`
	file, err := parser.ParseFile(set, "p.go", code, 0)
	require.NoError(t, err)
	sites := holdsIn(source{File: file, path: "p.go", set: set})
	require.Equal(t, []holdSite{{"p.go:1:23", "p.go f", ") is gone for good"}}, sites)

	assert.True(t, sites[0].assertedIn("exits 4 masterwork run\nstdout 'key \\(3\\) is gone for good'\n"))
	for _, script := range []string{"# is gone for good", "! stdout 'is gone for good'", "stdout 'is gone'"} {
		assert.False(t, sites[0].assertedIn(script), script)
	}
}
