package main

import (
	"fmt"
	"slices"
)

const mebibyte = 1 << 20

// samples are repeats of one measurement.
type samples []usage

// show prints the medians of the wall time and the CPU time, and returns the first.
func (s samples) show(name string) float64 {
	var wall, cpu []float64
	for _, u := range s {
		wall = append(wall, u.wall)
		cpu = append(cpu, u.cpu)
	}
	median := showMedian(name, wall, "s")
	showMedian("  of CPU", cpu, "s")
	return median
}

// most is the longest time and the largest memory.
func (s samples) most() (most usage) {
	for _, u := range s {
		most.wall = max(most.wall, u.wall)
		most.peak = max(most.peak, u.peak)
	}
	return most
}

func show(name string, figure float64, unit, target string, met bool) {
	fmt.Printf("  %-28s %9.2f %-5s", name, figure, unit)
	switch {
	case target == "":
		fmt.Println()
	case met:
		fmt.Printf("  %s: met\n", target)
	default:
		fmt.Printf("  %s: MISSED\n", target)
	}
}

func showMedian(name string, figures []float64, unit string) float64 {
	slices.Sort(figures)
	n := len(figures)
	median := (figures[(n-1)/2] + figures[n/2]) / 2
	fmt.Printf("  %-28s %9.3f %-5s  (%.3f to %.3f in %d)\n", name, median, unit, figures[0], figures[n-1], n)
	return median
}

func showPeak(u usage, limit float64) {
	if u.peak == 0 {
		fmt.Println("  this system does not report peak memory")
		return
	}
	peak := float64(u.peak) / mebibyte
	show("  peak memory", peak, "MiB", fmt.Sprint("under ", limit), peak < limit)
}
