// Package mcp speaks the Model Context Protocol, in both directions.
//
// [Load] and [Pool.Connect] give an arm the tools of a server. [Offer] gives a program the tools of its cell.
package mcp

import (
	"cmp"
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/masterwork/masterwork/internal/fault"
	"github.com/masterwork/masterwork/internal/proc"
	"github.com/masterwork/masterwork/internal/provider"
	"github.com/masterwork/masterwork/internal/sandbox"
	"github.com/masterwork/masterwork/seal"
	"github.com/masterwork/masterwork/specs"
)

// A Server is a spec's server, known well enough to be told from any other.
type Server struct {
	specs.MCPServer
	// Hash covers what the spec says of it, and its files. It leaves out its list of tools, which only it can give.
	Hash string
	// Program is nil for a server at a URL.
	Program *proc.Program

	service *provider.Service // nil for a program
	box     *sandbox.Box      // nil unless it is confined
	// begun and ended count the calls that are watched.
	begun, ended atomic.Int64
}

// Load reads the files of some servers, and contacts nothing.
func Load(named []specs.MCPServer) (servers []*Server, err error) {
	for _, spec := range named {
		s := &Server{MCPServer: spec}
		offered := seal.Hash(slices.Sorted(slices.Values(spec.Tools))...)
		identity := []string{spec.Name, offered, fmt.Sprint(spec.Budget, spec.Shared)}
		if spec.URL != "" {
			s.service = provider.NewService(asService(spec))
			identity = append(identity, s.service.Identity()...)
		} else {
			s.Program, err = proc.NewProgram(spec.Dir, spec.Command, spec.Files)
			if err != nil {
				return nil, fault.Within(spec.Place, err)
			}
			s.Program.SetEnv(spec.Env, spec.RefEnv)
			identity = append(append(identity, s.Program.Hash), sandbox.Identity(spec.Sandbox)...)
		}
		s.Hash = seal.Hash(identity...)
		servers = append(servers, s)
	}
	return servers, nil
}

func asService(spec specs.MCPServer) *specs.HTTP {
	return &specs.HTTP{Place: spec.Place, URL: spec.URL, Headers: spec.Headers, HeadersEnv: spec.HeadersEnv}
}

// KeyHolders gives the servers in the form from which [provider.KeysOf] reads their keys.
func KeyHolders(named []specs.MCPServer) (holders []*specs.Model) {
	for _, spec := range named {
		holders = append(holders, provider.ServerOf(asService(spec)))
	}
	return holders
}

// HashOf covers some servers.
func HashOf(servers []*Server) string {
	var hashes []string
	for _, s := range servers {
		hashes = append(hashes, s.Hash)
	}
	return seal.Hash(hashes...)
}

// Confine gives a program its own sandbox, or else the usual one, which may be nil for none.
// It must be called before the server is used.
func (s *Server) Confine(usual *specs.Sandbox, hidden func() sandbox.Hidden) {
	settings := cmp.Or(s.Sandbox, usual)
	if s.Program == nil || settings == nil {
		return
	}
	s.box = sandbox.New(sandbox.Policy{
		Program: s.Program,
		Read:    settings.Read,
		PassEnv: settings.PassEnv,
		Network: settings.Network,
		Hidden:  hidden(),
	})
}

// Sandboxed reports whether it is a program that is confined.
func (s *Server) Sandboxed() bool { return s.box != nil }

// Unsandboxed reports whether it is a program that can read all that its user can.
func (s *Server) Unsandboxed() bool { return s.Program != nil && s.box == nil }

// SharesState reports whether one cell may see what another did to it.
func (s *Server) SharesState() bool { return s.Shared || s.URL != "" }

// Watch is called before a call, and its result once after it.
// That reports whether the server had another cell's call under way meanwhile.
func (s *Server) Watch() (wasCrowded func() bool) {
	endedBefore := s.ended.Load()
	s.begun.Add(1)
	return func() bool {
		defer s.ended.Add(1)
		return s.SharesState() && s.begun.Load()-endedBefore > 1
	}
}

// Ready says what this machine lacks to reach the server, without contacting it.
func (s *Server) Ready() error {
	if s.service != nil {
		return s.service.Ready()
	}
	if s.box == nil {
		return nil
	}
	if err := s.box.Ready(); err != nil {
		return fault.Within(s.Place, fmt.Errorf("it runs in a sandbox: %w", err))
	}
	return nil
}
