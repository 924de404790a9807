//go:build !unix

package proc

import "os/exec"

// Without process groups, only the program itself can be ended.
func isolate(*exec.Cmd) {}

func killGroup(cmd *exec.Cmd) error { return cmd.Process.Kill() }

func killStrays(*Cmd) {}

func tell(duty, bool) {}
