package catalogue_test

import (
	"fmt"
	"math"
	"slices"
	"testing"
)

func TestInjuries(t *testing.T) {
	wantOdds(t, "battle_companies:hero_injury reroll_scratch", "result", odds{"dead": 41.0 / 1296, "scratch": 25.0 / 1296})
	wantOdds(t, "battle_companies:warrior_advance ineligible", "result", odds{"no effect": 5.0 / 6, "promoted": 0})
	wantOdds(t, "battle_companies:old_wounds wounds=0", "result", odds{"false": 1})
	wantFigures(t, []figure{
		{"battle_companies:hero_survival injuries=1", "mean(games_missed)", 9.0 / 36},
		{"battle_companies:hero_survival injuries=1", "mean(fate_gained)", 1.0 / 36},
		{"battle_companies:hero_survival injuries=1", "mean(influence_gained)", 3.5 * 2 / 36},
		{"battle_companies:hero_survival injuries=0", "P(lost)", 0},
		{"battle_companies:hero_survival injuries=8 rescue=7", "P(lost)", 1 - survives(8, 3.0/36, 1)},
		{"battle_companies:hero_survival reroll_scratch", "P(lost)", 1 - survives(5, 2.0/36, 41.0/36)},
	})
}

// survives is the chance of no death and at most one arm and one leg wound in n injury rolls.
// Rerolled scratches scale the odds of every other result.
func survives(n int, death, scale float64) float64 {
	arm, leg := 3*scale/36, 4*scale/36
	rest, rolls := 1-death*scale-arm-leg, float64(n)
	return math.Pow(rest, rolls) + rolls*(arm+leg)*math.Pow(rest, rolls-1) + rolls*(rolls-1)*arm*leg*math.Pow(rest, rolls-2)
}

// A brawl is a fight, worked out over every roll with no shortcut about which dice matter.
type brawl struct {
	attacks, foeAttacks, fight int
	skill                      string
	twoHanded, eager           bool
}

func (b brawl) standing(his, theirs []int) float64 {
	score := slices.Max(his) - int(oneIf(b.twoHanded && b.skill != "deadly_strength"))
	for _, lead := range []int{score - slices.Max(theirs), b.fight - 4} {
		if lead != 0 {
			return oneIf(lead > 0)
		}
	}
	return 0.5
}

func (b brawl) wins(d6 func() int) bool {
	his, theirs := make([]int, b.attacks+int(oneIf(b.skill == "furious_charge"))), make([]int, b.foeAttacks)
	for _, pool := range [][]int{his, theirs} {
		for i := range pool {
			pool[i] = d6()
		}
		slices.Sort(pool)
	}
	if die := map[string]*int{"blade_master": &his[0], "parry": &theirs[len(theirs)-1]}[b.skill]; die != nil {
		kept, now, rerolled := *die, b.standing(his, theirs), 0.0
		for *die = 1; *die <= 6; *die++ {
			rerolled += b.standing(his, theirs)
		}
		if *die = kept; now == 0 || b.eager && rerolled > 6*now {
			*die = d6()
		}
	}
	standing := b.standing(his, theirs)
	return standing == 1 || standing == 0.5 && d6() > 3
}

func TestFight(t *testing.T) {
	for _, skill := range []string{"none", "blade_master", "parry", "deadly_strength", "furious_charge"} {
		for _, b := range []brawl{
			{1, 1, 4, skill, false, false}, {1, 1, 4, skill, false, true}, {1, 2, 4, skill, true, true},
			{2, 1, 4, skill, true, true}, {2, 2, 4, skill, false, true}, {1, 3, 3, skill, false, false},
			{2, 2, 5, skill, true, false}, {2, 1, 3, skill, true, false},
		} {
			spec := fmt.Sprintf("battle_companies:fight attacks=%d foe_attacks=%d fight=%d skill=%s two_handed=%t eager=%t",
				b.attacks, b.foeAttacks, b.fight, b.skill, b.twoHanded, b.eager)
			wantOdds(t, spec, "result", everyRoll(b.wins))
		}
	}
}

func TestToWound(t *testing.T) {
	// In 36ths, for Defence 0 to 11 against Strength 3.
	oneHanded := []float64{24, 24, 18, 18, 12, 12, 6, 6, 3, 2, 1, 0}
	twoHanded := []float64{30, 30, 24, 24, 18, 18, 12, 12, 8, 6, 4, 0}
	for defence := range oneHanded {
		spec := fmt.Sprint("battle_companies:to_wound defence=", defence)
		wantOdds(t, spec, "result", odds{"true": oneHanded[defence] / 36})
		wantOdds(t, spec+" two_handed", "result", odds{"true": twoHanded[defence] / 36})
	}
}

func TestSkills(t *testing.T) {
	const in = "battle_companies:"
	wantFigures(t, []figure{
		{in + "win_and_wound", "P(result)", 1.0 / 2 / 3},
		{in + "win_and_wound two_handed", "P(result)", 25.0 / 72 / 2},
		{in + "win_and_wound deadly_strength", "P(result)", 1.0 / 2 / 2},
		{in + "fight two_handed skirmish.lowest_score=1", "P(result)", 26.0 / 72},
		{in + "courage_test courageous", "P(result)", retried(13.0 / 18)},
		{in + "shooting", "mean(result)", 0.5 * 0.5},
		{in + "shooting cunning_shot obstacles=2", "mean(result)", 0.5 * 0.75 * 0.75},
		{in + "shooting expert_shot", "mean(result)", 2 * 0.5 * 0.5},
		{in + "shooting lethal_accuracy", "mean(result)", 0.75 * 0.5},
		{in + "shooting expert_shot+lethal_accuracy obstacles=0", "mean(result)", 1 + 0.75*0.5}, // one reroll, not two
		{in + "shooting seasoned_archer", "mean(result)", 0.5 / 6},
		{in + "shooting full_move=true", "mean(result)", 0},
		{in + "fate_rolls", "mean(suffered)", 1.5},
		{in + "fate_rolls fate=3 wounds=1", "P(suffered == 1)", 1.0 / 8},
		{in + "fate_rolls heedless_determination", "mean(suffered)", 2*5.0/6 - 35.0/36/2},
		{in + "influence", "mean(result)", 7},
		{in + "influence favoured_heroes=3", "mean(result)", 2 * 4.25},
	})
	wantOdds(t, in+"influence favour_of_the_court", "result", everyRoll(func(d6 func() int) int {
		a, b := d6(), d6()
		if min(a, b) <= 3 {
			return max(a, b) + d6()
		}
		return a + b
	}))
}

// He survives if every roll is harmless, but for at most one arm wound and one leg wound.
func TestLongSurvivalIsSolved(t *testing.T) {
	const n, arm, leg = 25, 3.0 / 36, 4.0 / 36
	const harmless = 1 - 2.0/36 - arm - leg
	survives := math.Pow(harmless, n-2) * (harmless*harmless + n*harmless*(arm+leg) + n*(n-1)*arm*leg)
	wantOdds(t, "battle_companies:hero_survival injuries=25", "lost", odds{"false": survives})
}
