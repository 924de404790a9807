package e2e

import (
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/go-rod/rod"
	"github.com/go-rod/rod/lib/launcher"
	"github.com/go-rod/rod/lib/proto"
	"github.com/stretchr/testify/require"
)

// chromium starts a headless browser that makes no connections of its own.
func chromium(tb testing.TB, path string) *rod.Browser {
	tb.Helper()
	l := launcher.New().Bin(path).Leakless(false).NoSandbox(os.Geteuid() == 0).
		Set("disable-gpu").Set("disable-quic").Set("no-first-run").
		Set("disable-background-networking").Set("disable-component-update").Set("disable-sync")
	control, err := l.Launch()
	require.NoError(tb, err)
	tb.Cleanup(func() { l.Kill(); l.Cleanup() })
	browser := rod.New().ControlURL(control).NoDefaultDevice()
	require.NoError(tb, browser.Connect())
	return browser
}

// A tab is a page, with all that it asked for and complained of.
type tab struct {
	*rod.Page
	url string

	mu                   sync.Mutex
	requests, complaints []string
}

func openTab(browser *rod.Browser, path string) *tab {
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}
	return openAddress(browser, address.String())
}

func openAddress(browser *rod.Browser, address string) *tab {
	t := &tab{Page: browser.MustPage().Timeout(2 * time.Minute), url: address}
	add := func(list *[]string, s string) {
		t.mu.Lock()
		defer t.mu.Unlock()
		*list = append(*list, s)
	}
	go t.EachEvent(
		func(e *proto.NetworkRequestWillBeSent) { add(&t.requests, e.Request.URL) },
		func(e *proto.LogEntryAdded) { add(&t.complaints, e.Entry.Text) },
		func(e *proto.RuntimeExceptionThrown) { add(&t.complaints, e.ExceptionDetails.Exception.Description) },
	)()
	t.MustNavigate(t.url).MustWaitLoad()
	return t
}

func (t *tab) count(selector string) int {
	return t.MustEval(`s => document.querySelectorAll(s).length`, selector).Int()
}

func (t *tab) text(selector string) string { return t.MustElement(selector).MustText() }

func (t *tab) click(selector string) { t.MustElement(selector).MustClick() }

// follow clicks on something that leads to another page, and waits for that.
func (t *tab) follow(selector string) {
	loaded := t.WaitNavigation(proto.PageLifecycleEventNameLoad)
	t.click(selector)
	loaded()
}

// keptTo fails if the tab asked another server than these, threw, or broke a page's policy.
func (t *tab) keptTo(tb testing.TB, servers ...string) {
	tb.Helper()
	t.mu.Lock()
	defer t.mu.Unlock()
	require.Empty(tb, t.complaints)
	require.NotEmpty(tb, t.requests)
	for _, asked := range t.requests {
		isAsked := func(server string) bool { return strings.HasPrefix(asked, server+"/") }
		require.True(tb, slices.ContainsFunc(servers, isAsked), asked)
	}
}

// quiet fails if the page asked for more than itself, threw, or broke its own policy.
func (t *tab) quiet(tb testing.TB) {
	tb.Helper()
	t.mu.Lock()
	defer t.mu.Unlock()
	require.Equal(tb, []string{t.url}, slices.Compact(t.requests))
	require.Empty(tb, t.complaints)
}
