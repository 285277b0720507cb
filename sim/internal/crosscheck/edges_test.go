package crosscheck

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/big"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/tableodds/tableodds/rules/ir"
	"github.com/tableodds/tableodds/sim/internal/engine"
	"github.com/tableodds/tableodds/sim/internal/exact"
	"github.com/tableodds/tableodds/sim/internal/fast"
	"github.com/tableodds/tableodds/sim/internal/plain"
	"github.com/tableodds/tableodds/sim/internal/rng"
)

// inMain makes a file of a rule's body, or of a whole file.
func inMain(text string) string {
	if strings.Contains(text, "rule main") {
		return text
	}
	return "rule main {\n" + text + "\n}"
}

// Each of these can be solved only if the engine sees that order does not matter,
// or takes a path that generated programs seldom do.
func TestShapesThatMustBeSolved(t *testing.T) {
	const squad = "rule hurt(m) {\n if d3 == 1 { return { m with hp: m.hp - 1 } }\n if d2 == 1 { m.kit += [1] }\n m.xp += max(m.kit + [0])\n return m\n}\n"
	for _, text := range []string{
		"let rolls = 12 of d4\nreturn count(rolls, 4) - count(rolls, 1)",
		"let rolls = 12 of d4\nlet hits = 0\nfor r in rolls { if r >= 3 { hits += 1 } }\nreturn hits",
		"let rolls = 8 of d3\nlet kept = [if r == 1 then d3 else r for r in rolls]\nreturn sets(kept)[1]",
		"return sum(highest(10 of d4, 3))",
		"return count(count(100 of d6 >= 3) of d6 >= 4)",
		"return max(30 of d20)",
		"let rows = 2 of { cells: [[d2], [1, d2]], n: d2 }\nreturn { rows, first: rows[1].cells[2] }",
		"let long = false\nwhile d700 != 1 { long = long or d700 == 1 }\nreturn long",
		// An item worked on in place: read again afterwards, left early, swapped, and with work for the machine inside.
		"let xs = 2 of { a: 1, b: 2, c: 3 }\nlet seen = 0\nrepeat 3 {\nlet i = d2\nlet x = xs[i]\nif d2 == 1 { x.a += 1 } else { x.b = sort([x.a, d3])[1] }\n" +
			"x.c = 7 - x.c\nxs[i] = x\nseen += x.a\n}\nreturn { xs, seen }",
		"let xs = 2 of { a: 1, b: 2, c: 3 }\nrepeat 3 {\nlet i = d2\nlet x = xs[i]\nx.a += 1\nx.b += 1\nx.c += 1\nif d2 == 1 { continue }\nxs[i] = x\n}\nreturn xs",
		"let xs = 2 of { a: 1, b: 2, c: 3, e: 4 }\nrepeat 3 {\nlet i = d2\nlet x = xs[i]\nx.c += d2\nx.e += x.c\nrequire x.e != 9\nxs[i] = { x with a: x.b, b: x.a }\n}\nreturn xs",
		"let xs = 2 of { a: 1, b: 2, c: 3 }\nrepeat 3 {\nlet i = d2\nlet x = xs[i]\nx.a += 1\nx.b += xs[d2].a\nx.c += 1\nxs[i] = x\n}\nreturn xs",
		"let deck = [1, 1, 1, 2, 2, 3, 4]\nlet hand = draw(deck, 4)\nreturn [sets(hand)[1], sum(hand), sum(draw(deck, 2)), len(deck)]",
		// Few lanes shuffle at once; the top card is taken; sets of items that lie far apart.
		"let deck = [1, 1, 2, 2]\nlet seen = 0\nrepeat 3 {\nif d8 == 1 { deck = shuffle(deck) }\nlet top = take(deck)\ndeck += [top]\nseen = seen * 2 + top\n}\nreturn seen",
		"let deck = [1, d2, 3]\nlet none = draw(deck, 0)\nreturn sum(none + deck) + d3",
		"return sets(6 of pick([-16383, -2, 0, 1, 5, 900, 16383]))[1]",
		"return match d30 - 5 { <= -2: d2, 0: 3, 1-2: 4, 4, 6: 5, 7: 6, 8-9: 7, 11: 8, 12: 9, 13-15: 10, 17: 11, 20: 12, 23+: 13, else: 14 }",
		"return match d30 - 5 { <= -2: 2, 0: 3, 1-2: 4, 4, 6: 5, 23+: 13, else: d2 - 9 }",
		"let deck = (4 of 1) + (135 of 0)\nreturn sum(draw(deck, 35))",
		"return 4d6!kh3", "return 3d6!dl1dh1", "return dice(3d4!kl2)", "return 3d6r1!>=5min3", "return 3d6!!max8", "return 4d6!!ro2kl2",
		"return 4d6r1ro2", "return d66r<30ro>60", "return d6r<6ro6!", "return 2d6!>=5!!max9", "return 2d6!<2!!kh2max8", "return 2d6r1ro6!!!cs>=6",
		"return 2d66kh1", "return 4dFro<0cs=1f<0", "return 5d10!cs>=8f1", "return 3d6!", "return 0d6!kh1",
		"let x = d7 - 4\nlet y = pick([-3, -2, 2, 3, 4])\nreturn [x / y, x % y, ceil(x / y), round(x / y), x / 4, x % 4, abs(x)]",
		"rule up { let r = d3\nreturn if r == 3 then r + up() else r }\nrule main { return up() }",
		squad + "rule main {\nlet squad = 2 of { hp: 2, xp: 0, kit: [0] }\nrepeat 2 { for i in 1..2 { squad[i] = hurt(squad[i]) } }\n" +
			"return { hp: squad[1].hp, xp: squad[2].xp, kit: len(squad[2].kit) }\n}",
	} {
		if result, err := agree(lower(t, inMain(text), "main"), 2000, 10_000); err != nil || result != solved {
			t.Errorf("%s\nverdict %d: %v", text, result, err)
		}
	}
}

func solve(t *testing.T, text string) (*exact.Solution, error) {
	return exact.Solve(t.Context(), lower(t, inMain(text), "main"), ir.DefaultMaxSteps)
}

func TestLoopsAreSolvedToFractions(t *testing.T) {
	for text, want := range map[string]*big.Rat{
		"table main on d6 { 1-3: true, 4-5: false, 6: main() }": big.NewRat(3, 5),
		"while d1000000 != 1 {}\nreturn d3 == 1":                big.NewRat(1, 3),
		// Gambler's ruin: a fair walk from 7 reaches 200 first with odds of 7 in 200.
		"let x = 7\nwhile x > 0 and x < 200 { x += pick([-1, 1]) }\nreturn x > 0": big.NewRat(7, 200),
		"return 10d6 == 60": big.NewRat(1, 60466176),
	} {
		if !strings.HasPrefix(text, "table") {
			text = inMain(text)
		}
		solution, err := exact.Solve(t.Context(), lower(t, text, "main"), ir.DefaultMaxSteps)
		if err != nil {
			t.Fatal(text, err)
		}
		var got *big.Rat
		for _, outcome := range solution.Outcomes {
			if outcome.Result[0] == 1 {
				got = outcome.Chance.Fraction()
			}
		}
		if got == nil || got.Cmp(want) != 0 || !solution.Unresolved.IsZero() {
			t.Errorf("%s\ngot %v with %v unresolved, want %v", text, got, solution.Unresolved.Float(), want)
		}
	}
}

func TestNeverEndingIsMeasured(t *testing.T) {
	for _, text := range []string{
		"let need = if d3 == 1 then 7 else 6\nwhile d6 < need {}\nreturn 1",
		"let need = if d3 == 1 then 7 else 6\nlet turns = 0\nwhile d6 < need { turns += 1 }\nreturn turns",
		"let stuck = d3 == 1\nwhile stuck {}\nreturn 1",
		"let stuck = d3 == 1\nlet turns = 0\nwhile stuck { turns += 1 }\nreturn turns",
	} {
		solution, err := solve(t, text)
		if err != nil {
			t.Errorf("%s\n%v", text, err)
			continue
		}
		line := strings.Split(inMain(text), "\n")[solution.EndlessAt.Line-1]
		if math.Abs(solution.Endless.Float()-1.0/3) > 1e-14 || solution.Unresolved.Float() > 1e-15 || !strings.HasPrefix(line, "while") {
			t.Errorf("%s\nnever ends with odds %v at %q, and %v unresolved", text, solution.Endless.Float(), line, solution.Unresolved.Float())
		}
	}
}

func TestTooLargeIsRefused(t *testing.T) {
	for _, text := range []string{"return 40 of d6", "return 100000d1000", "return d(1000000000000) % 7", "return dice(60d20)",
		"let x = 1\nwhile x > 0 { x += pick([-1, 1, 1]) }\nreturn x"} {
		_, err := exact.SolveWithin(t.Context(), lower(t, inMain(text), "main"), ir.DefaultMaxSteps, 2_000_000)
		if !errors.Is(err, exact.ErrTooLarge) {
			t.Errorf("%s: got %v", text, err)
		}
	}
}

// everyEngine returns each engine's fault, by its name.
func everyEngine(p *ir.Program, trials, maxSteps int64) map[string]error {
	faults := map[string]error{}
	_, faults["plain"] = play(plain.New(p, maxSteps), p, trials)
	for _, tuning := range tunings {
		plan, _ := fast.NewWithin(context.Background(), p, 1_000_000, maxSteps, tuning.Budgets)
		_, faults["fast "+tuning.name] = play(plan, p, trials)
	}
	return faults
}

func TestFaultsPointAtTheirLine(t *testing.T) {
	for _, c := range []struct{ text, message string }{
		{"let x = 0\nwhile true {} # here\nreturn x", "never end"},
		{"let x = 0\nwhile d6 < 7 { # here\nrepeat 10 { x += d2 }\n}\nreturn x", "never end"},
		{"let x = 0\nwhile 2d6 > x { # here\nx = d2 - 1\n}\nreturn x", "never end"},
		{"repeat 3 {\nwhile d6 < 7 {} # here\n}\nreturn 1", "never end"},
		{"rule f(n) {\nreturn 1 + f(n + d2) # here\n}\nrule main { return f(1) }", "1,000 nested calls"},
		{"let x = d6 + 1\nrepeat 70 {\nx *= 2 # here\n}\nreturn x", "overflow"},
		{"let x = 9223372036854775000\nrepeat 1000 {\nx += 2d6 # here\n}\nreturn x", "overflow"},
		{"let x = d3 - 1\nreturn 6 / x # here", "division by zero"},
		{"let xs = [1, 2]\nreturn xs[d3] # here", "no item 3"},
		{"let n = d3 - 2\nreturn (n)d6 # here", "negative"},
		{"let deck = [1, 2]\nreturn sum(draw(deck, d3)) # here", "cannot draw 3"},
		{"let xs = [1]\nwhile d6 < 7 {\nxs = xs + xs # here\n}\nreturn 1", "100,000 items"},
	} {
		p := lower(t, inMain(c.text), "main")
		for name, err := range everyEngine(p, 5000, 200_000) {
			var fault *engine.TrialFault
			if !errors.As(err, &fault) || !strings.Contains(fault.Message, c.message) || !strings.Contains(fault.Pos.File.Lines[fault.Pos.Line-1], "# here") {
				t.Errorf("%s\n%s: got %v", c.text, name, err)
			}
		}
	}
}

func TestLimitsJustUnderAndJustOver(t *testing.T) {
	for _, c := range []struct {
		text  string
		limit int
	}{
		{"return (%d + d1 - 1)d6 > 0", ir.MaxItems},
		{"let xs = (%d + d1 - 1) of d2\nreturn xs[1]", ir.MaxItems},
		{"let xs = [0]\nwhile len(xs) < %d { xs += [d2] }\nreturn xs[2]", ir.MaxItems},
		{"let xs = 1..(%d + d1 - 1)\nreturn xs[2]", ir.MaxItems},
		{"let xs = %d of (9 of d1)\nreturn xs[1][1]", ir.MaxItems / 10},
		{"rule down(n) { return if n == 1 then d2 else down(n - 1) }\nrule main { return down(%d) }", ir.MaxCalls},
	} {
		for over := range 2 {
			text := inMain(fmt.Sprintf(c.text, c.limit+over))
			for name, err := range everyEngine(lower(t, text, "main"), 1, ir.DefaultMaxSteps) {
				if (err != nil) != (over == 1) {
					t.Errorf("%s\n%s: got %v", text, name, err)
				}
			}
		}
	}
}

// The counts of 4,000 blocks should vary as a binomial does, with no trace of one
// in the next. The bounds are five standard errors.
func TestNeighbouringBlocksAndSeedsAreUnrelated(t *testing.T) {
	const blocks, size, odds = 4000, 4096, 15.0 / 36
	p := lower(t, inMain("return 2d6 > 7"), "main")
	plan, err := fast.New(t.Context(), p, blocks*size, ir.DefaultMaxSteps)
	if err != nil {
		t.Fatal(err)
	}
	player, print := plan.NewPlayer(), p.Fingerprint()
	for name, stream := range map[string]func(int) rng.Stream{
		"blocks": func(i int) rng.Stream { return rng.ForBlock(1, print, int64(i)) },
		"seeds":  func(i int) rng.Stream { return rng.ForBlock(uint64(i), print, 0) },
	} {
		passes := make([]float64, blocks)
		for i := range passes {
			var s sink
			stream := stream(i)
			if err := player.Play(t.Context(), &stream, size, &s); err != nil {
				t.Fatal(err)
			}
			pass, _ := s.results.Find([]int64{1})
			passes[i] = float64(s.trials[pass])
		}
		if ratio := stat.Variance(passes, nil) / (size * odds * (1 - odds)); math.Abs(ratio-1) > 5*math.Sqrt(2.0/blocks) {
			t.Errorf("%s: the variance is %.3f times a binomial's", name, ratio)
		}
		for _, lag := range []int{1, 2, 64, 256} {
			if r := stat.Correlation(passes[lag:], passes[:blocks-lag], nil); math.Abs(r) > 5/math.Sqrt(blocks) {
				t.Errorf("%s %d apart: the correlation is %.3f", name, lag, r)
			}
		}
	}
}

// The index is 0 or 1, which is found only by following it from the die. Both are in the first row.
func TestATestOfAFlagThatAlwaysHolds(t *testing.T) {
	p := lower(t, inMain("let roll = d3\nreturn match index([roll, roll, roll], 2) { <= 1: d2; 2+: 9 }"), "main")
	if verdict, err := agree(p, 1000, 2500); err != nil || verdict != solved {
		t.Error(verdict, err)
	}
}
