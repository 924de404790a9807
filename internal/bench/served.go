package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"

	"github.com/masterwork/masterwork/internal/strict"
)

const oneArm = common + `arms: incumbent: model: {api: %q, endpoint: %q, name: "mock"}`

// A proxy is masterwork serve, with its upstream.
type proxy struct {
	url      string
	cmd      *exec.Cmd
	upstream *mock
}

// throughServe calls load while a proxy runs, and returns the proxy's peak memory. The flags are serveVendor's.
func (b *bench) throughServe(
	ctx context.Context, vendor strict.Vendor, flags []string, load func(*proxy) error,
) (usage, error) {
	upstream, err := b.startServer(ctx, append([]string{"serve-vendor", "-vendor", string(vendor)}, flags...)...)
	if err != nil {
		return usage{}, err
	}
	defer upstream.stop()
	f, err := b.newFolder()
	if err != nil {
		return usage{}, err
	}
	defer f.remove()
	if err := f.write("spec.cue", fmt.Sprintf(oneArm, vendor.API(), upstream.url)); err != nil {
		return usage{}, err
	}

	cmd := exec.CommandContext(ctx, b.masterwork, "serve", "spec.cue", "incumbent", "--listen", "127.0.0.1:0")
	cmd.Dir, cmd.Stderr = string(f), os.Stderr
	p := &proxy{cmd: cmd, upstream: upstream}
	p.url, err = startListening(cmd, ") at ")
	if err != nil {
		return usage{}, err
	}
	err = load(p)
	kill(cmd)
	return usage{peak: peak(cmd.ProcessState)}, err
}

// startListening starts a server, and returns the address that it prints after some words.
func startListening(cmd *exec.Cmd, after string) (address string, err error) {
	stdout, err := cmd.StdoutPipe()
	if err != nil {
		return "", err
	}
	if err := cmd.Start(); err != nil {
		return "", err
	}
	for lines := bufio.NewScanner(stdout); lines.Scan(); {
		if _, address, found := strings.Cut(lines.Text(), after); found {
			return address, nil
		}
	}
	return "", errors.Join(fmt.Errorf("%s gave no address", cmd), cmd.Wait())
}

func kill(cmd *exec.Cmd) {
	_ = cmd.Process.Kill()
	_ = cmd.Wait() // it says only that the process was killed
}

// expectCalls fails unless the upstream took so many calls since it was last asked.
func (p *proxy) expectCalls(requests int) error {
	calls, err := p.upstream.calls()
	if err == nil && calls != requests {
		err = fmt.Errorf("%d requests made %d calls", requests, calls)
	}
	return err
}
