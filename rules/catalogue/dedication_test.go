package catalogue_test

import (
	"fmt"
	"testing"
)

func TestWhoMustTest(t *testing.T) {
	for spec, p := range map[string]float64{
		"under_fire hit_but_saved=false":                       0,
		"under_fire casualties=1":                              0,
		"under_fire models=3 casualties=2 hit_but_saved=false": 0.5,
		"under_fire models=3 casualties=3":                     0,
		"under_fire models=3 casualties=2 ded=7":               1,
		"suppression counters=2":                               0,
		"suppression counters=5 prepared_cover":                0,
		"suppression counters=5 prepared_cover_round_up":       0.5,
		"suppression counters=6 prepared_cover":                0.5,
		"mixed_group_under_fire casualties=1":                  0,
		"mixed_group_under_fire casualties=5":                  0,
		"mixed_group_under_fire":                               (6*2 + 4*3) / 60.0, // the 3 is in six of ten groups; the rest hold a 4
		"mixed_group_under_fire least_dedicated":               (9*4 + 1*3) / 60.0, // only one group has no 5
	} {
		wantOdds(t, "dedication:"+spec, "result", odds{"true": p})
	}
}

func TestBreakTests(t *testing.T) {
	for turns := range 7 {
		wantOdds(t, fmt.Sprint("dedication:break_tests veterans turns=", turns), "result", odds{
			"steady": binomial(turns, 0, 1.0/3), "wavering": binomial(turns, 1, 1.0/3), "routed": atLeast(turns, 2, 1.0/3),
		})
	}
	// Half of the sixteen runs of four tosses have two tails together.
	wantOdds(t, "dedication:break_tests two_in_a_row", "result", odds{"routed": 0.5})
}

func TestMission(t *testing.T) {
	const falls, failsOn3 = 0.12, 1.0 / 3
	wantOdds(t, "dedication:mission turns=1", "trigger", odds{
		"none":             (1 - falls) * (1 - atLeast(7, 4, falls)),
		"half the faction": (1 - falls) * atLeast(7, 4, falls),
		"the last ace":     falls * (1 - atLeast(7, 3, falls)),
		"both at once":     falls * atLeast(7, 3, falls),
	})
	wantFigures(t, []figure{
		{"dedication:mission turns=1", `P(outcome == "wavering" given trigger == "half the faction")`, failsOn3},
		{"dedication:mission casualty_chance=0", `P(outcome == "steady")`, 1},
		{"dedication:mission casualty_chance=100", `P(outcome == "wiped out")`, 1},
		{"dedication:mission", `P((outcome == "routed") != (routed_on_turn > wavered_on_turn))`, 0},
	})

	// An Ace and two soldiers, each falling on even chances, played out die by die.
	for variant, tester := range map[string]func(a, b int) int{
		"base":            func(a, b int) int { return min(a, b) },
		"least_dedicated": func(a, b int) int { return max(a, b) },
	} {
		spec := "dedication:mission turns=2 casualty_chance=50 soldiers=[2,6] " + variant
		wantOdds(t, spec, "outcome", everyRoll(func(d6 func() int) string {
			ace, good, poor, failures := true, true, true, 0
			for range 2 {
				ace, good, poor = ace && d6() > 3, good && d6() > 3, poor && d6() > 3
				needed := 0
				switch {
				case ace && (good || poor):
					continue
				case ace:
					needed = 3
				case good && poor:
					needed = tester(2, 6)
				case good:
					needed = 2
				case poor:
					needed = 6
				default:
					return "wiped out"
				}
				if d6() < needed {
					failures++
				}
			}
			return []string{"steady", "wavering", "routed"}[failures]
		}))
	}
}
