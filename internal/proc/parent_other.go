//go:build unix && !linux

package proc

import "syscall"

// Only Linux can end a child when its parent is killed.
func dieWithParent(*syscall.SysProcAttr) {}
