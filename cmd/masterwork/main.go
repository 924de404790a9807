// Command masterwork runs an experiment on an LLM agent, and gives a verdict by
// rules that were frozen before the run.
package main

import (
	"os"

	"github.com/masterwork/masterwork/internal/cli"
)

func main() { os.Exit(cli.Main(os.Args[1:], os.Stdout, os.Stderr)) }
