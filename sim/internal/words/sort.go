package words

import "slices"

// Rolls defeat branch prediction, so this file avoids branching on them. It counts
// instead, as the faces of dice and cards lie close together.
const closeTogether = 128

// spread returns the lowest of some words, and whether the rest are close to it.
func spread(words []int64) (lowest int64, close bool) {
	lowest, highest := words[0], words[0]
	for _, word := range words {
		lowest, highest = min(lowest, word), max(highest, word)
	}
	return lowest, uint64(highest-lowest) < closeTogether
}

// Sort sorts words in ascending order.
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
	lowest, close := spread(words)
	if !close {
		slices.Sort(words)
		return
	}
	var counts [closeTogether]int32
	for _, word := range words {
		counts[uint64(word-lowest)%closeTogether]++
	}
	for i := 0; len(words) > 0; i++ {
		for j := range words[:counts[i]] {
			words[j] = lowest + int64(i)
		}
		words = words[counts[i]:]
	}
}

// Sets returns the sizes of the groups of equal words, largest first, in the memory
// of sizes, which may be that of words. It declines words that are many or far apart.
func Sets(sizes, words []int64, onlyLargest bool) (_ []int64, ok bool) {
	if len(words) == 0 || len(words) >= closeTogether {
		return sizes, false
	}
	var counts, groups [closeTogether]uint8 // by word, and by size
	var high int64
	for _, word := range words {
		high |= word
		counts[uint64(word)%closeTogether]++
	}
	if uint64(high) >= closeTogether {
		if _, close := spread(words); !close {
			return sizes, false
		}
		high = closeTogether - 1
	}
	if onlyLargest {
		var largest int64
		for _, count := range counts[:high+1] {
			largest = max(largest, int64(count))
		}
		return append(sizes[:0], largest), true
	}
	var largest, all uint8
	for _, count := range counts[:high+1] {
		groups[count%closeTogether]++
		largest, all = max(largest, count), all+min(count, 1)
	}
	// Each size k adds one to as many sizes as there are groups of at least k.
	sizes = slices.Grow(sizes[:0], int(all))[:all]
	clear(sizes)
	for k, reaching := largest, uint8(0); k > 0; k-- {
		reaching += groups[k%closeTogether]
		sizes[reaching-1]++
	}
	var size int64
	for i := len(sizes) - 1; i >= 0; i-- {
		size += sizes[i]
		sizes[i] = size
	}
	return sizes, true
}
