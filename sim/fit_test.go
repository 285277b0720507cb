package sim

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/tableodds/tableodds/rules"
)

// playBattle is leader.odds:battle, written out again.
func playBattle(random *rand.Rand, risk int) []string {
	wounds := 0
	for turn := 1; turn <= 6; turn++ {
		if random.IntN(6) < risk {
			fate := 1 + random.IntN(6)
			if fate <= 4 {
				wounds++
			}
			if fate == 1 || wounds == 2 {
				return []string{"yes", strconv.Itoa(turn), strconv.Itoa(risk)}
			}
		}
	}
	return []string{"no", "6", strconv.Itoa(risk)}
}

func madeUpLog(headings string, games int, play func(game int) []string) []rules.Sheet {
	log := rules.Sheet{Rows: [][]string{strings.Split(headings, ",")}, Lines: []int{1}}
	for game := range games {
		log.Rows, log.Lines = append(log.Rows, play(game)), append(log.Lines, game+2)
	}
	return []rules.Sheet{log}
}

func TestFitSeldomDoubtsATrueRuleAndCatchesAFalseOne(t *testing.T) {
	seeds, tooMany := seedsToCount(t)
	doubts := func(what string, c *rules.Case, headings string, games int, opts Options, play func(*rand.Rand, int) []string) int {
		n := 0
		for seed := range uint64(seeds) {
			random := rand.New(rand.NewPCG(seed, 77))
			opts.Seed, opts.Workers = seed, 1
			if !must(Fit(t.Context(), c, "log", madeUpLog(headings, games, func(game int) []string { return play(random, game) }), nil, opts)).Agrees {
				n++
			}
		}
		t.Logf("%s, %d games: doubted in %d of %d", what, games, n, seeds)
		return n
	}
	c, twoDice := bind(battle), bind("2d6")
	base := func(r *rand.Rand, _ int) []string { return playBattle(r, 1) }
	for _, n := range []int{
		doubts("true", c, "lost,turns", 10, Options{}, base),
		doubts("true", c, "lost,turns", 40, Options{}, base),
		doubts("true", c, "lost,turns", 400, Options{}, base),
		doubts("true, simulated, at three settings", c, "lost,turns,risk", 40, Options{Engine: Fast, Trials: 1}, func(r *rand.Rand, game int) []string { return playBattle(r, 1+game%3) }),
		doubts("true 2d6", twoDice, "result", 40, Options{}, func(r *rand.Rand, _ int) []string { return []string{strconv.Itoa(2 + r.IntN(6) + r.IntN(6))} }),
	} {
		if n >= tooMany {
			t.Errorf("a true rule was doubted %d times in %d", n, seeds)
		}
	}
	for _, n := range []int{
		doubts("played as reckless", c, "lost,turns", 40, Options{}, func(r *rand.Rand, _ int) []string { return playBattle(r, 2) }),
		// The losses are as many as expected, but come as often at risk 1 as at risk 3.
		doubts("played without regard to risk", c, "lost,turns,risk", 80, Options{}, func(r *rand.Rand, game int) []string {
			return append(playBattle(r, 1+2*r.IntN(2))[:2], strconv.Itoa(1+game%2*2))
		}),
		doubts("2d6 played as d11+1", twoDice, "result", 150, Options{}, func(r *rand.Rand, _ int) []string { return []string{strconv.Itoa(2 + r.IntN(11))} }),
	} {
		if 5*n < 4*seeds {
			t.Errorf("a false rule was caught only %d times in %d", n, seeds)
		}
	}
}

func fitText(t *testing.T, source, log string, vary ...string) (*Playtest, error) {
	t.Helper()
	sheets := must((&rules.Loader{FS: fstest.MapFS{"log.csv": {Data: []byte(log)}}}).Sheets("log.csv"))
	return Fit(t.Context(), bind(source), "log.csv", sheets, vary, Options{})
}

func TestALogIsReadAsPeopleTypeIt(t *testing.T) {
	clean := must(fitText(t, battle, "lost,turns,risk\ntrue,2,\nfalse,6,2\ntrue,5,2\nfalse,6,1\n"))
	typed := must(fitText(t, battle, "\ufeffClub games;;;;\r\nkept by;Ann;;;\r\n\r\nDate; Lost? ;TURNS;Risk;Remarks\r\n3 May;YES;2;;ouch, 1 then 1\r\n\r\n"+
		"03/05/2026;n; 6 ;2;\r\nsecond evening\r\nDate;Lost?;Turns;Risk;Remarks\r\n;✓;5.0;2\r\n2026-05-10;No.;6;1;\"a; b\"\r\n;-;;;not finished\r\nAverage:;0;5\r\n"))
	if typed.Games != 4 || asJSON(typed.Measures) != asJSON(clean.Measures) || !typed.TooFew {
		t.Errorf("got %s, want %s", asJSON(typed), asJSON(clean))
	}
	wantWarning(t, typed.Notes, "Date and Remarks")
	near(t, "the losses expected", clean.Measures[0].Outcomes[1].Expected, 2*lostBase+2*lostReckless, 1e-9)

	labels := must(fitText(t, "testdata/leader.odds:exposure", "Variant,Result\nBase,Unhurt\nBLOODY,KILLED\nreckless + bloody,wounded\n"))
	near(t, "the deaths expected", labels.Measures[0].Outcomes[0].Expected, 1.0/36+2.0/36+4.0/36, 1e-9)
	notes := must(fitText(t, battle, "lost,turns,rsk\nyes,2\n,6\n")).Notes
	wantWarning(t, notes, "If a blank means no")
	wantWarning(t, notes, "rsk (is it risk?)")

	for log, want := range map[string]string{
		"lost,turns\nyes,2\n\nmaybe,3\n":      "row 4, column A (lost): `maybe` is neither",
		"lost,turns\nyes,2.5\n":               "row 2, column B (turns)",
		"lost,turns\nyes,\"1,5\"\n":           "row 2, column B (turns)",
		"lost,risk\nyes,1\nno,9\n":            "row 3, column B (risk): `risk` must be within 0..6",
		"lost,variant\nyes,recless\n":         "did you mean `reckless`",
		"lost,Lost\nyes,no\n":                 "row 1, column B (Lost): another column",
		"winner,score\nred,3\n":               "no column is named after a measure",
		"lost,turns,notes\n,,not yet begun\n": "no games",
	} {
		_, err := fitText(t, battle, log)
		wantError(t, err, "log.csv", want)
	}
}

func TestFitNamesImpossibleGames(t *testing.T) {
	p := must(fitText(t, battle, "lost,turns\nno,6\nno,3\nyes,9\nyes,\n"))
	if got := fmt.Sprint(p.Impossible); p.Agrees || p.PValue != 0 || got != "[{3 lost = false, turns = 3} {4 turns = 9}]" || p.Measures[0].Games != 2 {
		t.Errorf("got %s: %s", got, p.Summary)
	}
	series := "rule r { let n = d3\n return { won: n > 1, steps: n of d6, n } }"
	if p := must(fitText(t, series, "won,n\nyes,2\nyes,4\n")); fmt.Sprint(p.Impossible) != "[{3 n = 4}]" {
		t.Errorf("beside a series, got %v", p.Impossible)
	}
	// No trial gives a total of 100, but the rule can.
	sheets := madeUpLog("result", 1, func(int) []string { return []string{"100"} })
	if p := must(Fit(t.Context(), bind("100d6"), "log", sheets, nil, Options{Engine: Fast, Trials: 1})); len(p.Impossible) > 0 {
		t.Errorf("got %v", p.Impossible)
	}
}

func TestFitFindsTheSettingThatWasPlayed(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	log := madeUpLog("lost,turns", 200, func(int) []string { return playBattle(random, 3) })
	p := must(Fit(t.Context(), bind(battle), "log", log, []string{"risk"}, Options{}))
	if p.Agrees || p.Varied[0].Summary != "The log is consistent with risk = 3." {
		t.Errorf("%s %s", p.Summary, p.Varied[0].Summary)
	}
	_, err := fitText(t, battle, "lost,risk\nyes,1\n", "risk")
	wantError(t, err, "cannot be varied")
}

// FuzzLog checks that any log gives either a problem that names it, or a verdict on some games.
func FuzzLog(f *testing.F) {
	f.Add("lost,turns,risk\ntrue,2,\nfalse,6,2\nno,9,1\n")
	f.Add("\ufeffClub games;;\r\n\r\nDate; Lost? ;TURNS;Variant\r\n3 May;YES;2;reckless\r\n;✓;5.0;base\r\n;-;n/a\r\nAverage:;0;5\r\n")
	c := bind(battle)
	f.Fuzz(func(t *testing.T, log string) {
		sheets, err := (&rules.Loader{FS: fstest.MapFS{"log.csv": {Data: []byte(log)}}}).Sheets("log.csv")
		var p *Playtest
		if err == nil {
			p, err = Fit(t.Context(), c, "log.csv", sheets, nil, Options{Workers: 1})
		}
		switch {
		case err != nil && (!strings.Contains(err.Error(), "log.csv") || strings.Contains(err.Error(), "internal error")):
			t.Fatalf("an error without a place: %v", err)
		case err == nil && (p.Games < 1 || !(0 <= p.PValue && p.PValue <= 1) || p.Summary == ""):
			t.Fatalf("got %d games, with a p-value of %v: %s", p.Games, p.PValue, p.Summary)
		}
	})
}
