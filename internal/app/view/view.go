// Package view serves a workshop's runs to a browser.
//
// Start with [Serve]. Each page is a package below this one. It decides nothing, and writes only labels.
package view

import (
	"context"
	"net"
	"net/http"
	"path/filepath"
	"strconv"
	"time"

	"github.com/masterwork/masterwork/internal/app/catalog"
	"github.com/masterwork/masterwork/internal/app/guard"
	"github.com/masterwork/masterwork/internal/disk"
	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/store"
	"github.com/masterwork/masterwork/internal/workshop"
)

// Options say what is served, and to whom.
type Options struct {
	Out      string // in place of the workshop's runs
	Listen   string
	TokenEnv string // the variable that holds the readers' token
	// Ready hears the address of the first page.
	Ready func(address string)
}

// Serve answers until ctx ends. path is a folder in the workshop, or a run to begin with.
func Serve(ctx context.Context, path string, opt Options) error {
	w, first, err := open(path, opt.Out)
	if err != nil {
		return err
	}
	listener, g, err := guard.Listen(opt.Listen, opt.TokenEnv)
	if err != nil {
		return err
	}
	server := &http.Server{
		Handler:           guarded(g, newSite(w)),
		ReadHeaderTimeout: 10 * time.Second,
		IdleTimeout:       2 * time.Minute,
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	opt.Ready("http://" + reachable(listener.Addr()) + first)
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	// A label that is being saved gets a moment to reach the disk.
	moment, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
	defer cancel()
	_ = server.Shutdown(moment) // a browser may keep a connection open for longer
	return nil
}

// open returns the workshop, and the path of the first page.
func open(path, out string) (w *catalog.Workshop, first string, err error) {
	path, err = store.Resolve(path, out)
	if err != nil {
		return nil, "", err
	}
	dir := store.Folder(path)
	// A run whose folder is gone is looked for in the ledger.
	isGone := !disk.Exists(dir) && filepath.Base(filepath.Dir(dir)) == workshop.Runs
	if !isGone && !store.HoldsRun(dir) {
		w, err = catalog.Open(path, out)
		return w, "/", err
	}
	runs := filepath.Dir(dir)
	switch {
	case out != "":
		w, err = catalog.Open(".", runs) // runs may lie outside their workshop
	case isGone:
		w, err = catalog.Open(filepath.Dir(runs), "") // runs/ may be gone too
	default:
		w, err = catalog.Open(runs, runs)
	}
	if err != nil {
		return nil, "", err
	}
	now, err := w.Now()
	if err != nil {
		return nil, "", err
	}
	run := now.Find(filepath.Base(dir))
	if run == nil {
		return nil, "", fault.At(path, "is neither a folder nor a run of this workshop").
			Hint("give masterwork view alone, for the list of runs")
	}
	return w, run.Address(), nil
}

// reachable gives a browser an address that it can open, where the listener takes any.
func reachable(address net.Addr) string {
	if tcp, ok := address.(*net.TCPAddr); ok && tcp.IP.IsUnspecified() {
		return net.JoinHostPort("127.0.0.1", strconv.Itoa(tcp.Port))
	}
	return address.String()
}
