package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"
)

func init() {
	programs["recite"] = recite
	programs["obey"] = obey
}

// recite FIELD is an arm whose replies are in its question, which is those of all the arms between bars.
// A field may hold one reply for each seed, between semicolons. It is lost on "later" while a file named outage exists.
func recite() {
	var job struct {
		Input string
		Seed  int
	}
	field, err := strconv.Atoi(os.Args[1])
	if err != nil || json.NewDecoder(os.Stdin).Decode(&job) != nil {
		die("no job")
	}
	if _, err := os.Stat("outage"); err == nil && strings.Contains(job.Input, "later") {
		os.Exit(75)
	}
	bySeed := strings.Split(strings.Split(job.Input, "|")[field], ";")
	fmt.Println(bySeed[(job.Seed-1)%len(bySeed)])
}

// obey is a checker that does what the reply says. It hangs or dies only while no file named healed exists.
func obey() {
	var cell struct{ Text string }
	if err := json.NewDecoder(os.Stdin).Decode(&cell); err != nil {
		die(err)
	}
	const traceback = "Traceback (most recent call last):\n  File \"check.py\", line 3, in <module>\n"
	_, sick := os.Stat("healed")
	switch order := strings.TrimSpace(cell.Text); {
	case order == "fail":
		os.Exit(1)
	case order == "hang" && sick != nil:
		time.Sleep(time.Minute)
	case order == "import" && sick != nil:
		die(traceback + "ModuleNotFoundError: No module named 'sympy'")
	case order == "crash" && sick != nil:
		die("out of cheese")
	case order == "crash":
		fmt.Println(1)
	case order == "raise":
		die(traceback + "KeyError: 'answer'")
	case order == "assert":
		die(traceback + "AssertionError")
	default:
		fmt.Println(order)
	}
}
