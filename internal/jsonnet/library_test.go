package jsonnet

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// Locks hash the library's edition and not its text, so these values are promised.
func TestWhatTheHelpersGive(t *testing.T) {
	for expression, want := range map[string]string{
		`[mw.int(7, k, 1, 1000) for k in ['a', 'b', ['a', 1]]]`:           `[962, 716, 693]`,
		`[mw.shuffle(7, 'a', [1, 2, 3, 4]), mw.pick(8, 'a', ['x', 'y'])]`: `[[4, 1, 2, 3], "y"]`,
		`[mw.chance(1, 'a', 0), mw.chance(1, 'a', 1)]`:                    `[false, true]`,
		`[mw.contains('abc', 'b'), mw.lower('ÉA'), mw.matches('a', 'b')]`: `[true, "éa", false]`,
		`[mw.find('a1 b2', '[a-z]([0-9])'), mw.find('a1', '[0-9]')]`:      `[["1", "2"], ["1"]]`,
		`[mw.list(tree), mw.list(tree, '/src/'), mw.list(tree, 'sr')]`:    `[["a.txt", "src/"], ["b.go", "deep/"], []]`,
		`[mw.read(tree, './src/../a.txt'), mw.read(tree, 'src')]`:         `["One\nTwo", null]`,
		`mw.remove(mw.write({a: '1'}, '/b', '2'), './a')`:                 `{"b": "2"}`,
		`mw.search(tree, 'two')`:                                          `[{"path": "a.txt", "line": 2, "text": "Two"}]`,
	} {
		p, err := Parse(t.TempDir(), "x", `local mw = import 'masterwork.libsonnet', tree = {'a.txt': 'One\nTwo', 'src/b.go': '', 'src/deep/c': ''};`+expression)
		require.NoError(t, err)
		got, err := p.Eval(t.Context(), nil)
		require.NoError(t, err)
		require.JSONEq(t, want, got, expression)
	}
}

func TestAnEvaluationCanBeCancelledAndTheNextOneWorks(t *testing.T) {
	p, err := Parse(t.TempDir(), "x", `local f(n) = if n == 0 then 1 else f(n - 1) + f(n - 1); f(std.native('input')())`)
	require.NoError(t, err)
	for range cap(slots) + 1 {
		ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
		_, err = p.Eval(ctx, 60)
		cancel()
		require.ErrorIs(t, err, context.DeadlineExceeded)
	}
	got, err := p.Eval(t.Context(), 3)
	require.NoError(t, err)
	require.JSONEq(t, "8", got)
}
