package handwritten

import "math/rand/v2"

// BigHand is large.odds:big_hand, by a partial Fisher–Yates shuffle.
func BigHand(r *rand.Rand, trials int) []Tally {
	var deck []int
	for i, copies := range []int{20, 18, 16, 14, 13, 12, 11, 10, 9, 7, 5, 4} {
		for range copies {
			deck = append(deck, i+1)
		}
	}
	points, largestSet := numbers("points"), numbers("largest_set")
	for range trials {
		var held [13]int
		total, largest := 0, 0
		for i := range 35 {
			j := i + r.IntN(len(deck)-i)
			deck[i], deck[j] = deck[j], deck[i]
			card := deck[i]
			total += card
			held[card]++
			largest = max(largest, held[card])
		}
		points.Counts[total]++
		largestSet.Counts[largest]++
	}
	return []Tally{points, largestSet}
}

// BucketOfDice is large.odds:bucket_of_dice.
func BucketOfDice(r *rand.Rand, trials int) []Tally {
	result := numbers("result")
	for range trials {
		hits, wounds, unsaved := 0, 0, 0
		for range 200 {
			roll := d6(r)
			if roll == 1 {
				roll = d6(r)
			}
			hits += oneIf(roll >= 3)
		}
		for range hits {
			roll := d6(r)
			if roll < 4 {
				roll = d6(r)
			}
			wounds += oneIf(roll >= 4)
		}
		for range wounds {
			unsaved += oneIf(d6(r) < 5)
		}
		result.Counts[unsaved]++
	}
	return []Tally{result}
}
