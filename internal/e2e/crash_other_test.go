//go:build !linux

package e2e

// The tests that use these programs run on Linux alone.

func brood() {}

func cramped() {}
