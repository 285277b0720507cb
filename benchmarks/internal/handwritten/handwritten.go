// Package handwritten holds the baselines: each workload as a Go programmer would
// write it for that one rule. They roll every die with math/rand/v2, allocate nothing
// per trial, and count every measure that the rule file returns.
package handwritten

import "math/rand/v2"

// A Loop plays so many trials of one rule.
type Loop func(r *rand.Rand, trials int) []Tally

// A Tally counts the values of one measure.
type Tally struct {
	Measure string
	Counts  []int64  // by value
	Labels  []string // what each value is called, unless it is a number
}

// most is more than any measure reaches. Only the duel's rounds have no bound, and
// a duel outlasts it less than once in 10¹⁰⁰.
const most = 512

func numbers(measure string) Tally { return Tally{Measure: measure, Counts: make([]int64, most)} }

func labels(measure string, names ...string) Tally {
	return Tally{Measure: measure, Counts: make([]int64, len(names)), Labels: names}
}

func d6(r *rand.Rand) int { return r.IntN(6) + 1 }

func chance(r *rand.Rand, percent int) bool { return r.IntN(100) < percent }

func oneIf(flag bool) int {
	if flag {
		return 1
	}
	return 0
}
