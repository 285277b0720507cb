// Package exact solves a rule as an absorbing Markov chain.
package exact

import (
	"context"
	"errors"
	"math/big"

	"github.com/tableodds/tableodds/rules/ir"
)

// A Solution accounts for every trial: its outcomes, Discarded, Endless and
// Unresolved add up to 1.
type Solution struct {
	Outcomes   []Outcome // each distinct result once
	Discarded  Chance    // thrown away by a require
	Endless    Chance    // sure never to end
	Unresolved Chance    // not explored
	EndlessAt  ir.Pos    // a loop that does not end, if Endless is not zero
}

// An Outcome is a result, in the words of package engine, and its chance.
type Outcome struct {
	Result []int64
	Chance Chance
}

// A Chance is a probability. The zero value is 0.
type Chance struct{ p float64 }

// Add returns c + d.
func (c Chance) Add(d Chance) Chance { return Chance{c.p + d.p} }

// Div returns c / d, for a d that is not zero.
func (c Chance) Div(d Chance) Chance { return Chance{c.p / d.p} }

// IsZero reports whether c is exactly 0.
func (c Chance) IsZero() bool { return c.p == 0 }

// Float returns the nearest float64.
func (c Chance) Float() float64 { return c.p }

// Fraction returns c as a fraction, if that is known and short; otherwise nil.
// It is the whole truth only when nothing is unresolved.
func (c Chance) Fraction() *big.Rat { return nil }

// ErrTooLarge is the refusal of a rule with too many states to solve.
var ErrTooLarge = errors.New("this rule has too many states to solve exactly")

// Solve returns the joint distribution of a program's result. Its error is an
// *ir.Fault that some trial can reach, the context's error, or wraps ErrTooLarge.
func Solve(ctx context.Context, p *ir.Program, maxSteps int64) (*Solution, error) {
	return nil, errors.New("the exact engine is not built yet")
}
