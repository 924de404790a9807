package e2e

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"strconv"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

func init() {
	scriptCommands["fault"] = cmdFault
	programs["unsteady"] = unsteady
	programs["meddle"] = meddle
}

// faults are those that a script has set on the server.
type faults struct {
	rules []faultRule
	// draws counts the requests for each system text and question.
	draws map[string]int
}

type faultRule struct{ who, when, what, body string }

// fault WHO WHEN WHAT [BODY] has the server fail the arm whose system text holds WHO. "fault none" ends all faults.
//
// WHEN is "wrong" for the replies that would be wrong, "always=N" for the first N sums, or "once=N" for the
// first request about each of those. WHAT is "cut", "hang", "mute" (which fails the cell), "finish" with the reason as BODY, or a status.
func cmdFault(ts *testscript.TestScript, _ bool, args []string) {
	s := ts.Value("server").(*server)
	s.mu.Lock()
	defer s.mu.Unlock()
	if args[0] == "none" {
		s.faults.rules = nil
		return
	}
	s.faults.rules = append(s.faults.rules, faultRule{args[0], args[1], args[2], append(args, "")[3]})
}

// chance is a number from 0 to 1 that depends only on its parts.
func chance(parts ...any) float64 {
	sum := sha256.Sum256(fmt.Appendln(nil, parts...))
	return float64(binary.BigEndian.Uint64(sum[:])>>11) / (1 << 53)
}

// meetsFault answers a request that a rule applies to, or whose system text says "fickle".
// Such an arm ignores seeds: each request is a new draw, which is right as often as its right=N says.
func (s *server) meetsFault(w http.ResponseWriter, r *http.Request, body []byte) bool {
	var req request
	if json.Unmarshal(body, &req) != nil || len(req.Messages) == 0 || !sumPattern.MatchString(req.question()) {
		return false
	}
	system, question := req.system(), req.question()
	s.mu.Lock()
	if s.faults.draws == nil {
		s.faults.draws = map[string]int{}
	}
	s.faults.draws[system+question]++
	draw, rules := s.faults.draws[system+question], s.faults.rules
	s.mu.Unlock()

	answer, right := solve(system, question)
	fickle := strings.Contains(system, "fickle")
	if fickle {
		share, _ := strconv.ParseFloat(rightPattern.FindStringSubmatch(system)[1], 64)
		right = chance(system, question, draw) < share/100
		answer, _ = solve(map[bool]string{true: "right=100", false: "right=0"}[right], question)
	}
	sum, _ := strconv.Atoi(sumPattern.FindStringSubmatch(question)[1])
	rule, faulty := ruleFor(rules, system, sum, draw, right)
	if !faulty && !fickle {
		return false
	}
	s.mu.Lock()
	s.bodies = append(s.bodies, string(body))
	s.mu.Unlock()
	switch rule.what {
	case "":
		reply(w, "m", answer, "stop", 10)
	case "finish":
		w.Header().Set("Retry-After", "0.01")
		reply(w, "m", answer, rule.body, 10)
	case "mute":
		reply(w, "m", nil, "length", 10)
	case "cut":
		panic(http.ErrAbortHandler)
	case "hang":
		<-r.Context().Done()
	default:
		status, _ := strconv.Atoi(rule.what)
		w.Header().Set("Retry-After", "0.01")
		http.Error(w, rule.body, status)
	}
	return true
}

func ruleFor(rules []faultRule, system string, sum, draw int, right bool) (faultRule, bool) {
	for _, rule := range rules {
		when, count, _ := strings.Cut(rule.when, "=")
		first, _ := strconv.Atoi(count)
		due := when == "wrong" && !right || when == "always" && sum <= first || when == "once" && sum <= first && draw == 1
		if due && strings.Contains(system, rule.who) {
			return rule, true
		}
	}
	return faultRule{}, false
}

// unsteady CODE TIMES is a command arm that exits with CODE on the sum 1 + 7, so many times, as it meets a 503.
func unsteady() {
	stdin, _ := io.ReadAll(os.Stdin)
	var job struct{ System, Input string }
	if err := json.Unmarshal(stdin, &job); err != nil {
		die(err)
	}
	code, _ := strconv.Atoi(os.Args[1])
	times, _ := strconv.Atoi(os.Args[2])
	met, _ := os.ReadFile("met")
	if strings.Contains(job.Input, " 1 + 7") && len(met) < times {
		if err := os.WriteFile("met", append(met, 'x'), 0o666); err != nil {
			die(err)
		}
		fmt.Fprintln(os.Stderr, "503 Service Unavailable")
		os.Exit(code)
	}
	answer, _ := solve(job.System, job.Input)
	fmt.Println(answer)
}

// meddle FILE is a command arm that solves sums. The fifth time that it runs, it edits the file.
func meddle() {
	stdin, _ := io.ReadAll(os.Stdin)
	runs, _ := os.ReadFile("meddled")
	_ = os.WriteFile("meddled", append(runs, 'x'), 0o666)
	if len(runs) == 4 {
		_ = os.WriteFile(os.Args[1], []byte("edited"), 0o666)
	}
	answer, _ := solve("right=100", string(stdin))
	fmt.Println(answer)
}
