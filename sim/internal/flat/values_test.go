package flat

import (
	"math"
	"testing"

	"pgregory.net/rapid"

	"github.com/tableodds/tableodds/sim/internal/code"
)

// someValues draws a few numbers, close together or not, and returns them with the set that holds them.
func someValues(t *rapid.T, name string) ([]int64, values) {
	near := rapid.SampledFrom([]int64{0, 0, 0, 60, -code.Narrow, math.MaxInt32, math.MaxInt64 - 40, math.MinInt64 + 40}).Draw(t, name+" near")
	numbers, set := rapid.SliceOfN(rapid.Int64Range(near-40, near+40), 1, 6).Draw(t, name), nothing
	for _, n := range numbers {
		set = set.union(only(n))
	}
	return numbers, set
}

func TestSetsHoldAllThatTheirMembersGive(t *testing.T) {
	ops := []code.Op{code.Add, code.Sub, code.Mul, code.Div, code.Mod, code.DivCeil, code.DivRound, code.Abs, code.Bump, code.Min, code.Max}
	check := func(t *rapid.T) {
		xs, a := someValues(t, "a")
		ys, b := someValues(t, "b")
		for _, x := range xs {
			for _, y := range ys {
				for _, op := range ops {
					if n, _, ok := code.Calculate(op, x, y); ok && !arithmetic(op, a, b).has(n) {
						t.Fatalf("%d %v %d is not in %v", x, op, y, arithmetic(op, a, b))
					}
				}
				for cond := code.Lt; cond <= code.Ge; cond++ {
					if cond.Holds(x, y) && !(a.where(cond, b).has(x) && b.where(cond.Swapped(), a).has(y)) || !a.truths(cond, b).has(cond.Flag(x, y)) {
						t.Fatalf("%d %v %d is lost", x, cond, y)
					}
				}
			}
		}
	}
	for seed := range 3000 {
		rapid.Custom(func(t *rapid.T) bool { check(t); return true }).Example(seed)
	}
}
