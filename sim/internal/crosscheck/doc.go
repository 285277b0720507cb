// Package crosscheck holds no code, only the tests that set the engines against
// each other and against known odds. The -programs and -trials flags make them long.
package crosscheck
