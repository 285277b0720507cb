package crosscheck

import (
	"encoding/json"
	"flag"
	"math"
	"os"
	"strings"
	"testing"

	"github.com/tableodds/tableodds/rules"
	"github.com/tableodds/tableodds/sim"
)

const testdata = "../../testdata/"

var trials = flag.Int64("trials", 20_000_000, "the trials of each workload and awkward die")

func run(t *testing.T, target, variant string, options sim.Options, set ...rules.Assignment) *sim.Result {
	t.Helper()
	if strings.Contains(target, ".odds") {
		target = testdata + target
	}
	opened, err := new(rules.Loader).Open(target)
	if err != nil {
		t.Fatal(err)
	}
	c, err := opened[0].Bind(variant, set...)
	if err != nil {
		t.Fatal(err)
	}
	results, err := sim.Run(t.Context(), []*rules.Case{c}, options)
	if err != nil {
		t.Fatal(err)
	}
	return results.Results[0]
}

func checkCounts(t *testing.T, m *sim.Measure, odds map[string]float64) {
	t.Helper()
	c := counts{}
	for _, outcome := range m.Outcomes {
		if outcome.Count > 0 {
			c[outcome.Value.String()] = outcome.Count
		}
	}
	if err := fits(c, odds); err != nil {
		t.Errorf("%s: %v", m.Name, err)
	}
}

func exactOdds(m *sim.Measure) map[string]float64 {
	odds := map[string]float64{}
	for _, outcome := range m.Outcomes {
		odds[outcome.Value.String()] = outcome.P
	}
	return odds
}

// The odds in notation.json were computed with Icepool.
func TestKnownOdds(t *testing.T) {
	for _, file := range []string{"examples.json", "notation.json"} {
		var known []struct {
			Target, Variant string
			Odds            map[string]map[string]float64
		}
		data, err := os.ReadFile(testdata + file)
		if err == nil {
			err = json.Unmarshal(data, &known)
		}
		if err != nil {
			t.Fatal(err)
		}
		for _, k := range known {
			t.Run(k.Target+" "+k.Variant, func(t *testing.T) {
				t.Parallel()
				solved := run(t, k.Target, k.Variant, sim.Options{Exact: true})
				byFast := run(t, k.Target, k.Variant, sim.Options{Seed: 1, Trials: 1_000_000})
				byPlain := run(t, k.Target, k.Variant, sim.Options{Seed: 1, Trials: 20_000, Engine: sim.Plain})
				for measure, odds := range k.Odds {
					found := exactOdds(solved.Measure(measure))
					for value, p := range odds {
						if math.Abs(found[value]-p) > 1e-12 {
							t.Errorf("%s = %s: exact odds are %v, want %v", measure, value, found[value], p)
						}
					}
					for value, p := range found {
						if odds[value] == 0 && p > 1e-12 {
							t.Errorf("%s = %s: exact odds are %v, want none", measure, value, p)
						}
					}
					checkCounts(t, byFast.Measure(measure), odds)
					checkCounts(t, byPlain.Measure(measure), odds)
				}
			})
		}
	}
}

func TestPublishedFigures(t *testing.T) {
	for _, c := range []struct {
		target, figure string
		set            []rules.Assignment
		want           float64
	}{
		{"pools.odds:assault", "P(taken)", nil, 0.5675928721},
		{"pools.odds:assault", "P(taken)", []rules.Assignment{{Name: "attackers", Value: "30"}, {Name: "defenders", Value: "30"}}, 0.6761136326},
		{"craps.odds:hand", "P(result >= 154)", nil, 1.78882426e-10},
		{"craps.odds:pass_line", "P(result)", nil, 244.0 / 495},
	} {
		got := run(t, c.target, "", sim.Options{Exact: true, Figures: []string{c.figure}}, c.set...).Figures[0].Value
		if math.Abs(got/c.want-1) > 3e-9 {
			t.Errorf("%s, %s: got %.12g, want %.12g", c.target, c.figure, got, c.want)
		}
	}
}

func TestManyTrials(t *testing.T) {
	for _, target := range []string{
		"4d6kh3", "leader.odds:exposure", "duel.odds:to_the_death", "pools.odds:assault",
		"d7", "d1000", "chance(1, 3486784401)", "chance(1162261467, 3486784401)", "d(3486784401) % 3",
	} {
		t.Run(target, func(t *testing.T) {
			n := *trials
			if testing.Short() {
				n /= 100
			}
			simulated := run(t, target, "", sim.Options{Seed: 7, Trials: n})
			if strings.HasPrefix(target, "d(") { // too many faces to solve, but plain to see
				checkCounts(t, simulated.Measures[0], map[string]float64{"0": 1.0 / 3, "1": 1.0 / 3, "2": 1.0 / 3})
				return
			}
			for _, m := range run(t, target, "", sim.Options{Exact: true}).Measures {
				checkCounts(t, simulated.Measure(m.Name), exactOdds(m))
			}
		})
	}
}
