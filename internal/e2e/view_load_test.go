package e2e

import (
	"fmt"
	"html"
	"io"
	"net/http"
	"net/url"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// impatient fails where the viewer would keep a request waiting for good.
var impatient = &http.Client{Timeout: time.Minute}

// assertServed reads a whole answer. Unlike [viewed], any goroutine may call it.
func assertServed(t *testing.T, resp *http.Response, err error) {
	if !assert.NoError(t, err) {
		return
	}
	defer resp.Body.Close()
	body, err := io.ReadAll(resp.Body)
	assert.NoError(t, err)
	assert.Equal(t, http.StatusOK, resp.StatusCode, "%s\n%s", resp.Request.URL, body)
}

func TestViewerUnderLoadSavesEachLabelOnce(t *testing.T) {
	// Under -race the viewer then ends at its first race, and the next request fails. By default it would only print.
	t.Setenv("GORACE", "halt_on_error=1 atexit_sleep_ms=0")
	dir, awaiting := awaitingPeople(t)
	put(t, dir, "sums.cue", `purpose: question: "Does it add?"
arms: {incumbent: model: simulated: care: 0.3, new: model: simulated: care: 0.7}
scenes: sums: {
	cases: [for n in [1, 2, 3, 4] {id: "\(n)", q: "\(n) + \(n)", sum: "\(2*n)"}]
	ask: "{{q}}"
	axes: correct: contains: "{{sum}}"
}`)
	ended := record(t, dir, ok, "sums.cue").Run
	masterwork(t, dir, ok, "label", awaiting, "--export", "sheet.csv")
	tickets := regexp.MustCompile(`L[0-9a-f]{15}`).FindAllString(get(t, dir, "sheet.csv"), -1)
	require.Len(t, tickets, 16)

	site, _ := viewing(t, dir)
	labelPage := "/" + filepath.ToSlash(awaiting) + "/label"
	pages := []string{
		"/", "/gates", labelPage, "/" + filepath.ToSlash(awaiting),
		"/runs/" + ended,
		"/runs/" + ended + "/case?scene=sums&case=2",
		fmt.Sprintf("/compare?a=%s&a_arm=incumbent&b=%[1]s&b_arm=new", ended),
	}
	// Each reader asks for every page, and each label is sent by several readers.
	var readers sync.WaitGroup
	for reader := range 8 {
		readers.Go(func() {
			for n := range pages {
				resp, err := impatient.Get(site + pages[(reader/2+n)%len(pages)])
				assertServed(t, resp, err)
				ticket := tickets[(2*reader+n)%len(tickets)]
				resp, err = impatient.PostForm(site+labelPage, url.Values{"ticket": {ticket}, "label": {"yes"}})
				assertServed(t, resp, err)
			}
		})
	}
	readers.Wait()

	require.Contains(t, viewed(t, site+labelPage), "16 of 16 labelled")
	require.Equal(t, 16, strings.Count(get(t, dir, awaiting, "journal.jsonl"), `"tentative":true`))
	require.Contains(t, viewed(t, site+pages[5]), "2 &#43; 2", "the cases were not withheld")
}

func TestASlowReaderKeepsNobodyFromLabelling(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	// The image is more than a connection's buffers hold.
	put(t, dir, "cat.gif", "GIF89a"+strings.Repeat(" ", 12<<20))
	const axis = `rubric: {question: "Is it done?", fields: ["images", "text"], labels: {yes: 1, no: 0}}`
	put(t, dir, "s.cue", specToLabel(`"human"`, axis))
	l := labelling(t, dir, record(t, dir, []int{4}, "s.cue").Dir)
	image := regexp.MustCompile(`<img src="[^"]*(/image[^"]*)"`).FindStringSubmatch(l.page)[1]
	unread, err := http.Get(l.address + html.UnescapeString(image))
	require.NoError(t, err)
	defer unread.Body.Close()

	resp, err := impatient.Get(l.address)
	assertServed(t, resp, err)
}
