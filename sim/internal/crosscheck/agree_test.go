package crosscheck

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"sync/atomic"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/tableodds/tableodds/rules"
	"github.com/tableodds/tableodds/rules/ir"
	"github.com/tableodds/tableodds/sim/internal/batch"
	"github.com/tableodds/tableodds/sim/internal/engine"
	"github.com/tableodds/tableodds/sim/internal/exact"
	"github.com/tableodds/tableodds/sim/internal/fast"
	"github.com/tableodds/tableodds/sim/internal/plain"
	"github.com/tableodds/tableodds/sim/internal/rng"
	"github.com/tableodds/tableodds/sim/internal/words"
)

// surprise is how unlikely a count must be to fail a test: about 6.5 standard
// errors. At 20,000 trials a d6 that shows a face 19% of the time goes beyond it.
const surprise = 1e-10

var background = context.Background()

const discarded = "discarded"

// counts are trials by their whole result.
type counts map[string]int64

type sink struct {
	results words.Table
	trials  []int64
}

func (s *sink) Add(result []int64, trials int64) error {
	i, added := s.results.Add(result)
	if added {
		s.trials = append(s.trials, 0)
	}
	s.trials[i] += trials
	return nil
}

func play(plan engine.Plan, p *ir.Program, trials int64) (counts, error) {
	var s sink
	stream := rng.ForBlock(1, p.Fingerprint(), 0)
	if err := plan.NewPlayer().Play(context.Background(), &stream, trials, &s); err != nil {
		return nil, err
	}
	c := counts{}
	for i, n := range s.trials {
		c[fmt.Sprint(s.results.At(i))], trials = n, trials-n
	}
	if trials != 0 {
		c[discarded] = trials
	}
	return c, nil
}

func (c counts) total() (total int64) {
	for _, n := range c {
		total += n
	}
	return total
}

func lower(t testing.TB, text, rule string) *ir.Program {
	t.Helper()
	return bind(t, text, rule).Program
}

func bind(t testing.TB, text, rule string) *rules.Case {
	t.Helper()
	file, err := new(rules.Loader).Parse("test.odds", []byte(text))
	if err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	for _, r := range file.Rules {
		if r.Name == rule {
			c, err := r.Bind("")
			if err != nil {
				t.Fatalf("%v\n%s", err, text)
			}
			return c
		}
	}
	t.Fatalf("no rule %s in\n%s", rule, text)
	return nil
}

// unlikely reports whether k in n is too far from what p gives.
func unlikely(k, n int64, p float64) bool {
	if p <= 0 || p >= 1 {
		return p <= 0 && k > 0 || p >= 1 && k < n
	}
	if mean, variance := float64(n)*p, float64(n)*p*(1-p); variance > 1e4 {
		return distuv.UnitNormal.Survival(math.Abs(float64(k)-mean)/math.Sqrt(variance)) < surprise
	}
	atMost := distuv.Binomial{N: float64(n), P: p}.CDF(float64(k))
	atLeast := distuv.Binomial{N: float64(n), P: 1 - p}.CDF(float64(n - k))
	return atMost < surprise || atLeast < surprise && p > 1e-15 || k > 0 && p <= 1e-15
}

// fits tests each result's count against its odds, and then all of them together.
func fits(c counts, odds map[string]float64) error {
	n := c.total()
	for result, k := range c {
		if odds[result] == 0 {
			return fmt.Errorf("%s came up %d times, but cannot", result, k)
		}
	}
	var chi, cells, rareCount, rareExpected float64
	for result, p := range odds {
		k, expected := c[result], p*float64(n)
		if (k > 0 || expected > 10) && unlikely(k, n, p) {
			return fmt.Errorf("%s came up %d times, for %.2f expected", result, k, expected)
		}
		if expected < 30 {
			rareCount, rareExpected = rareCount+float64(k), rareExpected+expected
		} else {
			chi, cells = chi+math.Pow(float64(k)-expected, 2)/expected, cells+1
		}
	}
	if cells > 0 && rareExpected > 0 && unlikely(int64(rareCount), n, rareExpected/float64(n)) {
		return fmt.Errorf("rare results came up %v times, for %.2f expected", rareCount, rareExpected)
	}
	if cells > 1 && (distuv.ChiSquared{K: cells}).Survival(chi) < surprise {
		return fmt.Errorf("chi-squared is %.1f on %v results", chi, cells)
	}
	return nil
}

// alike tests whether two samples could have one distribution.
func alike(a, b counts) error {
	share := float64(a.total()) / float64(a.total()+b.total())
	for _, c := range []counts{a, b} {
		for result := range c {
			if both := a[result] + b[result]; both > 10 && unlikely(a[result], both, share) {
				return fmt.Errorf("%s came up %d times in %d, and %d in %d", result, a[result], a.total(), b[result], b.total())
			}
		}
	}
	return nil
}

func oddsOf(s *exact.Solution) map[string]float64 {
	odds := map[string]float64{discarded: s.Discarded.Float()}
	for _, outcome := range s.Outcomes {
		odds[fmt.Sprint(outcome.Result)] = outcome.Chance.Float()
	}
	return odds
}

// tunings take the fast engine down each of its paths.
var tunings = []struct {
	name string
	fast.Budgets
}{
	{"with a large graph", fast.Budgets{GraphWork: 200_000, TableWork: 50_000, KeepGraph: true}},
	{"with a small graph", fast.Budgets{GraphWork: 700, TableWork: 2000, KeepGraph: true}},
	{"with only tables", fast.Budgets{TableWork: 100_000}},
	{"with only code", fast.Budgets{}},
}

func playFast(p *ir.Program, trials, maxSteps int64, tuning fast.Budgets) (counts, error) {
	plan, err := fast.NewWithin(context.Background(), p, 100*trials, maxSteps, tuning)
	if err != nil {
		return nil, err
	}
	return play(plan, p, trials)
}

// A verdict is how a program was checked.
type verdict int

const (
	solved verdict = iota
	sampled
	faulted
)

// agree plays a program on every engine, and returns the first disagreement.
func agree(p *ir.Program, plainTrials, fastTrials int64) (verdict, error) {
	reference, plainFault := play(plain.New(p, ir.DefaultMaxSteps), p, plainTrials)
	solution, err := exact.SolveWithin(context.Background(), p, ir.DefaultMaxSteps, 3_000_000)
	result, check := solved, func(c counts) error { return fits(c, oddsOf(solution)) }
	switch {
	case plainFault != nil && err == nil:
		return faulted, fmt.Errorf("only the exact engine missed this: %w", plainFault)
	case plainFault != nil:
		result, check = faulted, func(counts) error { return nil }
	case err != nil:
		result, check = sampled, func(c counts) error { return alike(reference, c) }
	default:
		total := solution.Unresolved.Float()
		for _, p := range oddsOf(solution) {
			total += p
		}
		if math.Abs(total-1) > 1e-12 {
			return solved, fmt.Errorf("the exact odds add up to %v", total)
		}
		if err := check(reference); err != nil {
			return solved, fmt.Errorf("plain against exact: %w", err)
		}
	}
	// A fault that came up within n trials is all but sure to come up again within 200n.
	witness, patience := newWitness(p), 200*int(max(plainTrials, fastTrials))
	if plainFault != nil {
		witness.kinds[kindOf(plainFault)] = true
	}
	solverFault, _ := errors.AsType[*ir.Fault](err)
	if solverFault != nil && plainFault != nil && !witness.confirms(solverFault, patience) {
		return result, fmt.Errorf("the exact engine has a fault that the plain one never meets: %w", err)
	}
	for _, tuning := range tunings {
		tuning.Path = batch.Single
		c, fault := playFast(p, fastTrials, ir.DefaultMaxSteps, tuning.Budgets)
		switch {
		case fault == nil:
			if plainFault != nil && witness.faultsOften() {
				return result, fmt.Errorf("fast %s missed this: %w", tuning.name, plainFault)
			}
			if err := check(c); err != nil {
				return result, fmt.Errorf("fast %s: %w", tuning.name, err)
			}
		case err == nil:
			return result, fmt.Errorf("fast %s has a fault that cannot happen: %w", tuning.name, fault)
		case solverFault != nil && kindOf(solverFault) == kindOf(fault):
		case !witness.confirms(fault, patience):
			return result, fmt.Errorf("fast %s has a fault that the plain engine never meets: %w", tuning.name, fault)
		}
		if err := pathsAgree(p, fastTrials, ir.DefaultMaxSteps, tuning.Budgets, c, fault); err != nil {
			return result, fmt.Errorf("fast %s: %w", tuning.name, err)
		}
	}
	return result, nil
}

// onEachPath counts the trials that have ended on each path, in all tests.
var onEachPath [batch.Single + 1]atomic.Int64

// pathsAgree checks that each path gives just the counts, or the fault and its trial, that the machine did by itself.
func pathsAgree(p *ir.Program, trials, maxSteps int64, budgets fast.Budgets, want counts, wantFault error) error {
	describe := func(err error) string {
		if fault, ok := errors.AsType[*engine.TrialFault](err); ok {
			return fmt.Sprintf("%v in trial %d", fault, fault.Trial)
		}
		return fmt.Sprint(err)
	}
	budgets.Played = &onEachPath
	for budgets.Path = batch.Fastest(); budgets.Path < batch.Single; budgets.Path++ {
		if budgets.Path == batch.Wide && budgets.TableWork > 0 {
			continue // it is the same code as the narrow path
		}
		if c, fault := playFast(p, trials, maxSteps, budgets); !maps.Equal(c, want) || describe(fault) != describe(wantFault) {
			return fmt.Errorf("the %v path differs from the machine: %s, and %s", budgets.Path, describe(fault), describe(wantFault))
		}
	}
	return nil
}

func TestABiasedDieIsCaught(t *testing.T) {
	fair := lower(t, "rule main { return d6 }", "main")
	solution, err := exact.Solve(context.Background(), fair, ir.DefaultMaxSteps)
	if err != nil {
		t.Fatal(err)
	}
	biased, _ := playFast(lower(t, "rule main { return if chance(3) then 6 else d6 }", "main"), 20_000, ir.DefaultMaxSteps, fast.Budgets{})
	if fits(biased, oddsOf(solution)) == nil {
		t.Error("a die that shows 6 in 19% of rolls passed for a fair one")
	}
}
