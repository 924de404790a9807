//go:build unix && !linux

package proc

import (
	"os"
	"syscall"
)

func executable() (string, error) { return os.Executable() }

// Only on Linux does a child die with its parent, or is one found that left its group.

func dieWithParent(*syscall.SysProcAttr) {}

func killMarked(string) {}

func killStrays(*Cmd) {}
