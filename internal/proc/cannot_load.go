package proc

import "regexp"

// CannotLoad finds what Python, Node, Ruby, Perl and Java write when a program lacks a part of itself.
// They then exit as a failing check does.
var CannotLoad = regexp.MustCompile(`(?m)(?:\b(?:ModuleNotFoundError|ImportError): |: No module named |` +
	`: can't open file |Error: Cannot find module |\[ERR_MODULE_NOT_FOUND\]|cannot load such file -- |` +
	`Can't locate \S+ in @INC|Could not find or load main class|NoClassDefFoundError).{0,200}`)
