package scene

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/masterwork/masterwork/internal/cell"
)

func TestAServerAxisIsAbsentUnlessTheWholeCellShowsIt(t *testing.T) {
	for name, c := range map[string]struct {
		change      func(*cell.Play)
		share, wait *float64
	}{
		"whole":          {func(*cell.Play) {}, new(0.25), new(0.5)},
		"nothing cached": {func(p *cell.Play) { p.CachedTokens = 0 }, new(0.0), new(0.5)},
		"not streamed":   {func(p *cell.Play) { p.FirstToken = nil }, new(0.25), nil},
		"a turn unknown": {func(p *cell.Play) { p.Tokens = nil }, nil, new(0.5)},
		"only a total":   {func(p *cell.Play) { p.InputTokens, p.CachedTokens = 0, 0 }, nil, new(0.5)},
		"overflowed":     {func(p *cell.Play) { p.Overflowed = true }, nil, nil},
		"failed":         {func(p *cell.Play) { p.Status = cell.Failed }, nil, nil},
	} {
		play := cell.Play{Status: cell.Done, InputTokens: 100, CachedTokens: 25, FirstToken: new(0.5)}
		play.Tokens = new(110.0)
		c.change(&play)
		want := []cell.Score{{Axis: cell.CacheShare, Value: c.share}, {Axis: cell.FirstTokenSeconds, Value: c.wait}}
		assert.Equal(t, want, appendServer(nil, []string{cell.CacheShare, cell.FirstTokenSeconds}, &play), name)
	}
}
