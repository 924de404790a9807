// Command masterwork-temporal is masterwork run with the cells played by workers
// on other machines, through a Temporal service.
package main

import (
	"os"

	"github.com/masterwork/masterwork/internal/cli"
	"github.com/masterwork/masterwork/internal/temporal"
)

func main() { os.Exit(cli.MainOn(&temporal.Engine{}, os.Args[1:], os.Stdout, os.Stderr)) }
