package reports_test

import (
	"math"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/tableodds/tableodds/reports"
	"github.com/tableodds/tableodds/sim"
)

func TestTheUnseenIsBoundedAndTheImpossibleIsZero(t *testing.T) {
	const rare = "rule rare {\n return if chance(1, 1000000000000) then \"doom\" else \"safe\" }"
	// Wilson's bound on none in n is z²/(n + z²): 0.0384% here.
	contains(t, words(t, reports.Results(run(t, rare, simulated))), "doom <0.04% not seen", "safe >99.96% every trial")
	contains(t, words(t, reports.Results(run(t, rare, exactly))), "doom 1e-10%", "safe >99.9999%")
	contains(t, words(t, reports.Results(run(t, "d6 >= 7", exactly))), "false 100%", "true 0%")
}

func TestOnlyTheEndsOfADistributionAreCertain(t *testing.T) {
	text := write(t, reports.Results(run(t, "30d6", exactly)), reports.Options{Full: true})
	if certain, never := strings.Count(text, " 100%"), strings.Count(text, " 0%"); certain != 2 || never != 0 {
		t.Errorf("%d certainties and %d impossibilities in\n%s", certain, never, text)
	}
	if text := words(t, reports.Results(run(t, "d6!", exactly))); strings.Contains(text, " 100%") {
		t.Errorf("an endless die is all accounted for in\n%s", text)
	}
}

func TestDigitsFollowTheTrials(t *testing.T) {
	for trials, want := range map[int64]string{100: `true \d\d% `, 10_000: `true \d\d\.\d% `, 1_000_000: `true \d\d\.\d\d% `} {
		if text := words(t, reports.Results(run(t, "d6 >= 5", sim.Options{Trials: trials}))); !regexp.MustCompile(want).MatchString(text) {
			t.Errorf("at %d trials, no %s in %s", trials, want, text)
		}
	}
}

func TestBandsHoldEveryValueOnce(t *testing.T) {
	row := regexp.MustCompile(`(?m)^ +(-?\d+)(?:(?:–| to )(-?\d+))? +([\d.e-]+)%`)
	for dice, ends := range map[string][2]int64{
		"d1000": {1, 1000}, "40d6": {40, 240}, "d300 - d200": {-199, 299}, "d100": {1, 100},
		"(d199 - 100) * 90000000000000000": {-99 * 9e16, 99 * 9e16},
	} {
		text := write(t, reports.Results(run(t, dice, exactly)), reports.Options{})
		rows, total, next := row.FindAllStringSubmatch(text, -1), 0.0, ends[0]
		for i, r := range rows {
			low, _ := strconv.ParseInt(r[1], 10, 64)
			high, err := strconv.ParseInt(r[2], 10, 64)
			if err != nil {
				high = low
			}
			if low < next || low > next && (i == 0 || ends[1] < 1e9) {
				t.Errorf("%s: a row starts at %d, want %d", dice, low, next)
			}
			p, _ := strconv.ParseFloat(r[3], 64)
			total, next = total+p, high+1
		}
		if next != ends[1]+1 || math.Abs(total-100) > 0.003 {
			t.Errorf("%s: the rows end at %d and hold %g%%:\n%s", dice, next-1, total, text)
		}
		if banded := strings.Contains(text, "bands"); banded == (dice == "d100") || banded && len(rows) > 42 {
			t.Errorf("%s has %d rows:\n%s", dice, len(rows), text)
		}
	}
}

func TestWhatBearsOnTheFiguresIsSaidInEveryFormat(t *testing.T) {
	const game = `
# Our guess.
param edge = 2 assumed
rule stuck {
  let roll = d6
  require roll >= edge
  while roll == 6 { roll = 6 + 0 * d2 }
  return roll
}`
	partial := run(t, "../sim/testdata/pools.odds:aces", simulated)
	partial.Partial, partial.Results[0].Partial = true, true
	partial.Results[0].Warnings = []string{"Mind the gap."}
	shard := sim.Options{Trials: 1_000_000, Shard: sim.Shard{Index: 1, Count: 2}}
	for _, c := range []struct {
		results *sim.Results
		wanted  []string
	}{
		{run(t, game, exactly), []string{"Assumed: edge = 2", "never ends", "throws away 16.6667%"}},
		{run(t, "d6!", exactly), []string{"Unresolved probability"}},
		{run(t, "d6", shard), []string{"shard 1/2"}},
		{run(t, "d6", sim.Options{Trials: 10_000, Verify: true}), []string{"Verified"}},
		{partial, []string{"partial run", "Kept 3,", "of 10,000 trials", "Warning: Mind the gap."}},
	} {
		for _, format := range []reports.Format{reports.Text, reports.Markdown, reports.CSV, reports.HTML} {
			contains(t, write(t, reports.Results(c.results), reports.Options{Format: format, Width: 400}), c.wanted...)
		}
		_, files := report(t, c.results, reports.FolderOptions{})
		contains(t, files["index.html"], c.wanted...)
	}
}

func TestVariantsStandSideBySide(t *testing.T) {
	contains(t, words(t, reports.Results(run(t, leader+":exposure", exactly))),
		"Variant reckless: risk = 2", "outcome base reckless bloody", "killed 2.7778% 1/36 5.5556% 1/18 5.5556% 1/18")
}

func TestASweepHasARowForEachCase(t *testing.T) {
	const game = "rule hits(dice = 1) {\n return count(dice of d6 >= 4) }"
	contains(t, words(t, reports.Results(run(t, game, exactly, "dice=1..12"))), "dice=4 2 1 0 2 4", "dice=2 25.0000% 1/4 50.0000% 1/2 25.0000% 1/4")
}

func TestASweptAssumptionIsSaidOnce(t *testing.T) {
	text := words(t, reports.Results(run(t, leader+":battle", exactly, "wound_limit")))
	if strings.Count(text, "Assumed:") != 1 || !strings.Contains(text, "Assumed: wound_limit = each value swept") {
		t.Error(text)
	}
}

func TestCSVHasEveryDigit(t *testing.T) {
	options := simulated
	options.Figures = []string{"P(result < 0)"}
	results := run(t, "rule edge(bonus = 0) {\n return d6 - d6 + bonus }", options, "bonus=-1..0")
	rows := records(t, reports.Results(results))
	for _, r := range results.Results {
		for _, o := range r.Measures[0].Outcomes {
			row := rows[0]
			rows = rows[1:]
			for heading, want := range map[string]float64{
				"bonus": float64(r.Swept[0].Value.Number), "value": float64(o.Value.Number), "count": float64(o.Count), "p": o.P, "ci_high": o.CI.High,
				"at_least": o.AtLeast, "mean": r.Measures[0].Mean, "P(result < 0)_low": r.Figures[0].CI.Low, "kept": 10_000,
			} {
				if got, err := strconv.ParseFloat(row[heading], 64); err != nil || got != want {
					t.Fatalf("%s is %q, want %v", heading, row[heading], want)
				}
			}
		}
	}
	if len(rows) > 0 {
		t.Errorf("%d rows too many", len(rows))
	}
}

func TestColourChangesNothingElse(t *testing.T) {
	answer := reports.Results(run(t, leader, simulated))
	plain, coloured := write(t, answer, reports.Options{}), write(t, answer, reports.Options{Colour: true})
	stripped := regexp.MustCompile(`\x1b\[\d+m`).ReplaceAllString(coloured, "")
	if coloured == plain || regexp.MustCompile(` +\n`).ReplaceAllString(stripped, "\n") != plain {
		t.Errorf("without colour:\n%s\nwith:\n%s", plain, coloured)
	}
}
