package words

import "slices"

// A Tally counts words that lie close together, as the faces of dice and cards do.
type Tally [128]int32

// Count returns the lowest word, and how many there are of each number from that
// up; or nil if they are spread too widely. The tally must be all zero.
func (t *Tally) Count(words []int64) (lowest int64, counts []int32) {
	if len(words) == 0 {
		return 0, nil
	}
	lowest, highest := words[0], words[0]
	for _, word := range words {
		lowest, highest = min(lowest, word), max(highest, word)
	}
	if uint64(highest-lowest) >= uint64(len(t)) {
		return 0, nil
	}
	for _, word := range words {
		t[uint64(word-lowest)%uint64(len(t))]++
	}
	return lowest, t[:highest-lowest+1]
}

// Sort sorts words in ascending order. Rolls defeat branch prediction, so it avoids
// branching on them where it can.
func Sort(words []int64) {
	const few = 14
	if len(words) <= few {
		for i, word := range words {
			for j, other := range words[:i] {
				words[j], word = min(other, word), max(other, word)
			}
			words[i] = word
		}
		return
	}
	var tally Tally
	lowest, counts := tally.Count(words)
	if counts == nil {
		slices.Sort(words)
	}
	for i, count := range counts {
		for j := range words[:count] {
			words[j] = lowest + int64(i)
		}
		words = words[count:]
	}
}
