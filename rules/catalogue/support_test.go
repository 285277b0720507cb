package catalogue_test

import (
	"fmt"
	"math"
	"strings"
	"sync"
	"testing"

	"github.com/tableodds/tableodds/rules"
	"github.com/tableodds/tableodds/sim"
	"gonum.org/v1/gonum/stat/distuv"
)

// odds are the probabilities of a measure's values, as they print.
type odds map[string]float64

var opened sync.Map // target → *rules.Rule

// bind reads "characters:duel champion rounds=3": a target, then a variant and settings in
// any order. In a value, _ stands for a space.
func bind(t *testing.T, spec string) *rules.Case {
	t.Helper()
	words, variant := strings.Fields(spec), "base"
	var set []rules.Assignment
	for _, word := range words[1:] {
		if name, value, ok := strings.Cut(word, "="); ok {
			set = append(set, rules.Assignment{Name: name, Value: strings.ReplaceAll(value, "_", " ")})
		} else {
			variant = word
		}
	}
	c, err := open(t, words[0]).Bind(variant, set...)
	if err != nil {
		t.Fatalf("%s: %v", spec, err)
	}
	return c
}

func open(t *testing.T, target string) *rules.Rule {
	t.Helper()
	if rule, ok := opened.Load(target); ok {
		return rule.(*rules.Rule)
	}
	found, err := new(rules.Loader).Open(target)
	if err != nil {
		t.Fatal(err)
	}
	opened.Store(target, found[0])
	return found[0]
}

func play(t *testing.T, c *rules.Case, opts sim.Options) *sim.Result {
	t.Helper()
	opts.Seed = sim.DefaultSeed
	results, err := sim.Run(t.Context(), []*rules.Case{c}, opts)
	if err != nil {
		t.Fatalf("%s, %s %v: %v", c.Rule.Target, c.Variant, c.Set, err)
	}
	return results.Results[0]
}

func solve(t *testing.T, spec string, figures ...string) *sim.Result {
	t.Helper()
	return play(t, bind(t, spec), sim.Options{Exact: true, Figures: figures})
}

func measure(t *testing.T, r *sim.Result, name string) *sim.Measure {
	t.Helper()
	m := r.Measure(name)
	if m == nil {
		t.Fatalf("%s has no measure %s", r.Label(), name)
	}
	return m
}

func oddsOf(m *sim.Measure) odds {
	found := odds{}
	for _, outcome := range m.Outcomes {
		found[outcome.Value.String()] = outcome.P
	}
	return found
}

const exactly = 1e-9

// wantOdds checks the exact odds of the values listed.
func wantOdds(t *testing.T, spec, name string, want odds) {
	t.Helper()
	got := oddsOf(measure(t, solve(t, spec), name))
	for value, p := range want {
		if math.Abs(got[value]-p) > exactly {
			t.Errorf("%s: %s is %s with probability %.10f, want %.10f", spec, name, value, got[value], p)
		}
	}
}

// A figure is one exact number that a case must give.
type figure struct {
	spec, name string
	want       float64
}

func wantFigures(t *testing.T, figures []figure) {
	t.Helper()
	for _, f := range figures {
		if got := solve(t, f.spec, f.name).Figures[0]; got.Undefined || math.Abs(got.Value-f.want) > exactly {
			t.Errorf("%s: %s is %.10f, want %.10f", f.spec, f.name, got.Value, f.want)
		}
	}
}

// plausible says whether so many hits fit a probability. A sound engine fails one such check in
// fifty million; at 100,000 trials, a face of a d6 that came up 17.5% of the time would.
func plausible(hits, trials int64, p float64) bool {
	if p <= 0 || p >= 1 {
		return hits == trials*int64(math.Round(p))
	}
	const tail = 1e-8
	binomial := distuv.Binomial{N: float64(trials), P: p}
	return binomial.CDF(float64(hits)) > tail && 1-binomial.CDF(float64(hits-1)) > tail
}

// wantSample checks a simulated measure against the odds of the values listed.
func wantSample(t *testing.T, r *sim.Result, name string, want odds) {
	t.Helper()
	counts := map[string]int64{}
	for _, outcome := range measure(t, r, name).Outcomes {
		counts[outcome.Value.String()] = outcome.Count
	}
	for value, p := range want {
		if !plausible(counts[value], r.Kept, p) {
			t.Errorf("%s: %s was %s in %d of %d trials, but its probability is %.6g", r.Label(), name, value, counts[value], r.Kept, p)
		}
	}
}

func sampleSize() int64 {
	if testing.Short() {
		return 10_000
	}
	return 100_000
}

// everyRoll is the odds of a procedure written in Go, found by replaying it with every sequence of d6s.
func everyRoll[T comparable](procedure func(d6 func() int) T) odds {
	found := odds{}
	var faces []int
	for {
		used := 0
		result := procedure(func() int {
			if used == len(faces) {
				faces = append(faces, 1)
			}
			used++
			return faces[used-1]
		})
		found[fmt.Sprint(result)] += math.Pow(6, -float64(used))
		for len(faces) > 0 && faces[len(faces)-1] == 6 {
			faces = faces[:len(faces)-1]
		}
		if len(faces) == 0 {
			return found
		}
		faces[len(faces)-1]++
	}
}

// binomial is the chance of just k successes in n.
func binomial(n, k int, p float64) float64 {
	ways := 1.0
	for i := range k {
		ways *= float64(n-i) / float64(i+1)
	}
	return ways * math.Pow(p, float64(k)) * math.Pow(1-p, float64(max(n-k, 0)))
}

func atLeast(n, k int, p float64) (total float64) {
	for k = max(k, 0); k <= n; k++ {
		total += binomial(n, k, p)
	}
	return total
}

func oneIf(flag bool) float64 {
	if flag {
		return 1
	}
	return 0
}

// retried is the chance of passing with a second try.
func retried(p float64) float64 { return p + (1-p)*p }
