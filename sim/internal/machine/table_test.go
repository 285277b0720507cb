package machine

import (
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/tableodds/tableodds/sim/internal/prob"
)

// Counting the words that lead to each row shows a bias far too small to sample.
func TestAliasTablesAreRightTo50Bits(t *testing.T) {
	r, all := rand.New(rand.NewPCG(3, 4)), new(big.Int).Lsh(big.NewInt(1), 64)
	for range 300 {
		weights, total := make([]int64, 1+r.IntN(1<<r.IntN(8))), int64(0)
		for i := range weights {
			weights[i] = 1 + r.Int64N(1<<r.IntN(50))
			total += weights[i]
		}
		var d prob.Dist
		for i, weight := range weights {
			d.Add([]int64{int64(i)}, prob.Ratio(weight, total))
		}
		table := NewTable(nil, nil)
		table.Set(nil, &d)
		entries := table.Data[table.Data[0]:]
		columns, shares := entries[0], make([]big.Rat, len(weights))
		for i := range columns {
			under := new(big.Rat).SetFrac(new(big.Int).SetUint64(uint64(entries[1+3*i])), all)
			for side, share := range []*big.Rat{under, new(big.Rat).Sub(big.NewRat(1, 1), under)} {
				if share.Sign() > 0 {
					sum := &shares[table.Data[entries[2+3*i+int64(side)]]]
					sum.Add(sum, new(big.Rat).Mul(share, big.NewRat(1, columns)))
				}
			}
		}
		for i, weight := range weights {
			if miss := shares[i].Sub(&shares[i], big.NewRat(weight, total)); miss.Abs(miss).Cmp(big.NewRat(1, 1<<50)) > 0 {
				t.Fatalf("row %d of %v is off by %s", i, weights, miss.FloatString(20))
			}
		}
	}
}
