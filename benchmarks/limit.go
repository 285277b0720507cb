package main

import (
	"math/bits"
	"runtime"
)

// secondsPerWord times xoshiro256++, the engines' generator, with its state in registers.
func (b *bench) secondsPerWord() (float64, error) {
	rate, err := b.steadyRate(func(words int64) error {
		s0, s1, s2, s3, mixed := uint64(1), uint64(2), uint64(3), uint64(4), uint64(0)
		for range words {
			mixed ^= bits.RotateLeft64(s0+s3, 23) + s0
			s0, s1, s2, s3 = s0^s3^s1, s1^s2^s0, s2^s0^s1<<17, bits.RotateLeft64(s3^s1, 45)
		}
		runtime.KeepAlive(mixed) // or the compiler would drop the work
		return b.ctx.Err()
	})
	return 1 / rate, err
}

// drawsPerTrial is what a trial needs if each round of it is a single draw.
func (w workload) drawsPerTrial() float64 {
	if w.rounds == nil {
		return 1
	}
	const trials = 100_000
	r, rounds := newPCG(), 0
	for range trials {
		rounds += w.rounds(r)
	}
	return float64(rounds) / trials
}
