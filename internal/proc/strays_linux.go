package proc

import (
	"bytes"
	"fmt"
	"os"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// dieWithParent still ends the command itself if the keeper is killed too.
func dieWithParent(attr *syscall.SysProcAttr) { attr.Pdeathsig = syscall.SIGKILL }

// executable holds even when the program's file has been replaced.
func executable() (string, error) { return "/proc/self/exe", nil }

// killMarked ends every process with an entry in its environment that begins so.
func killMarked(prefix string) { sweep(prefix, everyProcess) }

// killStrays ends the descendants of a command that left its group.
func killStrays(c *Cmd) {
	sweep(c.mark+"\x00", func() []int {
		// Ids are given in order, and do not come round within a second. So
		// after a short command only the few since its own need a look.
		first, last := c.Process.Pid, newestProcess()
		if time.Since(c.started) > time.Second || last < first || last > first+500 {
			return everyProcess()
		}
		var ids []int
		for id := first + 1; id <= last; id++ {
			ids = append(ids, id)
		}
		return ids
	})
}

// sweep lists again until nothing is new, as a process may fork while it looks.
func sweep(entry string, list func() []int) {
	needle := []byte("\x00" + entry)
	seen := map[int]bool{}
	for round, news := 0, true; news && round < 100; round++ {
		news = false
		for _, id := range list() {
			if seen[id] {
				continue
			}
			seen[id] = true
			news = true
			if !bytes.Contains(environment(id), needle) {
				continue
			}
			// The handle is to one process, so after a second look no reuse of its id can mislead.
			if p, err := os.FindProcess(id); err == nil {
				if bytes.Contains(environment(id), needle) {
					_ = p.Kill() // it may have ended
				}
				_ = p.Release()
			}
		}
	}
}

// environment has a NUL before each entry. It is empty for another user's process.
func environment(id int) []byte {
	for tries, settled := 0, 0; tries < 200 && settled < 2; tries++ {
		entries, err := os.ReadFile(fmt.Sprintf("/proc/%d/environ", id))
		if err != nil {
			break
		}
		if len(entries) > 0 {
			return append([]byte{0}, entries...)
		}
		// In the middle of an exec it reads as empty.
		settled++
		if loading(id) {
			settled = 0
			time.Sleep(time.Millisecond)
		}
	}
	return nil
}

// loading reports whether a process has memory, and no code in it yet.
func loading(id int) bool {
	const size, code = 20, 23 // vsize and startcode, counted from after the name
	stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", id))
	fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))
	return len(fields) > code && fields[size] != "0" && fields[code] == "0"
}

// newestProcess is the id that was given last, or 0 if the system does not say.
func newestProcess() int {
	last, _ := os.ReadFile("/proc/sys/kernel/ns_last_pid")
	id, _ := strconv.Atoi(string(bytes.TrimSpace(last)))
	return id
}

func everyProcess() (ids []int) {
	dir, err := os.Open("/proc")
	if err != nil {
		return nil
	}
	defer dir.Close()
	names, _ := dir.Readdirnames(0) // a part is better than none
	for _, name := range names {
		if id, err := strconv.Atoi(name); err == nil {
			ids = append(ids, id)
		}
	}
	return ids
}
