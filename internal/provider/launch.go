package provider

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strings"
	"time"

	"github.com/masterwork/masterwork/internal/chat"
	"github.com/masterwork/masterwork/internal/proc"
	"github.com/masterwork/masterwork/internal/text"
)

// readyWithin leaves time for a server to download its weights.
const readyWithin = 30 * time.Minute

// A server is one that masterwork launched.
type server struct {
	port   string
	cancel context.CancelFunc
	exited chan struct{}
	log    proc.Log
	keys   Keys
}

func (m *Model) loadServer() (err error) {
	unlisted, err := proc.NewProgram(m.Dir, m.Launch, nil)
	if err != nil {
		return err
	}
	unlisted.SetEnv(m.Env, m.RefEnv)
	m.server, m.started = unlisted, unlisted.Hash
	if len(m.Files) == 0 {
		return nil
	}
	m.server, err = proc.NewProgram(m.Dir, m.Launch, m.Files)
	if err != nil {
		return err
	}
	m.server.SetEnv(m.Env, m.RefEnv)
	return nil
}

// Server is the program that the model launches, or nil.
func (m *Model) Server() *proc.Program { return m.server }

func launch(ctx context.Context, m *Model, keys Keys) (*server, error) {
	s := &server{exited: make(chan struct{}), keys: keys}
	err := s.start(m)
	if err == nil {
		err = s.await(ctx, s.fill(address(m.Endpoint, "/models")))
		if err != nil {
			s.stop()
		}
	}
	switch {
	case err == nil:
		return s, nil
	case ctx.Err() != nil:
		return nil, ctx.Err()
	}
	return nil, &chat.Loss{
		Cause: fmt.Sprintf("launching %s: %v", m.Launch[0], err),
		Way:   "try the launch command by hand, in " + text.Path(m.Dir),
		Fatal: true,
	}
}

func (s *server) fill(word string) string { return strings.ReplaceAll(word, "{{port}}", s.port) }

func (s *server) start(m *Model) error {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	_, s.port, err = net.SplitHostPort(listener.Addr().String())
	if err := errors.Join(err, listener.Close()); err != nil {
		return err
	}
	var argv []string
	for _, word := range m.Launch {
		argv = append(argv, s.fill(word))
	}
	env := proc.Env{}
	for name, value := range m.server.Env {
		env[name] = s.fill(value)
	}
	ctx, cancel := context.WithCancel(context.Background())
	cmd, err := env.Command(ctx, m.Dir, argv)
	if err == nil {
		cmd.Stdout, cmd.Stderr = &s.log, &s.log
		err = cmd.Start()
	}
	if err != nil {
		cancel()
		return err
	}
	s.cancel = cancel
	go func() {
		_ = proc.Wait(cmd) // its last words say more than its status
		close(s.exited)
	}()
	return nil
}

// await polls until the server answers anything but "still loading".
func (s *server) await(ctx context.Context, url string) error {
	ctx, cancel := context.WithTimeout(ctx, readyWithin)
	defer cancel()
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return err
	}
	client := &http.Client{
		Timeout:       5 * time.Second,
		Transport:     &http.Transport{DisableKeepAlives: true},
		CheckRedirect: stayPut,
	}
	for {
		if resp, err := client.Do(req); err == nil {
			resp.Body.Close()
			if resp.StatusCode != http.StatusServiceUnavailable {
				return nil
			}
		}
		select {
		case <-s.exited:
			return errors.New("it exited before it was ready" + s.lastWords())
		case <-ctx.Done():
			return fmt.Errorf("it was not ready after %v%s", readyWithin, s.lastWords())
		case <-time.After(50 * time.Millisecond):
		}
	}
}

func (s *server) lastWords() string {
	if words := text.Tail(s.keys.FromError(s.log.String()), 600); words != "" {
		return "; its output ends: " + words
	}
	return ""
}

func (s *server) stop() {
	s.cancel()
	<-s.exited
}
