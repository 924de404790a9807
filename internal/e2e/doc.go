// Package e2e holds the tests that drive the built command, among them the
// testscripts in the module's testdata folder.
package e2e
