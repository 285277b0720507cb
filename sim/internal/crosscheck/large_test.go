package crosscheck

import (
	"strconv"
	"testing"

	"gonum.org/v1/gonum/stat/combin"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/tableodds/tableodds/sim"
)

// Two of the large workloads have odds that counting gives.
func TestManyTrialsOfLargeRules(t *testing.T) {
	const file = "../../benchmarks/workloads/large.odds:"
	options := sim.Options{Seed: 7, Trials: *trials}
	if testing.Short() {
		options.Trials /= 100
	}

	unsaved, odds := distuv.Binomial{N: 200, P: 7.0 / 9 * 3 / 4 * 2 / 3}, map[string]float64{}
	for k := range 201 {
		odds[strconv.Itoa(k)] = unsaved.Prob(float64(k))
	}
	checkCounts(t, run(t, file+"bucket_of_dice", "", options).Measures[0], odds)

	hand := run(t, file+"big_hand", "", options)
	checkCounts(t, hand.Measure("points"), handOdds(func(points, worth, taken int) int { return points + worth*taken }))
	checkCounts(t, hand.Measure("largest_set"), handOdds(func(largest, _, taken int) int { return max(largest, taken) }))
}

// handOdds counts the hands of 35 by a score that grows as the cards of each worth are taken.
func handOdds(grow func(score, worth, taken int) int) map[string]float64 {
	type part struct{ cards, score int }
	ways := map[part]float64{{}: 1}
	for i, copies := range []int{20, 18, 16, 14, 13, 12, 11, 10, 9, 7, 5, 4} {
		next := map[part]float64{}
		for p, n := range ways {
			for taken := range min(copies, 35-p.cards) + 1 {
				next[part{p.cards + taken, grow(p.score, i+1, taken)}] += n * float64(combin.Binomial(copies, taken))
			}
		}
		ways = next
	}
	odds := map[string]float64{}
	for p, n := range ways {
		if p.cards == 35 {
			odds[strconv.Itoa(p.score)] = n / combin.GeneralizedBinomial(139, 35)
		}
	}
	return odds
}
