package lab

import "example.com/fluke/internal/lab/plan"

// Checked returns a program that has been checked already. Tests use it for texts that nobody would mean.
func Checked(program *plan.Program) *Program { return &Program{program} }
