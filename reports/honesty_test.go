package reports_test

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tableodds/tableodds/reports"
	"github.com/tableodds/tableodds/sim"
)

func lacks(t *testing.T, text string, unwanted ...string) {
	t.Helper()
	for _, part := range unwanted {
		if strings.Contains(text, part) {
			t.Errorf("%q should not be in:\n%s", part, text)
		}
	}
}

func TestAnExactChanceIsZeroOnlyIfNothingWasLeftUnexplored(t *testing.T) {
	const tries = "rule tries { let n = 1\n while d6 < 6 { n += 1 }\n return n }"
	options := sim.Options{Exact: true, Figures: []string{"P(result > 5000)", "mean(result given result > 5000)"}}
	contains(t, words(t, reports.Results(run(t, tries, options))), "P(result > 5000) <0.0001%", "is not known: its condition is impossible, or rarer than")
	contains(t, words(t, reports.Results(run(t, "rule die {\n return d6 }", options))), "P(result > 5000) 0%", "no result meets its condition")

	grid, err := run(t, "rule sum(n = 1) {\n return (n)d2 }", sim.Options{Exact: true}, "n=1,2").Grid()
	must(t, err)
	contains(t, words(t, reports.Grid(grid)), "1 50.00% 50.00% 0% 0%")
}

const blow = `param hero = { skill: 3, luck: 1 }
param armour = 0
variant plated { armour = 2 }
variant mailed { armour = 1 }
rule blow { return d6 + armour <= hero.skill + hero.luck }`

func TestHeadingsSayOnlyWhatIsTrueOfEveryCase(t *testing.T) {
	sweep := sim.Sweep{Rules: open(t, blow), Variants: []string{"plated", "mailed"}, Over: []string{"hero.skill=1..2"}}
	results, err := sweep.Run(t.Context(), sim.Options{Exact: true})
	must(t, err)
	grid, err := results.Grid()
	must(t, err)
	chart := words(t, reports.Grid(grid))
	contains(t, chart, "Settings: hero.luck = 1")
	lacks(t, chart, "Variant: plated", "armour =", "skill: 1")
	lacks(t, words(t, reports.Results(results)), "skill: 1")

	c, err := sweep.Rules[0].Bind("base")
	must(t, err)
	tuning, err := sim.Tune(t.Context(), c, []string{"hero.skill=1..5"}, []string{"P(result) = 50%"}, sim.Options{Exact: true})
	must(t, err)
	lacks(t, words(t, reports.Tuning(tuning)), "skill: 3")
}

func TestAChartSaysThatItsOddsAreConditional(t *testing.T) {
	grid, err := run(t, "rule high(least = 2) { let x = d6\n require x >= least\n return x }", sim.Options{Trials: 100}, "least=2,3").Grid()
	must(t, err)
	contains(t, words(t, reports.Grid(grid)), "given that every require holds")
}

func TestAComparisonWarnsOnceAndCallsNoDeadHeatClose(t *testing.T) {
	options := sim.Options{Trials: 2000, Figures: []string{"median(result)", "mean(result given result > 3)"}}
	comparison, err := sim.Compare(run(t, "rule r(top = 3) {\n return pick([1, 2, 2, 2, 2, top]) }", options, "top=3,4"), "")
	must(t, err)
	text := words(t, reports.Comparison(comparison))
	if n := strings.Count(text, "met its condition"); n != 1 {
		t.Errorf("the warning is given %d times in:\n%s", n, text)
	}
	contains(t, text, "median(result) is the same in these trials")
	lacks(t, text, "too close to call", "never varied")
}

func TestAReportUsesTheSavedRunInItsFolderHoweverItIsLaidOut(t *testing.T) {
	results := run(t, blow, sim.Options{Trials: 100})
	mine, err := json.Marshal(results)
	must(t, err)
	dir := t.TempDir()
	path := filepath.Join(dir, "results.json")
	must(t, os.WriteFile(path, mine, 0o666))
	must(t, reports.WriteFolder(t.Context(), dir, reread(t, string(mine)), reports.FolderOptions{}))
	if reports.WriteFolder(t.Context(), dir, run(t, blow, sim.Options{Trials: 101}), reports.FolderOptions{}) == nil {
		t.Error("another run was drawn over it")
	}
	after, err := os.ReadFile(path)
	must(t, err)
	if !bytes.Equal(after, mine) {
		t.Errorf("the file was changed to:\n%s", after)
	}
}
