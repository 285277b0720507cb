package handwritten

import "math/rand/v2"

// AbilityScore is 4d6kh3.
func AbilityScore(r *rand.Rand, trials int) []Tally {
	result := numbers("result")
	for range trials {
		a, b, c, d := d6(r), d6(r), d6(r), d6(r)
		result.Counts[a+b+c+d-min(a, b, c, d)]++
	}
	return []Tally{result}
}

// Exposure is leader.odds:exposure.
func Exposure(r *rand.Rand, trials int) []Tally {
	const killed, wounded, unhurt = 0, 1, 2
	result := labels("result", "killed", "wounded", "unhurt")
	for range trials {
		fate := unhurt
		if d6(r) == 1 {
			switch d6(r) {
			case 1:
				fate = killed
			case 2, 3, 4:
				fate = wounded
			}
		}
		result.Counts[fate]++
	}
	return []Tally{result}
}

// Duel is duel.odds:to_the_death.
func Duel(r *rand.Rand, trials int) []Tally {
	survivor, rounds := labels("survivor", "challenger", "defender", "neither"), numbers("rounds")
	for range trials {
		challenger, defender, fought := duel(r)
		switch {
		case challenger > 0:
			survivor.Counts[0]++
		case defender > 0:
			survivor.Counts[1]++
		default:
			survivor.Counts[2]++
		}
		rounds.Counts[fought]++
	}
	return []Tally{survivor, rounds}
}

// DuelRounds plays one duel and says how many rounds it took.
func DuelRounds(r *rand.Rand) int {
	_, _, rounds := duel(r)
	return rounds
}

func duel(r *rand.Rand) (challenger, defender, rounds int) {
	challenger, defender = 4, 4
	for challenger > 0 && defender > 0 {
		defender -= woundsDealt(r)
		challenger -= woundsDealt(r)
		rounds++
	}
	return challenger, defender, rounds
}

func woundsDealt(r *rand.Rand) int {
	hits, wounds := 0, 0
	for range 4 {
		hits += oneIf(d6(r) <= 2)
	}
	for range hits {
		wounds += oneIf(d6(r) > 3)
	}
	return wounds
}

// Assault is pools.odds:assault.
func Assault(r *rand.Rand, trials int) []Tally {
	taken, survivors := labels("taken", "false", "true"), numbers("survivors")
	for range trials {
		attackers, _ := assault(r)
		taken.Counts[oneIf(attackers > 0)]++
		survivors.Counts[attackers]++
	}
	return []Tally{taken, survivors}
}

// AssaultRounds plays one assault and says how many rounds it took.
func AssaultRounds(r *rand.Rand) int {
	_, rounds := assault(r)
	return rounds
}

func assault(r *rand.Rand) (attackers, rounds int) {
	attackers, defenders := 10, 10
	for attackers > 0 && defenders > 0 {
		attack, attackNext := bestTwo(r, min(attackers, 3))
		defence, defenceNext := bestTwo(r, min(defenders, 2))
		compared, won := 1, oneIf(attack > defence)
		if attackers > 1 && defenders > 1 {
			compared, won = 2, won+oneIf(attackNext > defenceNext)
		}
		defenders -= won
		attackers -= compared - won
		rounds++
	}
	return attackers, rounds
}

func bestTwo(r *rand.Rand, dice int) (best, next int) {
	for range dice {
		face := d6(r)
		best, next = max(best, face), max(next, min(best, face))
	}
	return best, next
}
