package casecache

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/hashicorp/golang-lru/v2/simplelru"
	"golang.org/x/sync/singleflight"

	"github.com/masterwork/masterwork/internal/app/caselist"
	"github.com/masterwork/masterwork/internal/app/catalog"
	"github.com/masterwork/masterwork/internal/store"
)

// versionOf changes with the run's ending, and with any file that its cases are read from.
func versionOf(run *catalog.Run) string {
	version := run.Date.String()
	for _, name := range slices.Concat(caselist.Files, []string{store.CasesFile, store.JournalFile}) {
		path := filepath.Join(run.Dir, name)
		info, err := os.Lstat(path)
		if err != nil {
			continue // whoever needs the file says what to do
		}
		version += fmt.Sprintln(name, info.Size(), info.ModTime().UnixNano(), info.Mode())
	}
	return version
}

// recent has room for a few runs of 200,000 cells, or for many of the usual size.
var recent = newCache(96 << 20)

// A cache holds the tables that were last read from Arrow files.
type cache struct {
	reading singleflight.Group

	mu          sync.Mutex
	byFolder    *simplelru.LRU[string, cached]
	bytes, most int
}

type cached struct {
	cases   *Cases
	version string
	bytes   int
}

func newCache(mostBytes int) *cache {
	c := &cache{most: mostBytes}
	forget := func(_ string, old cached) { c.bytes -= old.bytes }
	c.byFolder, _ = simplelru.NewLRU(math.MaxInt, forget) // it fails only for a size below 1
	return c
}

func (c *cache) read(run *catalog.Run, version string) (*Cases, error) {
	cases, err, _ := c.reading.Do(run.Dir+version, func() (any, error) {
		if kept := c.find(run.Dir); kept.version == version {
			return kept.cases, nil
		}
		table, err := caselist.Read(run.Dir, run.Record)
		if err != nil {
			return nil, err
		}
		cases := newCases(table, run.Record)
		c.keep(run.Dir, cached{cases, version, table.Bytes()})
		return cases, nil
	})
	if err != nil {
		return nil, err
	}
	return cases.(*Cases), nil
}

func (c *cache) find(dir string) cached {
	c.mu.Lock()
	defer c.mu.Unlock()
	kept, _ := c.byFolder.Get(dir)
	return kept
}

// keep lets the newest table stay, whatever its size.
func (c *cache) keep(dir string, table cached) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.byFolder.Remove(dir)
	c.bytes += table.bytes
	for c.bytes > c.most && c.byFolder.Len() > 0 {
		c.byFolder.RemoveOldest()
	}
	c.byFolder.Add(dir, table)
}
