package crosscheck

import (
	"errors"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/tableodds/tableodds/rules"
	"github.com/tableodds/tableodds/rules/ir"
	"github.com/tableodds/tableodds/sim"
	"github.com/tableodds/tableodds/sim/internal/code"
	"github.com/tableodds/tableodds/sim/internal/exact"
	"github.com/tableodds/tableodds/sim/internal/fast"
	"github.com/tableodds/tableodds/sim/internal/plain"
)

func TestSumsOverflowInOneOrderOnEveryEngine(t *testing.T) {
	const most = "let m = 9223372036854775807\n"
	for text, want := range map[string]verdict{
		"let xs = [-m, m, -m, m, d2]\nlet z = d2\nreturn sum(xs) + z":               solved,
		"let xs = [-m, m, -m, m, d2]\nlet z = d2\nfor x in xs { z += x }\nreturn z": solved,
		"let xs = [m, m, -m, -m, d2]\nlet z = d2\nreturn sum(xs) + z":               faulted,
		"let x = m - d2\nrepeat 3 {\nx += 2d6 + 1\nx -= 20 + d2\n}\nreturn x":       faulted,
		"let x = -m\nrepeat d1 {\nx += m - d2\nx += m - d2\nx -= m\n}\nreturn x":    solved,
	} {
		if got, err := agree(lower(t, inMain(most+text), "main"), 500, 1000); got != want || err != nil {
			t.Errorf("%s\nverdict %d, want %d: %v", text, got, want, err)
		}
	}
}

func TestARareRequireKeepsItsOdds(t *testing.T) {
	for text, mean := range map[string]float64{
		"require 420d6cs>=6 == 420\nreturn d6": 3.5, // too rare for a float64
		// 41 sixes leave 4 to make: a 4, a 5, or a 6 and a fresh exploding die, whose mean is 4.2.
		"let n = d6!\nrequire n >= 250\nreturn n - 250":                   (0 + 1 + 6.2) / 3,
		"let n = d6!\nrequire n >= 200\nreturn n - 200":                   (0 + 1 + 2 + 3 + 8.2) / 5,
		"let n = 0\nwhile d2 == 1 { n += 1 }\nrequire n >= 400\nreturn n": 401,
	} {
		result, err := exactly(t, text)
		if err != nil {
			t.Errorf("%s\n%v", text, err)
		} else if got := result.Measures[0].Mean; math.Abs(got-mean) > 1e-9 || result.Unresolved > 1e-15 {
			t.Errorf("%s\nthe mean is %v with %v unresolved, want %v", text, got, result.Unresolved, mean)
		}
	}
	for text, want := range map[string]string{
		"require 3d6!kh2 > 12\nreturn 1":  "rarer than what was explored",
		"require d6!!kh1 > 250\nreturn 1": "rarer than what was explored",
		"require 2d6 > 12\nreturn 1":      "keeps no trial",
	} {
		if _, err := exactly(t, text); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "test.odds:2:") {
			t.Errorf("%s\ngot %v, want %q", text, err, want)
		}
	}
}

func exactly(t *testing.T, text string) (*sim.Result, error) {
	results, err := sim.Run(t.Context(), []*rules.Case{bind(t, inMain(text), "main")}, sim.Options{Exact: true})
	if err != nil {
		return nil, err
	}
	return results.Results[0], nil
}

func TestATrialsMemoryIsLimited(t *testing.T) {
	if testing.Short() {
		t.Skip("it takes several hundred megabytes")
	}
	const deep = "rule f(n, xs) {\nif n == 0 { return 0 }\nxs[d6] += 1\nreturn f(n - 1, xs) + xs[1]\n}\nrule main { return f(%d, 100000 of 1) }"
	var wide strings.Builder
	for i := range 400 {
		fmt.Fprintf(&wide, "let x%d = 1..(99990 + d2)\n", i)
	}
	wide.WriteString("let total = 0\n")
	for i := range 400 {
		fmt.Fprintf(&wide, "total += x%d[d6]\n", i)
	}
	for text, fits := range map[string]bool{fmt.Sprintf(deep, 30): true, fmt.Sprintf(deep, 400): false, wide.String() + "return total": false} {
		p := lower(t, inMain(text), "main")
		_, onPlain := play(plain.New(p, ir.DefaultMaxSteps), p, 1)
		_, onFast := playFast(p, 1, ir.DefaultMaxSteps, fast.Budgets{})
		for _, err := range []error{onPlain, onFast} {
			if (err == nil) != fits || !fits && !strings.Contains(err.Error(), "holds too much") {
				t.Errorf("%.200s\ngot %v", text, err)
			}
		}
	}
}

func TestARuleTooWideToCompileIsStillPlayed(t *testing.T) {
	if testing.Short() {
		t.Skip("it takes a few hundred megabytes")
	}
	text := "let r0 = d2\n"
	for i := range 2 { // a hundred fields
		text += fmt.Sprintf("let r%d = { %s }\n", i+1, strings.ReplaceAll("a: @, b: @, c: @, e: @, f: @, g: @, h: @, i: @, j: @, k: @", "@", fmt.Sprint("r", i)))
	}
	p := lower(t, inMain(text+"let x = r2\n"+strings.Repeat("if d2 == 1 { x = r2 }\n", 16_000)+"return x.a.a"), "main")
	if _, err := code.Compile(p, code.Playing); err == nil {
		t.Fatal("it compiled, so this test needs a wider rule")
	}
	plan, err := fast.New(t.Context(), p, 100, ir.DefaultMaxSteps)
	if err != nil {
		t.Fatal(err)
	}
	if c, err := play(plan, p, 100); err != nil || len(c) != 2 {
		t.Errorf("got %v, %v", c, err)
	}
	if _, err := exact.Solve(t.Context(), p, ir.DefaultMaxSteps); !errors.Is(err, exact.ErrTooLarge) {
		t.Errorf("solving gave %v", err)
	}
}
