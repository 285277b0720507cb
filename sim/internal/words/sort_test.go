package words

import (
	"maps"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestSortAndSetsAgainstTheLibrary(t *testing.T) {
	r, counted := rand.New(rand.NewPCG(5, 6)), 0
	for range 3000 {
		words, groups := make([]int64, r.IntN(1<<r.IntN(9))), map[int64]int64{}
		lowest, spread := []int64{0, 1, -70, 200, 1 << 62}[r.IntN(5)], int64(1)<<r.IntN(11)
		for i := range words {
			words[i] = lowest + r.Int64N(spread)
			groups[words[i]]++
		}
		want := slices.Sorted(maps.Values(groups))
		slices.Reverse(want)
		if got, ok := Sets(nil, words, false); ok {
			largest, _ := Sets(nil, words, true)
			if counted++; !slices.Equal(got, want) || !slices.Equal(largest, want[:1]) {
				t.Fatalf("the sets of %v are %v, want %v", words, got, want)
			}
		}
		want = slices.Sorted(slices.Values(words))
		if Sort(words); !slices.Equal(words, want) {
			t.Fatalf("sorted %v, want %v", words, want)
		}
	}
	if counted < 1000 {
		t.Errorf("Sets took on only %d lists", counted)
	}
}
