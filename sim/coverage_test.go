package sim

import (
	"math"
	"testing"

	"github.com/tableodds/tableodds/rules"
)

// Over 1,000 seeds the share of 95% intervals that hold the truth has a standard
// error of 0.7%, so 92.5% to 97.5% is allowed: a 90% or a 99% interval would fail.
// With only a handful of hits, whole counts make the true share swing by 2% either way,
// so the rare event here comes up about 14 times a run.
func TestIntervalsCoverTheTruth(t *testing.T) {
	seeds, tolerance := 1000, 0.025
	if testing.Short() {
		seeds, tolerance = 200, 0.05
	}
	rule := open(`rule r(need = 3) { let a = d6; let b = d6
	  return { hit: a <= need, rare: a + b == 12 and chance(1, 4), low: min(a, b), total: a + b } }`)
	cases := must(Sweep{Rules: rule, Over: []string{"need=3,2"}}.Cases())
	stopped := []*rules.Case{bind("chance(3, 10)"), bind("chance(1, 2000)")}
	figures := []string{"P(hit)", "P(rare)", "mean(total)", "sd(total)", "mean(low given hit)", "mean(low) / mean(total)"}
	truths := []float64{0.5, 1.0 / 144, 7, math.Sqrt(35.0 / 6), 32.0 / 18, 91.0 / 36 / 7}

	covered := map[string]int{}
	note := func(what string, in *Interval, truth float64) {
		covered[what] += 0
		if in.Low <= truth && truth <= in.High {
			covered[what]++
		}
	}
	for seed := range uint64(seeds) {
		results := must(Run(t.Context(), cases, Options{Trials: 2000, Seed: seed, Workers: 1, Figures: figures}))
		for i, f := range results.Results[0].Figures {
			note(f.Name, f.CI, truths[i])
		}
		note("a measure's mean", results.Results[1].Measure("low").MeanCI, 91.0/36)
		differences := must(Compare(results, "")).Pairs[0].Differences
		note("a difference of chances", differences[0].Difference.CI, -1.0/6)
		note("a ratio of chances", differences[0].Ratio.CI, 2.0/3)
		note("a difference of means", differences[4].Difference.CI, 17.0/12-32.0/18)
		note("a ratio of means", differences[4].Ratio.CI, 17.0/12/(32.0/18))

		common := must(Run(t.Context(), stopped[:1], Options{Precision: 0.01, Seed: seed, Workers: 1}))
		note("a common event to a precision", common.Results[0].Measures[0].MeanCI, 0.3)
		rare := must(Run(t.Context(), stopped[1:], Options{Precision: 0.001, Seed: seed, Workers: 1}))
		note("a rare event to a precision", rare.Results[0].Measures[0].MeanCI, 0.0005)
	}
	for what, n := range covered {
		t.Logf("%s: %d of %d", what, n, seeds)
		near(t, "the coverage of "+what, float64(n)/float64(seeds), 0.95, tolerance)
	}
}
