package rng

import (
	"math"
	"math/bits"
	"testing"
)

// The output of the authors' reference program from the state 1, 2, 3, 4, as the
// rand_xoshiro crate publishes it.
func TestPublishedVector(t *testing.T) {
	s := Stream{1, 2, 3, 4}
	for i, want := range []uint64{
		41943041, 58720359, 3588806011781223, 3591011842654386, 9228616714210784205,
		9973669472204895162, 14011001112246962877, 12406186145184390807, 15849039046786891736, 10450023813501588000,
	} {
		if got := s.Word(); got != want {
			t.Fatalf("word %d is %d, want %d", i, got, want)
		}
	}
}

func TestHeadsUsesOneFreshBitForEachCoin(t *testing.T) {
	for n := range int64(300) {
		s := ForBlock(1, [32]byte{}, n)
		twin, want := s, 0
		for left := n; left > 0; left -= 64 {
			want += bits.OnesCount64(twin.Word() >> max(0, 64-left))
		}
		if got := s.Heads(n); got != int64(want) || n > 0 && s != twin {
			t.Fatalf("%d coins gave %d heads, want %d", n, got, want)
		}
	}
}

// Without rejection, a die of 3 × 2⁶¹ sides would show a multiple of three 3 times in 8.
func TestAHugeDieIsFair(t *testing.T) {
	const rolls = 100_000
	s, multiples := ForBlock(1, [32]byte{}, 0), 0.0
	for range rolls {
		if s.Below(3<<61)%3 == 0 {
			multiples++
		}
	}
	if share := multiples / rolls; math.Abs(share-1.0/3) > 0.0075 { // five standard errors
		t.Errorf("a multiple of three came up %.4f of the time", share)
	}
}
