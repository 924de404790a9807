package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/go-rod/rod/lib/proto"
	"github.com/stretchr/testify/require"
)

// markup would run a script, or ask another host, on a page that did not keep it as text.
const markup = `<img src=//127.0.0.1:1/x onerror=throw(1)>`

func TestEveryPageOfTheViewerWorksInABrowser(t *testing.T) {
	t.Parallel()
	browser := chromium(t, need(t, "MASTERWORK_CHROMIUM", "the path of a Chromium binary"))
	s, dir := stallingWorkshop(t)
	s.left.Store(1000)
	trial := get(t, dir, "trial.cue")
	put(t, dir, "new.md", "right=90 "+markup)
	put(t, dir, "dev.csv", string(sums(301, 20)))
	dev := strings.NewReplacer(`gate: "gate.cue"`, "", "cases.csv", "dev.csv", "?\"\n", "? "+markup+"\"\n").Replace(trial)
	put(t, dir, "dev.cue", dev)
	masterwork(t, dir, ok, "run", "dev.cue", "--note", markup)
	put(t, dir, "tone.cue", `purpose: {question: "Is it polite?", if_accepted: "ship it", if_rejected: "drop it"}
		arms: incumbent: model: simulated: care: 0.5
		judge: "human"
		scenes: hello: {ask: "Hello.", axes: polite: rubric: {question: "Polite?", fields: ["text"], labels: {yes: 1, no: 0}}}`)
	masterwork(t, dir, []int{4}, "run", "tone.cue")
	address, _ := viewing(t, dir)
	page := openAddress(browser, address+"/")

	// A run appears, goes on and ends, and the reader loads no page.
	playing := s.runUntil(t, dir, 30)
	page.MustElementR(".runs .meter", "30 of 200 cells done")
	page.follow(".runs a")
	require.Contains(t, page.text("#progress"), "PLAYING")
	require.NoError(t, playing.Process.Kill())
	require.Error(t, playing.Wait())
	s.left.Store(1000)
	masterwork(t, dir, ok, "run", "trial.cue")
	page.MustElementR("#verdict strong", "ACCEPTED")

	// A stamp explains itself to the keyboard.
	const meaning = `() => getComputedStyle(document.querySelector("#verdict .stamp"), "::after").content`
	require.Equal(t, "none", page.MustEval(meaning).Str())
	page.MustElement("#verdict .stamp").MustFocus()
	require.Contains(t, page.MustEval(meaning).Str(), "attempts")

	// Each page is reached as a reader would reach it.
	visited := []string{page.MustInfo().URL}
	visit := func(link, shows string) {
		t.Helper()
		page.follow(link)
		require.Contains(t, page.text("main"), shows)
		visited = append(visited, page.MustInfo().URL)
	}
	visit(`.bar a[href="/gates"]`, "gate.cue")
	visit(`a[href$="/label"]`, "Polite?")
	page.MustNavigate(address).MustWaitLoad()
	page.MustElement("[name=q]").MustInput("onerror")
	visit(".filters button", markup)
	require.Equal(t, 1, page.count(".runs tbody tr"))
	visit(".runs a", markup)
	visit(`#cases a[href*="/case?"]`, markup)
	require.Contains(t, page.text("main"), "1 of 20")
	loaded := page.WaitNavigation(proto.PageLifecycleEventNameLoad)
	page.Keyboard.MustType('j')
	loaded()
	require.Contains(t, page.text("main"), "2 of 20")
	visit(`.bar a[href="/"]`, "correct over time")
	visit(`.bar a[href="/compare"]`, "Two runs")
	run := record(t, dir, ok, "dev.cue").Run
	visited = append(visited, fmt.Sprintf("%s/compare?a=%s&a_arm=incumbent&b=%[2]s&b_arm=new", address, run))

	backgrounds := map[string]bool{}
	for _, url := range visited {
		page.MustNavigate(url).MustWaitLoad()
		require.Zero(t, page.count("img"), url)
		for theme, width := range map[string]int{"light": 1280, "dark": 400} {
			page.MustSetViewport(width, 800, 1, false)
			feature := &proto.EmulationMediaFeature{Name: "prefers-color-scheme", Value: theme}
			require.NoError(t, proto.EmulationSetEmulatedMedia{Features: []*proto.EmulationMediaFeature{feature}}.Call(page))
			require.LessOrEqual(t, page.MustEval(`() => document.documentElement.scrollWidth`).Int(), width, url)
			backgrounds[page.MustEval(`() => getComputedStyle(document.body).backgroundColor`).Str()] = true
		}
	}
	require.Len(t, backgrounds, 2)
	page.keptTo(t, address)
}
