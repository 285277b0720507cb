package crosscheck

import (
	"math"
	"testing"

	"github.com/tableodds/tableodds/rules/ir"
	"github.com/tableodds/tableodds/sim/internal/fast"
)

func TestCompoundingAddsNoDiceToTheLimit(t *testing.T) {
	if _, err := playFast(lower(t, inMain("return 100000d6!!"), "main"), 2, ir.DefaultMaxSteps, fast.Budgets{}); err != nil {
		t.Error(err)
	}
	if _, err := playFast(lower(t, inMain("return 100000d6!"), "main"), 2, ir.DefaultMaxSteps, fast.Budgets{}); err == nil {
		t.Error("a pool grew past the limit")
	}
}

func TestBothRerollsAndBothExplosions(t *testing.T) {
	for roll, want := range map[string]float64{
		"d6r1ro2 == 1": 1. / 30,
		"d6r1ro2 == 6": 1./5 + 1./30,
		"4d6r1ro2":     4 * (3 + 4 + 5 + 6 + 3.5) / 5,
		"d6r<6ro6!":    4.2,
		// Each die brings 1.5 to the pool, and each of those is a d6!! with a mean of 4.2.
		"3d6!>=5!!":             3 * 1.5 * 4.2,
		"d6!>=5!!kh1 <= 5":      4. / 5,
		"d4!!!max5":             4. / 3 * (1 + 2 + 3 + 5) / 4,
		"d6!<2!!>=5cs>=(6) - 1": 1.2/3 - 1,
	} {
		solution, err := solve(t, "return "+roll)
		if err != nil {
			t.Errorf("%s: %v", roll, err)
			continue
		}
		var mean float64
		for _, outcome := range solution.Outcomes {
			mean += float64(outcome.Result[0]) * outcome.Chance.Float()
		}
		if math.Abs(mean-want) > 1e-12 {
			t.Errorf("%s has a mean of %v, want %v", roll, mean, want)
		}
	}
}
